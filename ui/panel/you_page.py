"""The user's own page: a portrait, this trip's wishes, then what lasts."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from travel_agent.common.texts import Lang
from travel_agent.memory.changes import describe_entry
from travel_agent.memory.profile import USER, Entry, Profile

from ..widgets import button, frame, icon_button, label, set_tooltip
from .controls import add_line, column
from .fields import PreferenceForm
from .rows import Commit, RowList, quoted
from .snapshot import Snapshot


class YouPage(QWidget):
    """Signals:
    keep_wish, drop_wish: the wish's `Entry`.
    """

    keep_wish = Signal(object)
    drop_wish = Signal(object)

    def __init__(self, home_currency: str, lang: Lang, commit: Commit) -> None:
        super().__init__()
        self._lang = lang
        self.wishes = RowList(self._make_wish)
        self._wish_box = frame("highlight")
        inside = column(self._wish_box, margin=10)
        inside.addWidget(label(self.tr("For this trip only"), "strong", selectable=False))
        inside.addWidget(self.wishes)
        self._hint = label(self.tr("Tell the assistant what you like, or set it here."), "muted")
        self.portrait = label()
        self.form = PreferenceForm(USER, home_currency, lang, commit)
        layout = column(self, spacing=10, margin=12)
        for part in (self.portrait, self._hint, self._wish_box, self.form):
            layout.addWidget(part)
        layout.addStretch()
        self._wish_box.hide()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._hint.setVisible(not snapshot.profile.entries)
        self.portrait.setText(snapshot.portrait)
        self.portrait.setVisible(bool(snapshot.portrait))
        self.form.show_profile(snapshot.profile, snapshot.home_currency)

    def show_wishes(self, wishes: Profile) -> None:
        self.wishes.show_items({entry.model_dump_json(): entry for entry in wishes.entries})
        self._wish_box.setVisible(bool(wishes.entries))

    def _make_wish(self, entry: Entry) -> QWidget:
        row, text = QWidget(), describe_entry(self._lang, entry)
        keep = button(self.tr("Keep this"), lambda: self.keep_wish.emit(entry), role="link")
        keep.setAccessibleName(self.tr("Keep for later trips: {entry}").format(entry=text))
        set_tooltip(keep, self.tr("Remember it for later trips too"))
        drop = icon_button("close", self.tr("Drop: {entry}").format(entry=text), lambda: self.drop_wish.emit(entry))
        layout = column(row, spacing=0)
        add_line(layout, (label(text), 1), (keep, 0), (drop, 0), spacing=2)
        if entry.quote:
            layout.addWidget(label(quoted(entry.quote), "small"))
        return row
