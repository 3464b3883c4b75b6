"""The versions, newest first, each with what it changed."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from travel_agent.common.texts import Lang
from travel_agent.memory.changes import describe_action, describe_change, describe_entry
from travel_agent.memory.profile import Change, Version

from ..widgets import button, frame, label, set_tooltip
from .controls import add_line, column
from .rows import RowList, quoted
from .snapshot import Snapshot

PAGE = 10


class VersionsPage(QWidget):
    """Signals:
    roll_back: a version's number.
    """

    roll_back = Signal(int)

    def __init__(self, lang: Lang) -> None:
        super().__init__()
        self._lang = lang
        self.cards = RowList(self._make_card, page=PAGE, spacing=8)
        self._about = label(role="muted")
        layout = column(self, spacing=8, margin=12)
        layout.addWidget(self._about)
        layout.addWidget(self.cards)
        layout.addStretch()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        items = [(version, position == 0) for position, version in enumerate(snapshot.versions)]
        self.cards.show_items({(item[0].version, item[0].at, item[1]): item for item in items})
        self._about.setText(
            self.tr("Rolling back makes a new version, so nothing is lost.")
            if items
            else self.tr("Every change to your preferences will be listed here.")
        )

    def _make_card(self, item: tuple[Version, bool]) -> QWidget:
        (version, is_current), card = item, frame("card")
        last: QWidget
        if is_current:
            last = label(self.tr("Current"), "badge", wrap=False, selectable=False)
        else:
            last = button(self.tr("Roll back"), lambda: self.roll_back.emit(version.version), role="link", icon="undo")
            last.setAccessibleName(self.tr("Roll back to version {number}").format(number=version.version))
        layout = column(card, spacing=3, margin=10)
        add_line(layout, (label(self.tr("Version {number}").format(number=version.version), "strong"), 1), (last, 0))
        about = f"{describe_action(self._lang, version)} · {version.at:%Y-%m-%d %H:%M}"
        source = label(about + (f"\n{quoted(version.quote)}" if version.quote else ""), "small")
        set_tooltip(source, version.quote)
        layout.addWidget(source)
        changes = RowList(self._make_change, page=6, spacing=2)
        layout.addWidget(changes)
        changes.show_items(dict(enumerate(version.changes)))
        return card

    def _make_change(self, change: Change) -> QWidget:
        if change.after is None:
            return label(f"− {describe_entry(self._lang, change.entry)}", "danger")
        text = describe_change(self._lang, change)
        return label(text) if change.before else label(f"+ {text}", "success")
