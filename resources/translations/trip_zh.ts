<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>BookingForm</name>
    <message>
        <source>Booking</source>
        <translation>预订</translation>
    </message>
    <message>
        <source>Number, hotel or sight</source>
        <translation>航班号、车次、酒店或景点</translation>
    </message>
    <message>
        <source>Airport code or station</source>
        <translation>机场代码或车站</translation>
    </message>
    <message>
        <source>Unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>From</source>
        <translation>出发地</translation>
    </message>
    <message>
        <source>To, or address</source>
        <translation>目的地或地址</translation>
    </message>
    <message>
        <source>Starts (local time)</source>
        <translation>开始（当地时间）</translation>
    </message>
    <message>
        <source>Ends (local time)</source>
        <translation>结束（当地时间）</translation>
    </message>
    <message>
        <source>Reference</source>
        <translation>订单号</translation>
    </message>
    <message>
        <source>Price</source>
        <translation>价格</translation>
    </message>
    <message>
        <source>When does it arrive? The day is planned from then.</source>
        <translation>几点到达？当天会从那时开始安排。</translation>
    </message>
    <message>
        <source>Save again to keep it as it is.</source>
        <translation>再点一次保存，即可按原样保留。</translation>
    </message>
</context>
<context>
    <name>ChecklistPage</name>
    <message>
        <source>Before you go</source>
        <translation>行前清单</translation>
    </message>
    <message>
        <source>Add an item</source>
        <translation>添加一项</translation>
    </message>
    <message>
        <source>Remind me of the chosen item</source>
        <translation>为所选项设置提醒</translation>
    </message>
    <message>
        <source>Remove the chosen item</source>
        <translation>删除所选项</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>Drawn from the trip. Double-click an item, or press F2, to reword it.</source>
        <translation>根据行程生成。双击或按 F2 可以修改文字。</translation>
    </message>
</context>
<context>
    <name>CostsPage</name>
    <message>
        <source>Share of the budget</source>
        <translation>预算使用比例</translation>
    </message>
    <message>
        <source>Costs</source>
        <translation>费用</translation>
    </message>
    <message>
        <source>Dinner, taxi…</source>
        <translation>晚餐、打车…</translation>
    </message>
    <message>
        <source>On what</source>
        <translation>用途</translation>
    </message>
    <message>
        <source>Amount</source>
        <translation>金额</translation>
    </message>
    <message>
        <source>Currency</source>
        <translation>币种</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>Remove the chosen line</source>
        <translation>删除所选费用</translation>
    </message>
    <message>
        <source>Bookings</source>
        <translation>预订</translation>
    </message>
    <message>
        <source>Your own lines</source>
        <translation>自己记的账</translation>
    </message>
    <message>
        <source>Tickets</source>
        <translation>门票</translation>
    </message>
    <message>
        <source>Unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>Say what it was for, and how much.</source>
        <translation>请填写用途和金额。</translation>
    </message>
</context>
<context>
    <name>DaysPage</name>
    <message>
        <source>Days</source>
        <translation>日程</translation>
    </message>
    <message>
        <source>More places</source>
        <translation>更多地点</translation>
    </message>
    <message>
        <source>More places: drag one onto a day</source>
        <translation>更多地点：可拖到某一天</translation>
    </message>
</context>
<context>
    <name>MapView</name>
    <message>
        <source>Map</source>
        <translation>地图</translation>
    </message>
    <message>
        <source>Zoom in</source>
        <translation>放大</translation>
    </message>
    <message>
        <source>Zoom out</source>
        <translation>缩小</translation>
    </message>
    <message>
        <source>Show all stops</source>
        <translation>显示所有站点</translation>
    </message>
    <message>
        <source>The map could not be loaded</source>
        <translation>地图未能加载</translation>
    </message>
    <message>
        <source>↑ N</source>
        <translation>↑ 北</translation>
    </message>
</context>
<context>
    <name>PlaceChooser</name>
    <message>
        <source>Search, or type any place&apos;s name</source>
        <translation>搜索，或直接输入地点名称</translation>
    </message>
    <message>
        <source>Places</source>
        <translation>地点</translation>
    </message>
    <message>
        <source>Use “{name}” (hours and price unknown)</source>
        <translation>使用“{name}”（开放时间和票价未知）</translation>
    </message>
</context>
<context>
    <name>ReminderList</name>
    <message>
        <source>Ask in the chat, for example “Remind me tomorrow at 9 to book tickets”.</source>
        <translation>在对话里说一声就行，比如“明早九点提醒我订票”。</translation>
    </message>
    <message>
        <source>No reminders</source>
        <translation>还没有提醒</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Cancel the reminder: {text}</source>
        <translation>取消提醒：{text}</translation>
    </message>
</context>
<context>
    <name>RowActions</name>
    <message>
        <source>Edit the booking…</source>
        <translation>修改预订…</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Directions</source>
        <translation>查看路线</translation>
    </message>
    <message>
        <source>Swap</source>
        <translation>更换</translation>
    </message>
    <message>
        <source>Add a stop…</source>
        <translation>添加一站…</translation>
    </message>
    <message>
        <source>Tidy this day</source>
        <translation>理顺这一天</translation>
    </message>
    <message>
        <source>Make it lighter</source>
        <translation>排松一点</translation>
    </message>
    <message>
        <source>Suggest one more</source>
        <translation>再推荐一个</translation>
    </message>
    <message>
        <source>All day</source>
        <translation>全天</translation>
    </message>
    <message>
        <source>Morning</source>
        <translation>上午</translation>
    </message>
    <message>
        <source>Afternoon</source>
        <translation>下午</translation>
    </message>
    <message>
        <source>Evening</source>
        <translation>晚上</translation>
    </message>
    <message>
        <source>Keep free</source>
        <translation>留空</translation>
    </message>
    <message>
        <source>Trade with</source>
        <translation>与这天对调</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Add to {day}</source>
        <translation>加到{day}</translation>
    </message>
    <message>
        <source>Time, length and note…</source>
        <translation>时间、时长和备注…</translation>
    </message>
    <message>
        <source>Earlier</source>
        <translation>提前一位</translation>
    </message>
    <message>
        <source>Later</source>
        <translation>推后一位</translation>
    </message>
    <message>
        <source>Move to</source>
        <translation>移到</translation>
    </message>
    <message>
        <source>Swap for a similar place</source>
        <translation>换个类似的</translation>
    </message>
    <message>
        <source>Swap for…</source>
        <translation>换成…</translation>
    </message>
    <message>
        <source>It is sold out</source>
        <translation>票卖完了</translation>
    </message>
    <message>
        <source>Unlock</source>
        <translation>解锁</translation>
    </message>
    <message>
        <source>Lock its day and time</source>
        <translation>锁定日期和时间</translation>
    </message>
    <message>
        <source>Open in a map app</source>
        <translation>在地图应用中打开</translation>
    </message>
    <message>
        <source>Swap for</source>
        <translation>换成</translation>
    </message>
    <message>
        <source>Add a stop</source>
        <translation>添加一站</translation>
    </message>
</context>
<context>
    <name>StopForm</name>
    <message>
        <source> min</source>
        <translation> 分钟</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Length</source>
        <translation>时长</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
</context>
<context>
    <name>TripFiles</name>
    <message>
        <source>Export the trip</source>
        <translation>导出行程</translation>
    </message>
    <message>
        <source>Page for a phone</source>
        <translation>手机网页</translation>
    </message>
    <message>
        <source>Long image</source>
        <translation>长图</translation>
    </message>
    <message>
        <source>Long image in large type</source>
        <translation>大字长图</translation>
    </message>
    <message>
        <source>Calendar</source>
        <translation>日历</translation>
    </message>
    <message>
        <source>For a map app</source>
        <translation>用于地图应用</translation>
    </message>
    <message>
        <source>For a GPS app</source>
        <translation>用于 GPS 应用</translation>
    </message>
    <message>
        <source>Spreadsheet</source>
        <translation>表格</translation>
    </message>
    <message>
        <source>Bookings and trip sheets</source>
        <translation>预订文件和行程表</translation>
    </message>
    <message>
        <source>Import bookings</source>
        <translation>导入预订</translation>
    </message>
    <message>
        <source>Saving for offline: {done} of {total}…</source>
        <translation>正在保存离线数据：{done}/{total}…</translation>
    </message>
    <message>
        <source>Places, weather and rates are saved for offline use. Map tiles may not be saved ahead.</source>
        <translation>地点、天气和汇率已保存，可离线使用。地图底图不允许预先下载。</translation>
    </message>
</context>
<context>
    <name>TripForm</name>
    <message>
        <source>Change the trip</source>
        <translation>修改行程条件</translation>
    </message>
    <message>
        <source>New trip</source>
        <translation>新行程</translation>
    </message>
    <message>
        <source>Plan</source>
        <translation>规划</translation>
    </message>
    <message>
        <source>Add a city</source>
        <translation>添加城市</translation>
    </message>
    <message>
        <source>As usual</source>
        <translation>照常</translation>
    </message>
    <message>
        <source>Everyone, whole trip</source>
        <translation>所有人，全程</translation>
    </message>
    <message>
        <source>Each, whole trip</source>
        <translation>每人，全程</translation>
    </message>
    <message>
        <source>Everyone, a day&apos;s tickets</source>
        <translation>所有人，每天门票</translation>
    </message>
    <message>
        <source>Each, a day&apos;s tickets</source>
        <translation>每人，每天门票</translation>
    </message>
    <message>
        <source>First day</source>
        <translation>第一天</translation>
    </message>
    <message>
        <source>People</source>
        <translation>人数</translation>
    </message>
    <message>
        <source>Budget</source>
        <translation>预算</translation>
    </message>
    <message>
        <source>It covers</source>
        <translation>预算范围</translation>
    </message>
    <message>
        <source>Getting around</source>
        <translation>出行方式</translation>
    </message>
    <message>
        <source>Days</source>
        <translation>日程</translation>
    </message>
    <message>
        <source>Days: </source>
        <translation>天数：</translation>
    </message>
    <message>
        <source>City</source>
        <translation>城市</translation>
    </message>
    <message>
        <source>Choose a city, or type its name.</source>
        <translation>请选择或输入一个城市。</translation>
    </message>
    <message>
        <source>Plan {cities} from {day}</source>
        <translation>规划{cities}的行程，{day}出发</translation>
    </message>
</context>
<context>
    <name>TripPane</name>
    <message>
        <source>Days</source>
        <translation>日程</translation>
    </message>
    <message>
        <source>Costs</source>
        <translation>费用</translation>
    </message>
    <message>
        <source>Before you go</source>
        <translation>行前清单</translation>
    </message>
    <message>
        <source>Pages of the trip</source>
        <translation>行程页面</translation>
    </message>
    <message>
        <source>No trips yet</source>
        <translation>还没有行程</translation>
    </message>
    <message>
        <source>Ask in the chat, for example “Plan 3 days in Tokyo”, or press New trip.</source>
        <translation>在对话里说一声，比如“帮我规划东京三日游”，或点“新行程”。</translation>
    </message>
    <message>
        <source>Preview: nothing has changed yet. Answer in the chat.</source>
        <translation>预览：尚未做任何改动。请在对话中确认。</translation>
    </message>
    <message>
        <source>Saved trips</source>
        <translation>已保存的行程</translation>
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
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>New trip</source>
        <translation>新行程</translation>
    </message>
    <message>
        <source>More for this trip</source>
        <translation>更多行程操作</translation>
    </message>
    <message>
        <source>Add a booking…</source>
        <translation>添加预订…</translation>
    </message>
    <message>
        <source>Import bookings…</source>
        <translation>导入预订…</translation>
    </message>
    <message>
        <source>Save for offline</source>
        <translation>保存以便离线使用</translation>
    </message>
    <message>
        <source>Rename…</source>
        <translation>重命名…</translation>
    </message>
    <message>
        <source>Make a copy</source>
        <translation>复制一份</translation>
    </message>
    <message>
        <source>Delete this trip</source>
        <translation>删除这个行程</translation>
    </message>
    <message>
        <source>Rename the trip</source>
        <translation>重命名行程</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Delete “{title}” and its reminders?</source>
        <translation>删除“{title}”及其提醒？</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
</context>
<context>
    <name>TripStore</name>
    <message>
        <source>Undone: {changes}</source>
        <translation>已撤销：{changes}</translation>
    </message>
    <message>
        <source>Done again: {changes}</source>
        <translation>已重做：{changes}</translation>
    </message>
</context>
</TS>
