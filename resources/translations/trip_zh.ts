<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>DayView</name>
    <message>
        <source>Add a stop</source>
        <translation>添加地点</translation>
    </message>
    <message>
        <source>Weather unknown</source>
        <translation>天气未知</translation>
    </message>
    <message>
        <source>Swap</source>
        <translation>调换</translation>
    </message>
    <message>
        <source>Open in Amap</source>
        <translation>在高德地图中打开</translation>
    </message>
    <message>
        <source>Open in Google Maps</source>
        <translation>在 Google 地图中打开</translation>
    </message>
    <message>
        <source>Sketch of the day&apos;s route</source>
        <translation>当天路线示意图</translation>
    </message>
    <message>
        <source>Eat nearby</source>
        <translation>附近吃饭</translation>
    </message>
    <message>
        <source>The whole trip</source>
        <translation>整个行程</translation>
    </message>
    <message>
        <source>Weather by {source}</source>
        <translation>天气数据：{source}</translation>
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
    <name>StopRow</name>
    <message>
        <source>Unlock</source>
        <translation>解锁</translation>
    </message>
    <message>
        <source>Lock its day and time</source>
        <translation>锁定日期和时间</translation>
    </message>
    <message>
        <source>Change this stop</source>
        <translation>修改这个地点</translation>
    </message>
    <message>
        <source>Swap for a similar place</source>
        <translation>换一个类似的</translation>
    </message>
    <message>
        <source>Swap for…</source>
        <translation>换成…</translation>
    </message>
    <message>
        <source>It is sold out</source>
        <translation>门票已售罄</translation>
    </message>
    <message>
        <source>Move to</source>
        <translation>移到</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Show on the map</source>
        <translation>在地图上查看</translation>
    </message>
    <message>
        <source>Open its website</source>
        <translation>打开官网</translation>
    </message>
</context>
<context>
    <name>TripTab</name>
    <message>
        <source>Ask in the chat, for example “Plan 3 days in Tokyo”. The plan appears here, to edit and export.</source>
        <translation>在对话里说一声就行，比如“帮我规划杭州两日游”。行程会显示在这里，可以修改和导出。</translation>
    </message>
    <message>
        <source>No trips yet</source>
        <translation>还没有行程</translation>
    </message>
    <message>
        <source>Export the trip</source>
        <translation>导出行程</translation>
    </message>
    <message>
        <source>Calendar</source>
        <translation>日历</translation>
    </message>
    <message>
        <source>Undone: {changes}</source>
        <translation>已撤销：{changes}</translation>
    </message>
    <message>
        <source>Done again: {changes}</source>
        <translation>已重做：{changes}</translation>
    </message>
    <message>
        <source>Saved trips</source>
        <translation>已保存的行程</translation>
    </message>
    <message>
        <source>Delete this trip</source>
        <translation>删除这个行程</translation>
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
        <source>Days</source>
        <translation>日期</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Swap for</source>
        <translation>换成</translation>
    </message>
    <message>
        <source>Add a stop</source>
        <translation>添加地点</translation>
    </message>
    <message>
        <source>Delete “{title}” and its reminders?</source>
        <translation>要删除“{title}”及其提醒吗？</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
</context>
</TS>
