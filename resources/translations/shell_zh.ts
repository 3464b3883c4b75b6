<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>Banner</name>
    <message>
        <source>Dismiss</source>
        <translation>关闭提示</translation>
    </message>
</context>
<context>
    <name>Controller</name>
    <message>
        <source>Reminder</source>
        <translation>提醒</translation>
    </message>
    <message>
        <source>Reminder: {text}</source>
        <translation>提醒：{text}</translation>
    </message>
    <message>
        <source>The chat could not be opened. Choose New chat to try again.</source>
        <translation>无法打开对话。点“新对话”重试。</translation>
    </message>
    <message>
        <source>The language will change the next time the app starts.</source>
        <translation>界面语言将在下次启动时更改。</translation>
    </message>
</context>
<context>
    <name>CrashReporter</name>
    <message>
        <source>Something went wrong that should not have. Your data and what you were typing are kept.</source>
        <translation>程序出现意外错误。你的数据和正在输入的内容都还在。</translation>
    </message>
    <message>
        <source>The details are in {path}</source>
        <translation>详情已写入 {path}</translation>
    </message>
    <message>
        <source>The details could not be written to {path}</source>
        <translation>详情无法写入 {path}</translation>
    </message>
    <message>
        <source>Unexpected error</source>
        <translation>意外错误</translation>
    </message>
    <message>
        <source>Open the folder</source>
        <translation>打开文件夹</translation>
    </message>
</context>
<context>
    <name>FileDialog</name>
    <message>
        <source>&amp;Look in:</source>
        <translation>位置(&amp;L)：</translation>
    </message>
    <message>
        <source>Files of &amp;type:</source>
        <translation>文件类型(&amp;T)：</translation>
    </message>
</context>
<context>
    <name>MainWindow</name>
    <message>
        <source>Travel Assistant</source>
        <translation>旅行助手</translation>
    </message>
    <message>
        <source>Views</source>
        <translation>视图</translation>
    </message>
    <message>
        <source>Chat</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Show or hide the trip and its map</source>
        <translation>显示或隐藏行程和地图</translation>
    </message>
    <message>
        <source>Trip</source>
        <translation>行程</translation>
    </message>
    <message>
        <source>Reminders</source>
        <translation>提醒</translation>
    </message>
    <message>
        <source>Show or hide the chat list</source>
        <translation>显示或隐藏对话列表</translation>
    </message>
    <message>
        <source>Show or hide the preferences</source>
        <translation>显示或隐藏偏好面板</translation>
    </message>
</context>
<context>
    <name>Menus</name>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Memory</source>
        <translation>记忆(&amp;M)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>New chat</source>
        <translation>新对话</translation>
    </message>
    <message>
        <source>New temporary chat</source>
        <translation>新建临时对话</translation>
    </message>
    <message>
        <source>New trip…</source>
        <translation>新行程…</translation>
    </message>
    <message>
        <source>New profile…</source>
        <translation>新建档案…</translation>
    </message>
    <message>
        <source>Import places…</source>
        <translation>导入地点…</translation>
    </message>
    <message>
        <source>Export the trip…</source>
        <translation>导出行程…</translation>
    </message>
    <message>
        <source>Settings…</source>
        <translation>设置…</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>重做</translation>
    </message>
    <message>
        <source>Cut</source>
        <translation>剪切</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Paste</source>
        <translation>粘贴</translation>
    </message>
    <message>
        <source>Select all</source>
        <translation>全选</translation>
    </message>
    <message>
        <source>Write a message</source>
        <translation>输入消息</translation>
    </message>
    <message>
        <source>Stop answering</source>
        <translation>停止回答</translation>
    </message>
    <message>
        <source>Search chats</source>
        <translation>搜索对话</translation>
    </message>
    <message>
        <source>Trip</source>
        <translation>行程</translation>
    </message>
    <message>
        <source>Chat list</source>
        <translation>对话列表</translation>
    </message>
    <message>
        <source>Preferences panel</source>
        <translation>偏好面板</translation>
    </message>
    <message>
        <source>Full screen</source>
        <translation>全屏</translation>
    </message>
    <message>
        <source>Export preferences…</source>
        <translation>导出偏好…</translation>
    </message>
    <message>
        <source>Import preferences…</source>
        <translation>导入偏好…</translation>
    </message>
    <message>
        <source>Reset preferences…</source>
        <translation>重置偏好…</translation>
    </message>
    <message>
        <source>Erase everything…</source>
        <translation>彻底清除…</translation>
    </message>
    <message>
        <source>Open the data folder</source>
        <translation>打开数据文件夹</translation>
    </message>
    <message>
        <source>Add to the applications menu</source>
        <translation>添加到应用程序菜单</translation>
    </message>
    <message>
        <source>About</source>
        <translation>关于</translation>
    </message>
    <message>
        <source>The entry could not be written: {cause}</source>
        <translation>无法写入菜单项：{cause}</translation>
    </message>
    <message>
        <source>The app is now in your applications menu.</source>
        <translation>已添加到应用程序菜单。</translation>
    </message>
    <message>
        <source>The bundled guide is model-written, and its prices and hours are approximate. Check before you go.</source>
        <translation>内置指南由模型撰写，票价和开放时间仅供参考，出发前请再确认。</translation>
    </message>
    <message>
        <source>Weather by Open-Meteo and wttr.in. Other places from Wikivoyage (CC BY-SA) and OpenStreetMap (ODbL). Photos from Wikimedia Commons. Built with Qt.</source>
        <translation>天气来自 Open-Meteo 和 wttr.in。其他地点来自维基导游（CC BY-SA）和 OpenStreetMap（ODbL）。照片来自维基共享资源。使用 Qt 构建。</translation>
    </message>
</context>
<context>
    <name>PlaceDetails</name>
    <message>
        <source>Wheelchair accessible</source>
        <translation>轮椅可通行</translation>
    </message>
    <message>
        <source>Not wheelchair accessible</source>
        <translation>轮椅不便通行</translation>
    </message>
    <message>
        <source>Why it suits</source>
        <translation>推荐理由</translation>
    </message>
    <message>
        <source>Hours</source>
        <translation>开放时间</translation>
    </message>
    <message>
        <source>Price</source>
        <translation>价格</translation>
    </message>
    <message>
        <source>Good to know</source>
        <translation>注意事项</translation>
    </message>
    <message>
        <source>Also called</source>
        <translation>其他名称</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>地址</translation>
    </message>
    <message>
        <source>Unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>Access</source>
        <translation>无障碍</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>Photo: {author}, {licence}</source>
        <translation>摄影：{author}，{licence}</translation>
    </message>
</context>
<context>
    <name>Sidebar</name>
    <message>
        <source>New chat</source>
        <translation>新对话</translation>
    </message>
    <message>
        <source>New temporary chat, which stores nothing</source>
        <translation>新建临时对话（不保存任何内容）</translation>
    </message>
    <message>
        <source>Search chats</source>
        <translation>搜索对话</translation>
    </message>
    <message>
        <source>Profile</source>
        <translation>档案</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Main profile</source>
        <translation>默认档案</translation>
    </message>
    <message>
        <source>New profile…</source>
        <translation>新建档案…</translation>
    </message>
    <message>
        <source>Untitled</source>
        <translation>未命名</translation>
    </message>
    <message>
        <source>No chat matches.</source>
        <translation>没有匹配的对话。</translation>
    </message>
    <message>
        <source>No chats yet.</source>
        <translation>还没有对话。</translation>
    </message>
    <message>
        <source>Name of the new profile. It has its own preferences, chats and trips.</source>
        <translation>新档案的名称。每个档案的偏好、对话和行程各自独立。</translation>
    </message>
    <message>
        <source>New profile</source>
        <translation>新建档案</translation>
    </message>
    <message>
        <source>Rename chat</source>
        <translation>重命名对话</translation>
    </message>
    <message>
        <source>Title</source>
        <translation>标题</translation>
    </message>
    <message>
        <source>Delete “{title}” for good? Preferences remembered from it stay.</source>
        <translation>要永久删除“{title}”吗？从中记住的偏好会保留。</translation>
    </message>
    <message>
        <source>Delete chat</source>
        <translation>删除对话</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Chats</source>
        <translation>对话列表</translation>
    </message>
    <message>
        <source>Rename…</source>
        <translation>重命名…</translation>
    </message>
    <message>
        <source>Delete…</source>
        <translation>删除…</translation>
    </message>
</context>
<context>
    <name>widgets</name>
    <message>
        <source>No browser could be opened. The address is {address}</source>
        <translation>无法打开浏览器。网址是 {address}</translation>
    </message>
    <message>
        <source>That did not work</source>
        <translation>未能完成</translation>
    </message>
</context>
</TS>
