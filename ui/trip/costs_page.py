"""What the trip costs, line by line, with the user's own lines to add and remove."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QProgressBar,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from travel_agent.commands.vocabulary.records import AddExpense, RemoveRecord
from travel_agent.common.money import format_money
from travel_agent.common.texts import join_sentences
from travel_agent.trips.costs import describe_costs

from ..masking import mask_text
from ..widgets import button, icon_button, label, named
from .form import amount_box, currency_box
from .store import TripStore

_ID = Qt.ItemDataRole.UserRole


class CostsPage(QWidget):
    def __init__(self, store: TripStore) -> None:
        super().__init__()
        self._store, self._trip_id = store, ""
        self.total, self.summary = label("", "title"), label("", "muted")
        self._share = named(QProgressBar(textVisible=False), self.tr("Share of the budget"))
        self.lines = named(QTreeWidget(columnCount=2), self.tr("Costs"))
        self.lines.setHeaderHidden(True)
        self.lines.header().setStretchLastSection(False)
        self.lines.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.lines.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.what = named(QLineEdit(maxLength=120, placeholderText=self.tr("Dinner, taxi…")), self.tr("On what"))
        self.amount, self.currency = amount_box(None), currency_box("USD")
        self.amount.setAccessibleName(self.tr("Amount"))
        self.amount.setMaximumWidth(110)
        self.currency.setAccessibleName(self.tr("Currency"))
        self.add_button = button(self.tr("Add"), self._add)
        self.remove_button = icon_button("delete", self.tr("Remove the chosen line"), self._remove)
        self.what.returnPressed.connect(self._add)
        self.lines.currentItemChanged.connect(self._enable)
        row = QHBoxLayout()
        for control in (self.what, self.amount, self.currency, self.add_button, self.remove_button):
            row.addWidget(control)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 12, 14, 12)
        for part in (self.total, self._share, self.summary, self.lines):
            column.addWidget(part)
        column.addLayout(row)
        store.loaded.connect(self._show)

    def _show(self) -> None:
        trip, costs, lang = self._store.trip, self._store.view.costs, self._store.lang
        self.lines.clear()
        self._enable()
        if trip is None or costs is None:
            return
        if trip.id != self._trip_id:
            self._trip_id = trip.id
            self.currency.setCurrentText(trip.days[0].city.currency or costs.currency)
        self.total.setText(format_money(lang, round(costs.total), costs.currency))
        self.summary.setText(join_sentences(lang, describe_costs(lang, costs)))
        self._share.setVisible(bool(costs.budget))
        self._share.setValue(min(round(100 * costs.total / (costs.budget or 1)), 100))
        for group, title in (
            ("bookings", self.tr("Bookings")),
            ("own", self.tr("Your own lines")),
            ("tickets", self.tr("Tickets")),
        ):
            if lines := [line for line in costs.lines if line.group == group]:
                total = costs.by_group.get(group)
                subtotal = self.tr("Unknown") if total is None else format_money(lang, round(total), costs.currency)
                parent = QTreeWidgetItem(self.lines, [title, subtotal])
                for line in lines:
                    amount = (
                        self.tr("Unknown") if line.amount is None else format_money(lang, line.amount, line.currency)
                    )
                    QTreeWidgetItem(parent, [line.label, amount]).setData(0, _ID, line.id if group == "own" else "")
        self.lines.expandAll()

    def _chosen_id(self) -> str:
        item = self.lines.currentItem()
        return (item.data(0, _ID) or "") if item else ""

    def _enable(self) -> None:
        self.remove_button.setEnabled(bool(self._chosen_id()))

    def _add(self) -> None:
        if not (text := mask_text(self.what.text().strip(), self._store.lang)[0][:120]) or not self.amount.value():
            self._store.told.emit(self.tr("Say what it was for, and how much."), "danger")
            return
        self._store.apply(
            AddExpense(label=text, amount=self.amount.value(), currency=self.currency.currentText()),
            done=self.what.clear,
        )

    def _remove(self) -> None:
        self._store.apply(RemoveRecord(id=self._chosen_id()))
