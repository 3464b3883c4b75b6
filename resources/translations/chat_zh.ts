<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>AnswerView</name>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>Reply</source>
        <translation>回复</translation>
    </message>
    <message>
        <source>Trying another way</source>
        <translation>换个思路</translation>
    </message>
    <message>
        <source>General knowledge, not checked</source>
        <translation>一般性建议，未经核实</translation>
    </message>
    <message>
        <source>† Confirm before you rely on it</source>
        <translation>† 请先确认再采用</translation>
    </message>
    <message>
        <source>† Not checked</source>
        <translation>† 未经核实</translation>
    </message>
    <message>
        <source>Ideas, not checked</source>
        <translation>其他灵感，未经核实</translation>
    </message>
    <message>
        <source>Links</source>
        <translation>相关链接</translation>
    </message>
    <message>
        <source>Not used: {parts}</source>
        <translation>未用到：{parts}</translation>
    </message>
    <message>
        <source>Open the plan</source>
        <translation>查看行程</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>重做</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Built-in planner</source>
        <translation>内置规划器</translation>
    </message>
    <message>
        <source>Worded by the model</source>
        <translation>由模型撰写</translation>
    </message>
    <message>
        <source>Why?</source>
        <translation>为什么？</translation>
    </message>
    <message>
        <source>Copy the answer</source>
        <translation>复制回答</translation>
    </message>
    <message>
        <source>Steps ({count})</source>
        <translation>步骤（{count}）</translation>
    </message>
</context>
<context>
    <name>ChatView</name>
    <message>
        <source>Temporary: nothing here is stored</source>
        <translation>临时对话：内容不会保存</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>More below</source>
        <translation>下面还有</translation>
    </message>
    <message>
        <source>Starting. Your message is waiting.</source>
        <translation>正在启动，消息稍后发出。</translation>
    </message>
</context>
<context>
    <name>Composer</name>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Stop answering (Esc)</source>
        <translation>停止回答（Esc）</translation>
    </message>
    <message>
        <source>Send</source>
        <translation>发送</translation>
    </message>
    <message>
        <source>Send (Enter). Shift+Enter starts a new line.</source>
        <translation>发送（Enter）；Shift+Enter 换行。</translation>
    </message>
</context>
<context>
    <name>MessageInput</name>
    <message>
        <source>Message</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Ask about a city, a day or a trip</source>
        <translation>想去哪座城市、哪天去？</translation>
    </message>
</context>
<context>
    <name>ModelOffer</name>
    <message>
        <source>Add a language model?</source>
        <translation>要添加语言模型吗？</translation>
    </message>
    <message>
        <source>Sights, weather and plans work as they are. A model also answers open questions, follows looser wording and has ideas for any city.</source>
        <translation>不用模型也能查景点、看天气、排行程。加上模型后，还能回答各种问题、听懂更随意的说法，并为任何城市出主意。</translation>
    </message>
    <message>
        <source>Find one on this computer</source>
        <translation>在本机查找</translation>
    </message>
    <message>
        <source>Use a provider</source>
        <translation>使用云端服务</translation>
    </message>
    <message>
        <source>No model</source>
        <translation>不用模型</translation>
    </message>
</context>
<context>
    <name>PlaceCard</name>
    <message>
        <source>Price unknown</source>
        <translation>票价未知</translation>
    </message>
    <message>
        <source>Hours unknown</source>
        <translation>开放时间未知</translation>
    </message>
    <message>
        <source>Closed that day</source>
        <translation>当天不开放</translation>
    </message>
    <message>
        <source>Sold out</source>
        <translation>已售罄</translation>
    </message>
    <message>
        <source>Idea</source>
        <translation>想法</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Go</source>
        <translation>想去</translation>
    </message>
    <message>
        <source>Not for me</source>
        <translation>不喜欢</translation>
    </message>
    <message>
        <source>Not for me, because…</source>
        <translation>不喜欢，因为…</translation>
    </message>
    <message>
        <source>Rate this place</source>
        <translation>给这个地方评分</translation>
    </message>
    <message>
        <source>I&apos;ll go to {place}</source>
        <translation>就去{place}</translation>
    </message>
    <message>
        <source>Going</source>
        <translation>已选定</translation>
    </message>
    <message>
        <source>Not for me: {place} ({reason})</source>
        <translation>不喜欢{place}（{reason}）</translation>
    </message>
    <message>
        <source>Not for me: {place}</source>
        <translation>不喜欢{place}</translation>
    </message>
    <message>
        <source>Turned down</source>
        <translation>已排除</translation>
    </message>
    <message>
        <source>{place} is sold out</source>
        <translation>{place}的票卖完了</translation>
    </message>
    <message>
        <source>Too expensive</source>
        <translation>太贵</translation>
    </message>
    <message>
        <source>Too far</source>
        <translation>太远</translation>
    </message>
    <message>
        <source>Too tiring</source>
        <translation>太累</translation>
    </message>
    <message>
        <source>Too crowded</source>
        <translation>人太多</translation>
    </message>
    <message>
        <source>Been there</source>
        <translation>去过了</translation>
    </message>
    <message>
        <source>Not this kind</source>
        <translation>不喜欢这一类</translation>
    </message>
    <message>
        <source>My rating for {place}: {stars}</source>
        <translation>我给{place}的评分：{stars}</translation>
    </message>
</context>
<context>
    <name>PlanCardView</name>
    <message>
        <source>Change the details…</source>
        <translation>修改条件…</translation>
    </message>
    <message>
        <source>Open the plan</source>
        <translation>打开行程</translation>
    </message>
</context>
<context>
    <name>Presenter</name>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Changed in the trip</source>
        <translation>行程已改动</translation>
    </message>
    <message>
        <source>Waiting for a detail</source>
        <translation>等你补充信息</translation>
    </message>
    <message>
        <source>Searching</source>
        <translation>正在查找</translation>
    </message>
    <message>
        <source>Waiting for your choice</source>
        <translation>等你选择</translation>
    </message>
    <message>
        <source>Planning</source>
        <translation>正在规划</translation>
    </message>
    <message>
        <source>Plan drafted</source>
        <translation>行程已拟好</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>已完成</translation>
    </message>
    <message>
        <source>Reminder</source>
        <translation>提醒</translation>
    </message>
    <message>
        <source>Save the corrected booking</source>
        <translation>保存更正后的预订</translation>
    </message>
</context>
<context>
    <name>ProposalView</name>
    <message>
        <source>Yes</source>
        <translation>是的</translation>
    </message>
    <message>
        <source>No</source>
        <translation>不是</translation>
    </message>
    <message>
        <source>Correct…</source>
        <translation>更正…</translation>
    </message>
    <message>
        <source>Or did you mean:</source>
        <translation>还是你想要：</translation>
    </message>
    <message>
        <source>This one</source>
        <translation>选这个</translation>
    </message>
</context>
<context>
    <name>RatingDialog</name>
    <message>
        <source>Rate this place</source>
        <translation>给这个地方评分</translation>
    </message>
    <message>
        <source>{count} of 5</source>
        <translation>{count} 星（满分 5 星）</translation>
    </message>
    <message>
        <source>Comment (optional)</source>
        <translation>说点什么（选填）</translation>
    </message>
</context>
<context>
    <name>RememberedChip</name>
    <message>
        <source>Changed back: {changes}</source>
        <translation>已改回：{changes}</translation>
    </message>
    <message>
        <source>Remembered: {changes}</source>
        <translation>已记住：{changes}</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Undone: {changes}</source>
        <translation>已撤销：{changes}</translation>
    </message>
    <message>
        <source>Already undone or changed since: {changes}</source>
        <translation>此前已撤销或已更改：{changes}</translation>
    </message>
</context>
<context>
    <name>StepList</name>
    <message>
        <source>Thought: {text}</source>
        <translation>思考：{text}</translation>
    </message>
    <message>
        <source>Action: {text}</source>
        <translation>行动：{text}</translation>
    </message>
    <message>
        <source>Observation: {text}</source>
        <translation>观察：{text}</translation>
    </message>
    <message>
        <source>Open the whole text</source>
        <translation>查看全文</translation>
    </message>
    <message>
        <source>Whole text</source>
        <translation>全文</translation>
    </message>
</context>
<context>
    <name>Transcript</name>
    <message>
        <source>Conversation</source>
        <translation>对话内容</translation>
    </message>
</context>
<context>
    <name>UserRow</name>
    <message>
        <source>Stopped the answer under way</source>
        <translation>已中止之前的回答</translation>
    </message>
    <message>
        <source>Added to the answer under way</source>
        <translation>已并入正在进行的回答</translation>
    </message>
    <message>
        <source>Answered alongside the task under way</source>
        <translation>单独回答，原任务继续</translation>
    </message>
</context>
<context>
    <name>Welcome</name>
    <message>
        <source>Where to next?</source>
        <translation>下一站去哪儿？</translation>
    </message>
    <message>
        <source>Name a city and a day. I check the weather and opening hours, and remember what you like.</source>
        <translation>告诉我城市和日期。我会核对天气和开放时间，也会记住你的喜好。</translation>
    </message>
    <message>
        <source>What should I see in London tomorrow?</source>
        <translation>明天杭州去哪儿玩？</translation>
    </message>
    <message>
        <source>Somewhere free in Paris on Saturday, with a child</source>
        <translation>周六带孩子在上海玩，推荐免费的地方</translation>
    </message>
    <message>
        <source>Plan 3 days in Tokyo</source>
        <translation>帮我规划北京三日游</translation>
    </message>
    <message>
        <source>Where should I go in March?</source>
        <translation>三月适合去哪里旅行？</translation>
    </message>
</context>
<context>
    <name>WhyView</name>
    <message>
        <source>Model calls</source>
        <translation>模型调用次数</translation>
    </message>
    <message>
        <source>Trace id</source>
        <translation>追踪编号</translation>
    </message>
    <message>
        <source>Copy the trace id</source>
        <translation>复制追踪编号</translation>
    </message>
</context>
</TS>
