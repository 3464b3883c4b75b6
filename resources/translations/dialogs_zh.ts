<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>GeneralPage</name>
    <message>
        <source>Follow the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>By language: CNY in Chinese, USD in English</source>
        <translation>跟随语言：中文用 CNY，英文用 USD</translation>
    </message>
    <message>
        <source>Celsius (°C)</source>
        <translation>摄氏度（°C）</translation>
    </message>
    <message>
        <source>Fahrenheit (°F)</source>
        <translation>华氏度（°F）</translation>
    </message>
    <message>
        <source>Kilometres</source>
        <translation>公里</translation>
    </message>
    <message>
        <source>Miles</source>
        <translation>英里</translation>
    </message>
    <message>
        <source>Let no request leave this computer</source>
        <translation>不向本机以外发送任何请求</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>Home currency</source>
        <translation>常用货币</translation>
    </message>
    <message>
        <source>For a budget that names no currency.</source>
        <translation>预算没说币种时，按这种货币计算。</translation>
    </message>
    <message>
        <source>Temperature</source>
        <translation>温度</translation>
    </message>
    <message>
        <source>Distances</source>
        <translation>距离单位</translation>
    </message>
    <message>
        <source>Offline</source>
        <translation>离线模式</translation>
    </message>
    <message>
        <source>The guide, your lists and a model on this computer still work.</source>
        <translation>内置指南、导入的清单和本机模型仍可使用。</translation>
    </message>
</context>
<context>
    <name>ImportPlacesDialog</name>
    <message>
        <source>Import places</source>
        <translation>导入地点</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>City</source>
        <translation>城市</translation>
    </message>
    <message>
        <source>Only if the list does not say</source>
        <translation>清单里没写城市时才需要填</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>Report</source>
        <translation>导入报告</translation>
    </message>
    <message>
        <source>Each row that is skipped will be listed here, with the reason.</source>
        <translation>跳过的行及原因会列在这里。</translation>
    </message>
    <message>
        <source>Imported so far</source>
        <translation>已导入</translation>
    </message>
    <message>
        <source>Nothing yet</source>
        <translation>暂无</translation>
    </message>
    <message>
        <source>Remove…</source>
        <translation>移除…</translation>
    </message>
    <message>
        <source>Import</source>
        <translation>导入</translation>
    </message>
    <message>
        <source>Add your own places from Google Takeout, My Maps, KML, GPX, Excel, CSV or JSON. Only names are needed; type, price, hours, address and position are read too.</source>
        <translation>从 Google Takeout、我的地图、KML、GPX、Excel、CSV 或 JSON 添加你自己的地点。只需要名称；类型、价格、开放时间、地址和位置也会读取。</translation>
    </message>
    <message>
        <source>Choose…</source>
        <translation>选择…</translation>
    </message>
    <message>
        <source>Lists of places</source>
        <translation>地点清单</translation>
    </message>
    <message>
        <source>All files</source>
        <translation>所有文件</translation>
    </message>
    <message>
        <source>Importing…</source>
        <translation>正在导入…</translation>
    </message>
    <message>
        <source>Every row was read in full.</source>
        <translation>每一行都已完整读取。</translation>
    </message>
    <message>
        <source>Remove the places that you imported for {city}? Your file and the bundled guide stay.</source>
        <translation>要移除为{city}导入的地点吗？你的文件和内置指南不受影响。</translation>
    </message>
    <message>
        <source>Remove places</source>
        <translation>移除地点</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
</context>
<context>
    <name>KeyField</name>
    <message>
        <source>Show what I typed</source>
        <translation>显示输入的内容</translation>
    </message>
    <message>
        <source>Remove this key</source>
        <translation>删除此密钥</translation>
    </message>
    <message>
        <source>Save puts it in the system keyring, or keeps it for this run if there is none.</source>
        <translation>保存后存入系统密钥环；没有密钥环时仅本次运行有效。</translation>
    </message>
    <message>
        <source>Save removes the key.</source>
        <translation>保存后将删除此密钥。</translation>
    </message>
    <message>
        <source>Saved in the system keyring, for this address only.</source>
        <translation>已存入系统密钥环，只会发往这个地址。</translation>
    </message>
    <message>
        <source>Kept for this run only: no system keyring is available.</source>
        <translation>没有可用的系统密钥环，仅本次运行有效。</translation>
    </message>
    <message>
        <source>No key is set.</source>
        <translation>未设置密钥。</translation>
    </message>
</context>
<context>
    <name>MapsPage</name>
    <message>
        <source>Load map tiles</source>
        <translation>加载地图底图</translation>
    </message>
    <message>
        <source>Load photos from Wikimedia</source>
        <translation>从维基媒体加载照片</translation>
    </message>
    <message>
        <source>Tianditu key</source>
        <translation>天地图密钥</translation>
    </message>
    <message>
        <source>Your email or web address (optional)</source>
        <translation>你的邮箱或网址（选填）</translation>
    </message>
    <message>
        <source>Map</source>
        <translation>地图</translation>
    </message>
    <message>
        <source>Tile address</source>
        <translation>底图地址</translation>
    </message>
    <message>
        <source>For maps of mainland China, where OpenStreetMap may be blocked. Ask for a server key.</source>
        <translation>用于中国大陆的地图，那里可能无法访问 OpenStreetMap。请申请“服务端”密钥。</translation>
    </message>
    <message>
        <source>Photos</source>
        <translation>照片</translation>
    </message>
    <message>
        <source>Contact</source>
        <translation>联系方式</translation>
    </message>
    <message>
        <source>Sent to Wikimedia and the tile server. With one, Wikimedia allows more requests.</source>
        <translation>会发给维基媒体和地图服务器。填写后，维基媒体允许更多请求。</translation>
    </message>
</context>
<context>
    <name>ModelPage</name>
    <message>
        <source>None: the built-in planner</source>
        <translation>不用模型（内置规划器）</translation>
    </message>
    <message>
        <source>As the provider spells it</source>
        <translation>服务商给出的模型名称</translation>
    </message>
    <message>
        <source>API key</source>
        <translation>API 密钥</translation>
    </message>
    <message>
        <source> s</source>
        <translation> 秒</translation>
    </message>
    <message>
        <source> tokens</source>
        <translation> 个 token</translation>
    </message>
    <message>
        <source>Test connection</source>
        <translation>测试连接</translation>
    </message>
    <message>
        <source>List its models</source>
        <translation>列出模型</translation>
    </message>
    <message>
        <source>Find one on this computer</source>
        <translation>在本机查找</translation>
    </message>
    <message>
        <source>Get a key from this provider</source>
        <translation>到服务商处获取密钥</translation>
    </message>
    <message>
        <source>Sights, weather and plans work without a model. With one, you can ask anything.</source>
        <translation>不用模型也能查景点、看天气、排行程；接入模型后还可以自由提问。</translation>
    </message>
    <message>
        <source>Provider</source>
        <translation>服务商</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>地址</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Timeout</source>
        <translation>超时</translation>
    </message>
    <message>
        <source>Prompt budget</source>
        <translation>提示词上限</translation>
    </message>
    <message>
        <source>Enter the model&apos;s name, or choose the built-in planner.</source>
        <translation>请填写模型名称，或选择内置规划器。</translation>
    </message>
    <message>
        <source>Enter the server&apos;s address.</source>
        <translation>请填写服务地址。</translation>
    </message>
    <message>
        <source>The prompt budget is at least 512 tokens.</source>
        <translation>提示词上限不能少于 512 个 token。</translation>
    </message>
    <message>
        <source>Automatic ({count} s)</source>
        <translation>自动（{count} 秒）</translation>
    </message>
    <message>
        <source>Automatic ({count} tokens)</source>
        <translation>自动（{count} 个 token）</translation>
    </message>
</context>
<context>
    <name>PrivacyPage</name>
    <message>
        <source>The model, if you set one</source>
        <translation>模型（设置后）</translation>
    </message>
    <message>
        <source>Your messages and recent turns, your preferences, notes and companions, and the weather, places and plans found for you.</source>
        <translation>你的消息和最近几轮对话，你的偏好、备注和同行人，以及为你查到的天气、地点和行程。</translation>
    </message>
    <message>
        <source>Open-Meteo and wttr.in</source>
        <translation>Open-Meteo 和 wttr.in</translation>
    </message>
    <message>
        <source>The name or coordinates of the city you ask about.</source>
        <translation>所问城市的名称或坐标。</translation>
    </message>
    <message>
        <source>Wikivoyage</source>
        <translation>维基导游</translation>
    </message>
    <message>
        <source>The name or coordinates of a city, to fetch its pages.</source>
        <translation>城市的名称或坐标，用于获取相应页面。</translation>
    </message>
    <message>
        <source>Wikidata</source>
        <translation>维基数据</translation>
    </message>
    <message>
        <source>The ids of a city&apos;s sights, to rank them by fame.</source>
        <translation>某个城市景点的编号，用于按知名度排序。</translation>
    </message>
    <message>
        <source>Photon</source>
        <translation>Photon</translation>
    </message>
    <message>
        <source>The name of a place that you typed, or a position to find food near.</source>
        <translation>你输入的地点名称，或用于查找附近餐馆的位置。</translation>
    </message>
    <message>
        <source>Frankfurter</source>
        <translation>Frankfurter</translation>
    </message>
    <message>
        <source>A request for the day&apos;s exchange rates, the same for everyone.</source>
        <translation>查询当天汇率的请求，所有人都一样。</translation>
    </message>
    <message>
        <source>OpenStreetMap or Tianditu</source>
        <translation>OpenStreetMap 或天地图</translation>
    </message>
    <message>
        <source>Which part of the map is in view.</source>
        <translation>当前查看的地图范围。</translation>
    </message>
    <message>
        <source>Wikipedia and Wikimedia Commons</source>
        <translation>维基百科和维基共享资源</translation>
    </message>
    <message>
        <source>The names of the public places on screen, for their photos.</source>
        <translation>屏幕上公共地点的名称，用于获取照片。</translation>
    </message>
    <message>
        <source>Tavily, if you set a key</source>
        <translation>Tavily（设置密钥后）</translation>
    </message>
    <message>
        <source>A search made of the city, the weather and your preferences, or of a place and a date.</source>
        <translation>由城市、天气和你的偏好组成的搜索词，或某个地点加日期。</translation>
    </message>
    <message>
        <source>Amap, if you set a key</source>
        <translation>高德地图（设置密钥后）</translation>
    </message>
    <message>
        <source>The city and the kinds of place to look for, the name of a place that you typed, or a position.</source>
        <translation>城市和要查找的地点类型、你输入的地点名称，或一个位置。</translation>
    </message>
    <message>
        <source>Nobody else</source>
        <translation>除此之外</translation>
    </message>
    <message>
        <source>There is no account and no usage tracking. Each service sees your IP address and only its own key.</source>
        <translation>没有账号，也不统计使用情况。各服务能看到你的 IP 地址，且只会收到自己的密钥。</translation>
    </message>
</context>
<context>
    <name>SettingsDialog</name>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Sources</source>
        <translation>数据来源</translation>
    </message>
    <message>
        <source>Maps</source>
        <translation>地图</translation>
    </message>
    <message>
        <source>General</source>
        <translation>通用</translation>
    </message>
    <message>
        <source>What is sent</source>
        <translation>发送的内容</translation>
    </message>
    <message>
        <source>Choose a provider, paste its key, and then list its models.</source>
        <translation>选择服务商，粘贴密钥，然后列出它的模型。</translation>
    </message>
    <message>
        <source>Looking for Ollama, LM Studio and llama.cpp…</source>
        <translation>正在查找 Ollama、LM Studio 和 llama.cpp…</translation>
    </message>
    <message>
        <source>Asking for the list…</source>
        <translation>正在获取列表…</translation>
    </message>
    <message>
        <source>None answered. Start Ollama, LM Studio&apos;s server or llama.cpp, and look again.</source>
        <translation>没有找到。请先启动 Ollama、LM Studio 的服务或 llama.cpp，再查找一次。</translation>
    </message>
    <message>
        <source>Found {server}. Choose one of its models, and save.</source>
        <translation>已找到 {server}。选一个模型，然后保存。</translation>
    </message>
    <message>
        <source>Found {server}, but it has no chat model yet.</source>
        <translation>已找到 {server}，但它还没有可以对话的模型。</translation>
    </message>
    <message>
        <source>Choose a model, or type its name.</source>
        <translation>请选择一个模型，或填写名称。</translation>
    </message>
    <message>
        <source>The server lists no model.</source>
        <translation>服务器没有列出任何模型。</translation>
    </message>
    <message>
        <source>Stop the test</source>
        <translation>停止测试</translation>
    </message>
    <message>
        <source>Asking the model…</source>
        <translation>正在连接模型…</translation>
    </message>
    <message>
        <source>Test connection</source>
        <translation>测试连接</translation>
    </message>
    <message>
        <source>Saving…</source>
        <translation>正在保存…</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Saved. No system keyring is available, so the keys last until you quit.</source>
        <translation>已保存。没有可用的系统密钥环，密钥在退出后失效。</translation>
    </message>
</context>
<context>
    <name>SourcesPage</name>
    <message>
        <source>Tavily key</source>
        <translation>Tavily 密钥</translation>
    </message>
    <message>
        <source>Amap key</source>
        <translation>高德密钥</translation>
    </message>
    <message>
        <source>Both keys are optional. They find places beyond the bundled guide.</source>
        <translation>两个密钥都可以不填，它们用于查找内置指南以外的地点。</translation>
    </message>
    <message>
        <source>Get a key for web search</source>
        <translation>申请网页搜索密钥</translation>
    </message>
    <message>
        <source>Get a “Web service” key for mainland China</source>
        <translation>申请“Web服务”类型的密钥（中国大陆）</translation>
    </message>
    <message>
        <source>{source} sets the address {address} for this run.</source>
        <translation>本次运行由 {source} 指定地址 {address}。</translation>
    </message>
</context>
<context>
    <name>settings</name>
    <message>
        <source>Set by {source} for this run.</source>
        <translation>本次运行由 {source} 指定。</translation>
    </message>
</context>
</TS>
