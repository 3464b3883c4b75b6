"""A list of rows that follows its data, and the row that shows one entry."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, Protocol

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from travel_agent.common.texts import Lang
from travel_agent.memory.changes import describe_entry, describe_entry_value
from travel_agent.memory.profile import Edit, Entry

from ..icons import icon
from ..widgets import button, icon_button, label, set_tooltip
from .controls import column, order_tabs

_QUOTE_CHARS = 90


class Commit(Protocol):
    def __call__(self, edits: list[Edit], stored: Callable[[], object] | None = None, /) -> None:
        """Store the edits as one version, then call `stored` unless they were refused."""


class RowList(QWidget):
    """Rows are kept by key, so that focus and half-typed text survive an update. Long lists come a page at a time.

    `make` returns a widget, with a `show_item` method if an item can change under its key.

    Signals:
        grew: the user asked for another page.
    """

    grew = Signal()

    def __init__(self, make: Callable[[Any], QWidget], *, page: int = 15, spacing: int = 8) -> None:
        super().__init__()
        self.limit = self._page = page
        self.rows: dict[Hashable, QWidget] = {}
        self._make = make
        self._items: Mapping[Any, Any] = {}
        self._column = column(self, spacing=spacing)
        self.more = button(self.tr("Show more"), self._grow, role="link")
        self._column.addWidget(self.more, alignment=Qt.AlignmentFlag.AlignLeft)
        self.hide()

    def show_items(self, items: Mapping[Any, Any]) -> None:
        earlier, self._items = self._items, items
        keys = list(items)[: self.limit]
        for key in self.rows.keys() - set(keys):
            row = self.rows.pop(key)
            row.hide()
            self._column.removeWidget(row)
            row.deleteLater()
        for position, key in enumerate(keys):
            if key not in self.rows:
                self.rows[key] = self._make(items[key])
            elif earlier[key] != items[key]:
                self.rows[key].show_item(items[key])  # type: ignore[attr-defined]
            if self._column.indexOf(self.rows[key]) != position:
                self._column.removeWidget(self.rows[key])
                self._column.insertWidget(position, self.rows[key])
                self.rows[key].show()
        self.more.setVisible(len(items) > self.limit)
        self.setVisible(bool(items))

    def _grow(self) -> None:
        self.limit += self._page
        self.show_items(self._items)
        order_tabs(self)
        self.grew.emit()


class EntryRow(QWidget):
    """An entry's value, where it came from, and buttons to make it private or delete it."""

    def __init__(self, entry: Entry, lang: Lang, commit: Commit, *, with_value: bool = True) -> None:
        super().__init__()
        self._lang = lang
        self.value, self.source = label(), label(role="small")
        self.private = icon_button("unlock", "", lambda: commit([as_edit(self.entry, private=not self.entry.private)]))
        self.private.setCheckable(True)
        self.delete = icon_button("delete", self.tr("Delete"), lambda: commit([as_edit(self.entry, remove=True)]))
        line, texts = QHBoxLayout(self), column(spacing=1)
        line.setContentsMargins(0, 0, 0, 0)
        line.setSpacing(0)
        line.addLayout(texts, 1)
        texts.addWidget(self.value)
        texts.addWidget(self.source)
        self.value.setVisible(with_value)
        for each in (self.private, self.delete):
            line.addWidget(each, alignment=Qt.AlignmentFlag.AlignTop)
        self.show_item(entry)

    def show_item(self, entry: Entry) -> None:
        self.entry = entry
        origins = {
            "stated": self.tr("You said"),
            "edited": self.tr("Edited"),
            "imported": self.tr("Imported"),
            "model": self.tr("Read by the model"),
        }
        parts = [self.tr("Private")] if entry.private else []
        parts += [origins[entry.origin], f"{entry.at:%Y-%m-%d}"]
        self.value.setText(describe_entry_value(self._lang, entry))
        self.source.setText(" · ".join(parts) + (f"\n{quoted(entry.quote)}" if entry.quote else ""))
        set_tooltip(self.source, entry.quote)
        described = describe_entry(self._lang, entry)
        self.private.setChecked(entry.private)
        self.private.setIcon(icon("lock", "accent") if entry.private else icon("unlock"))
        self.private.setAccessibleName(self.tr("Keep private: {entry}").format(entry=described))
        self.delete.setAccessibleName(self.tr("Delete: {entry}").format(entry=described))
        set_tooltip(
            self.private,
            self.tr("Private: it still filters, and is never sent to a service. Click to change.")
            if entry.private
            else self.tr("Make private: it will still filter, and never be sent to a service."),
        )


def as_edit(entry: Entry, **changes: Any) -> Edit:
    return Edit(owner=entry.owner, key=entry.key, value=entry.value, private=entry.private).replace(**changes)


def quoted(words: str) -> str:
    words = " ".join(words.split())
    return f"“{words}”" if len(words) <= _QUOTE_CHARS else f"“{words[:_QUOTE_CHARS]}…”"
