<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>BudgetField</name>
    <message>
        <source>Lowest amount</source>
        <translation>最低金额</translation>
    </message>
    <message>
        <source>From</source>
        <translation>最低</translation>
    </message>
    <message>
        <source>Highest amount; 0 means free only</source>
        <translation>最高金额，0 表示只去免费的</translation>
    </message>
    <message>
        <source>Up to</source>
        <translation>最高</translation>
    </message>
    <message>
        <source>Per group</source>
        <translation>全员合计</translation>
    </message>
    <message>
        <source>Day tickets</source>
        <translation>单日门票</translation>
    </message>
    <message>
        <source>Whole trip</source>
        <translation>整趟行程</translation>
    </message>
    <message>
        <source>Currency</source>
        <translation>币种</translation>
    </message>
    <message>
        <source>Whom it is for</source>
        <translation>按人还是合计</translation>
    </message>
    <message>
        <source>Per person</source>
        <translation>每人</translation>
    </message>
    <message>
        <source>What it covers</source>
        <translation>预算范围</translation>
    </message>
    <message>
        <source>Not saved yet. Use plain numbers, the lower one first.</source>
        <translation>尚未保存。请填写数字，且前一个不大于后一个。</translation>
    </message>
</context>
<context>
    <name>ChoiceField</name>
    <message>
        <source>Not set</source>
        <translation>未设置</translation>
    </message>
</context>
<context>
    <name>CompanionCard</name>
    <message>
        <source>Age and preferences</source>
        <translation>年龄与偏好</translation>
    </message>
    <message>
        <source>Age and preferences of {name}</source>
        <translation>{name}的年龄与偏好</translation>
    </message>
</context>
<context>
    <name>CountField</name>
    <message>
        <source>Not set</source>
        <translation>未设置</translation>
    </message>
</context>
<context>
    <name>EntryRow</name>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>You said</source>
        <translation>你说的</translation>
    </message>
    <message>
        <source>Edited</source>
        <translation>手动修改</translation>
    </message>
    <message>
        <source>Imported</source>
        <translation>导入</translation>
    </message>
    <message>
        <source>Read by the model</source>
        <translation>模型识别</translation>
    </message>
    <message>
        <source>Private</source>
        <translation>私密</translation>
    </message>
    <message>
        <source>Keep private: {entry}</source>
        <translation>设为私密：{entry}</translation>
    </message>
    <message>
        <source>Delete: {entry}</source>
        <translation>删除：{entry}</translation>
    </message>
    <message>
        <source>Private: it still filters, and is never sent to a service. Click to change.</source>
        <translation>私密：仍用于筛选，但不会发送给任何服务。点击可取消。</translation>
    </message>
    <message>
        <source>Make private: it will still filter, and never be sent to a service.</source>
        <translation>设为私密：仍用于筛选，但不会发送给任何服务。</translation>
    </message>
</context>
<context>
    <name>HomeField</name>
    <message>
        <source>City</source>
        <translation>城市</translation>
    </message>
</context>
<context>
    <name>LearnedPage</name>
    <message>
        <source>Learned tastes</source>
        <translation>学到的喜好</translation>
    </message>
    <message>
        <source>Cities searched</source>
        <translation>查过的城市</translation>
    </message>
    <message>
        <source>Places accepted</source>
        <translation>接受的地点</translation>
    </message>
    <message>
        <source>Places turned down</source>
        <translation>拒绝的地点</translation>
    </message>
    <message>
        <source>None yet</source>
        <translation>暂无</translation>
    </message>
    <message>
        <source>Learn from other profiles
on this computer</source>
        <translation>参考这台电脑上的其他档案</translation>
    </message>
    <message>
        <source>Profiles that turn this on nudge each other&apos;s ranking with the places they accepted. Nothing leaves this computer.</source>
        <translation>开启此项的档案会互相参考各自接受过的地点，对排序略作调整。数据不会离开这台电脑。</translation>
    </message>
    <message>
        <source>They fade by half every {days} days. What you say always counts for more.</source>
        <translation>每 {days} 天减弱一半。你亲口说的总是优先。</translation>
    </message>
    <message>
        <source>None yet. They come from the places that you accept, turn down or rate.</source>
        <translation>暂无。接受、拒绝或评价地点后，这里会逐渐有内容。</translation>
    </message>
    <message>
        <source>Forget: {name}</source>
        <translation>忘掉：{name}</translation>
    </message>
</context>
<context>
    <name>ListField</name>
    <message>
        <source>Add to {list} in your own words</source>
        <translation>用自己的话添加到{list}</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>Add to {list}</source>
        <translation>添加到{list}</translation>
    </message>
    <message>
        <source>Type it and press Enter</source>
        <translation>输入后按回车</translation>
    </message>
    <message>
        <source>Such as “I get seasick”</source>
        <translation>例如“我晕船”</translation>
    </message>
    <message>
        <source>Add the note</source>
        <translation>添加备注</translation>
    </message>
    <message>
        <source>Something else…</source>
        <translation>其他…</translation>
    </message>
</context>
<context>
    <name>PeoplePage</name>
    <message>
        <source>Name</source>
        <translation>称呼</translation>
    </message>
    <message>
        <source>The new companion&apos;s name</source>
        <translation>新同行人的称呼</translation>
    </message>
    <message>
        <source>Who they are to you</source>
        <translation>与你的关系</translation>
    </message>
    <message>
        <source>Who is it?</source>
        <translation>与你的关系</translation>
    </message>
    <message>
        <source>Add companion</source>
        <translation>添加同行人</translation>
    </message>
    <message>
        <source>A companion&apos;s preferences count only when they come along.</source>
        <translation>同行人的偏好只在他们一起出行时生效。</translation>
    </message>
    <message>
        <source>Person</source>
        <translation>哪一位</translation>
    </message>
    <message>
        <source>Of whom</source>
        <translation>是谁的</translation>
    </message>
    <message>
        <source>Relation</source>
        <translation>关系</translation>
    </message>
    <message>
        <source>Add relation</source>
        <translation>添加关系</translation>
    </message>
    <message>
        <source>Relations</source>
        <translation>关系</translation>
    </message>
    <message>
        <source>You</source>
        <translation>你</translation>
    </message>
    <message>
        <source>“{name}” is already here. Type another name.</source>
        <translation>已经有“{name}”了，请换一个称呼。</translation>
    </message>
    <message>
        <source>Type a name, or choose who it is.</source>
        <translation>请填写称呼，或选择与你的关系。</translation>
    </message>
    <message>
        <source>Choose two different people.</source>
        <translation>请选择两个不同的人。</translation>
    </message>
</context>
<context>
    <name>PreferenceForm</name>
    <message>
        <source>Age</source>
        <translation>年龄</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>Add a preference</source>
        <translation>添加偏好</translation>
    </message>
</context>
<context>
    <name>RowList</name>
    <message>
        <source>Show more</source>
        <translation>显示更多</translation>
    </message>
</context>
<context>
    <name>SidePanel</name>
    <message>
        <source>Preferences panel</source>
        <translation>偏好面板</translation>
    </message>
    <message>
        <source>What is remembered</source>
        <translation>记住的内容</translation>
    </message>
    <message>
        <source>People</source>
        <translation>同行人</translation>
    </message>
    <message>
        <source>Learned</source>
        <translation>记录</translation>
    </message>
    <message>
        <source>Versions</source>
        <translation>版本</translation>
    </message>
    <message>
        <source>You</source>
        <translation>偏好</translation>
    </message>
    <message>
        <source>Export preferences</source>
        <translation>导出偏好</translation>
    </message>
    <message>
        <source>Exported to {name}. It includes private entries.</source>
        <translation>已导出到 {name}，私密条目也包含在内。</translation>
    </message>
    <message>
        <source>Import preferences</source>
        <translation>导入偏好</translation>
    </message>
    <message>
        <source>Imported {name}. You can roll back under Versions.</source>
        <translation>已导入 {name}，可在“版本”中回滚。</translation>
    </message>
    <message>
        <source>Clear this profile&apos;s preferences, companions, learned tastes and history?

Conversations and trips stay, and you can roll back under Versions.</source>
        <translation>要清空此档案的偏好、同行人、学到的喜好和历史记录吗？

对话和行程会保留，之后可在“版本”中回滚。</translation>
    </message>
    <message>
        <source>Reset preferences</source>
        <translation>重置偏好</translation>
    </message>
    <message>
        <source>Reset</source>
        <translation>重置</translation>
    </message>
    <message>
        <source>Reset. You can roll back under Versions.</source>
        <translation>已重置，可在“版本”中回滚。</translation>
    </message>
    <message>
        <source>Erase everything in this profile?

Reset only clears preferences and history, and can be rolled back. Erasing also removes all versions, conversations, trips, reminders and backups. It cannot be undone.</source>
        <translation>要彻底清除此档案的全部数据吗？

“重置”只清空偏好和历史记录，可以回滚。彻底清除还会删除所有版本、对话、行程、提醒和备份，且无法恢复。</translation>
    </message>
    <message>
        <source>Erase everything</source>
        <translation>彻底清除</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Save the preferences to a file</source>
        <translation>把偏好保存为文件</translation>
    </message>
    <message>
        <source>Import</source>
        <translation>导入</translation>
    </message>
    <message>
        <source>Replace the preferences with a file&apos;s</source>
        <translation>用文件中的偏好替换当前偏好</translation>
    </message>
    <message>
        <source>Clear preferences and history; can be rolled back</source>
        <translation>清空偏好和历史记录，可以回滚</translation>
    </message>
    <message>
        <source>Remove all of this profile&apos;s data for good</source>
        <translation>永久删除此档案的全部数据</translation>
    </message>
    <message>
        <source>Preference files</source>
        <translation>偏好文件</translation>
    </message>
    <message>
        <source>All files</source>
        <translation>所有文件</translation>
    </message>
    <message>
        <source>Everything in this profile was erased.</source>
        <translation>已彻底清除此档案的全部数据。</translation>
    </message>
</context>
<context>
    <name>VersionsPage</name>
    <message>
        <source>Rolling back makes a new version, so nothing is lost.</source>
        <translation>回滚会生成新版本，不会丢失任何内容。</translation>
    </message>
    <message>
        <source>Every change to your preferences will be listed here.</source>
        <translation>偏好的每一次改动都会列在这里。</translation>
    </message>
    <message>
        <source>Current</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>Roll back</source>
        <translation>回滚</translation>
    </message>
    <message>
        <source>Roll back to version {number}</source>
        <translation>回滚到版本 {number}</translation>
    </message>
    <message>
        <source>Version {number}</source>
        <translation>版本 {number}</translation>
    </message>
</context>
<context>
    <name>YouPage</name>
    <message>
        <source>For this trip only</source>
        <translation>仅限本次出行</translation>
    </message>
    <message>
        <source>Tell the assistant what you like, or set it here.</source>
        <translation>把你的喜好告诉助手，或直接在这里设置。</translation>
    </message>
    <message>
        <source>Keep this</source>
        <translation>长期记住</translation>
    </message>
    <message>
        <source>Keep for later trips: {entry}</source>
        <translation>以后也沿用：{entry}</translation>
    </message>
    <message>
        <source>Remember it for later trips too</source>
        <translation>以后出行也记住这一条</translation>
    </message>
    <message>
        <source>Drop: {entry}</source>
        <translation>去掉：{entry}</translation>
    </message>
</context>
</TS>
