"""One person's preferences, each with a control that fits it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from travel_agent.common.money import known_currencies, plain_number
from travel_agent.common.preferences import CHOICES, KEYS, LIST_KEYS, MAX_GROUP_SIZE, Budget
from travel_agent.common.preferences import label as label_of
from travel_agent.common.texts import Lang, RefusalError
from travel_agent.memory.changes import describe_entry_value
from travel_agent.memory.profile import AGE, USER, Edit, Entry, Profile
from travel_agent.memory.values import MAX_AGE, MAX_NAME_CHARS, MAX_TEXT_CHARS, read_item

from ..widgets import button, frame, icon_button, label, literal
from .controls import Choice, Count, add_line, column
from .rows import Commit, EntryRow, RowList


class Field(QWidget):
    """A key's control, and under it the entries that the key holds."""

    def __init__(self, owner: str, key: str, title: str, lang: Lang, commit: Commit) -> None:
        super().__init__()
        self.owner, self.key, self.lang, self.commit = owner, key, lang, commit
        self.entries: list[Entry] = []
        self.title = label(title, "strong", selectable=False)
        self.rows = RowList(lambda entry: EntryRow(entry, lang, commit, with_value=key in LIST_KEYS))
        self.controls = column()
        whole = column(self, spacing=4)
        whole.addLayout(self.controls)
        whole.addWidget(self.rows)

    def show_entries(self, entries: list[Entry]) -> None:
        self.entries = entries
        # Not by slot: folding Chinese loads a dictionary, which the UI thread must not wait for.
        self.rows.show_items({entry.value if self.key in LIST_KEYS else "": entry for entry in entries})

    def store(self, value: object, stored: Callable[[], object] | None = None) -> None:
        private = self.key not in LIST_KEYS and any(entry.private for entry in self.entries)
        self.commit([Edit(owner=self.owner, key=self.key, value=value, remove=value is None, private=private)], stored)


class ListField(Field):
    def __init__(self, owner: str, key: str, lang: Lang, commit: Commit) -> None:
        title = label_of(lang, key)
        super().__init__(owner, key, title, lang, commit)
        self.own_words = QLineEdit(maxLength=MAX_TEXT_CHARS)
        self.own_words.setAccessibleName(self.tr("Add to {list} in your own words").format(list=title))
        self.own_words.returnPressed.connect(self._add_own_words)
        if key in CHOICES:
            self.menu = QMenu(self)
            self.menu.aboutToShow.connect(self._fill_menu)
            add = button(
                self.tr("Add"),
                lambda: self.menu.popup(add.mapToGlobal(add.rect().bottomLeft())),
                role="flat",
                icon="add",
            )
            add.setAccessibleName(self.tr("Add to {list}").format(list=title))
            add_line(self.controls, (self.title, 1), (add, 0))
            self.controls.addWidget(self.own_words)
            self.own_words.setPlaceholderText(self.tr("Type it and press Enter"))
            self.own_words.hide()
        else:
            self.controls.addWidget(self.title)
            self.own_words.setPlaceholderText(self.tr("Such as “I get seasick”"))
            confirm = icon_button("add", self.tr("Add the note"), self._add_own_words)
            add_line(self.controls, (self.own_words, 1), (confirm, 0), spacing=2)

    def _fill_menu(self) -> None:
        self.menu.clear()
        held = {entry.value for entry in self.entries}
        for choice in CHOICES[self.key]:
            if choice not in held:
                self.menu.addAction(literal(label_of(self.lang, choice)), partial(self.store, choice, None))
        self.menu.addSeparator()
        self.menu.addAction(self.tr("Something else…"), self._ask_own_words)

    def _ask_own_words(self) -> None:
        self.own_words.show()
        self.own_words.setFocus()

    def _add_own_words(self) -> None:
        if words := self.own_words.text().strip():
            self.store(words, stored=partial(self._finish, self.own_words.text()))
        else:
            self._finish(self.own_words.text())

    def _finish(self, text: str) -> None:
        """Only once the words are stored, so that a refusal does not lose them."""
        if self.own_words.text() == text:
            self.own_words.clear()
            self.own_words.setVisible(self.key not in CHOICES)


class ChoiceField(Field):
    def __init__(self, owner: str, key: str, lang: Lang, commit: Commit) -> None:
        super().__init__(owner, key, label_of(lang, key), lang, commit)
        options = [(self.tr("Not set"), None), *((label_of(lang, choice), choice) for choice in CHOICES[key])]
        self.choice = Choice(self.title.text(), options)
        self.choice.activated.connect(lambda: self.store(self.choice.currentData()))
        add_line(self.controls, (self.title, 4), (self.choice, 5))

    def show_entries(self, entries: list[Entry]) -> None:
        super().show_entries(entries)
        self.choice.choose(entries[0].value if entries else None)


class HomeField(Field):
    def __init__(self, owner: str, lang: Lang, commit: Commit) -> None:
        super().__init__(owner, "home_city", label_of(lang, "home_city"), lang, commit)
        self.city = QLineEdit(maxLength=MAX_NAME_CHARS, placeholderText=self.tr("City"))
        self.city.setAccessibleName(self.title.text())
        self.city.editingFinished.connect(self._store_city)
        add_line(self.controls, (self.title, 4), (self.city, 5))

    def show_entries(self, entries: list[Entry]) -> None:
        super().show_entries(entries)
        if not self.city.isModified():
            self.city.setText(describe_entry_value(self.lang, entries[0]) if entries else "")

    def _store_city(self) -> None:
        if self.city.isModified():
            self.city.setModified(False)
            self.store(self.city.text().strip() or None)


class CountField(Field):
    def __init__(self, owner: str, key: str, title: str, span: tuple[int, int], lang: Lang, commit: Commit) -> None:
        super().__init__(owner, key, title, lang, commit)
        self.count = Count(title, *span, self.tr("Not set"))
        self.count.valueChanged.connect(lambda: self.store(self.count.number()))
        add_line(self.controls, (self.title, 4), (self.count, 5))

    def show_entries(self, entries: list[Entry]) -> None:
        super().show_entries(entries)
        if self.count.number() != (number := entries[0].value if entries else None):
            self.count.choose(number)


class BudgetField(Field):
    def __init__(self, owner: str, home_currency: str, lang: Lang, commit: Commit) -> None:
        super().__init__(owner, "budget", label_of(lang, "budget"), lang, commit)
        self._home_currency = home_currency
        self.low, self.high = QLineEdit(maxLength=20), QLineEdit(maxLength=20)
        for box, name, hint in (
            (self.low, self.tr("Lowest amount"), self.tr("From")),
            (self.high, self.tr("Highest amount; 0 means free only"), self.tr("Up to")),
        ):
            box.setAccessibleName(name)
            box.setPlaceholderText(hint)
            box.setMinimumWidth(40)
            box.editingFinished.connect(self._store_budget)
        self.currency = Choice(self.tr("Currency"))
        self.per = Choice(
            self.tr("Whom it is for"), [(self.tr("Per person"), "person"), (self.tr("Per group"), "group")]
        )
        self.covers = Choice(
            self.tr("What it covers"), [(self.tr("Day tickets"), "outing"), (self.tr("Whole trip"), "trip")]
        )
        for choice in (self.currency, self.per, self.covers):
            choice.activated.connect(self._store_budget)
        self.problem = label(role="danger")
        self.controls.addWidget(self.title)
        add_line(self.controls, (self.low, 1), (label("–", "muted", wrap=False), 0), (self.high, 1), (self.currency, 1))
        add_line(self.controls, (self.per, 1), (self.covers, 1))
        self.controls.addWidget(self.problem)
        self._show_budget(Budget(currency=home_currency))

    def show_entries(self, entries: list[Entry]) -> None:
        # What is being typed, or chosen ahead of the amount, stays until the stored budget itself changes.
        if [entry.value for entry in entries] != [entry.value for entry in self.entries] or self._awaited:
            self._show_budget(Budget.model_validate(entries[0].value if entries else {"currency": self._home_currency}))
        super().show_entries(entries)

    def set_home_currency(self, currency: str) -> None:
        if currency != self._home_currency and not self.entries:
            self._show_budget(Budget(currency=currency))
        self._home_currency = currency

    def _show_budget(self, budget: Budget) -> None:
        self._awaited = False
        for box, amount in ((self.low, budget.min or None), (self.high, budget.max)):
            if not (box.hasFocus() and box.isModified()):
                box.setText("" if amount is None else str(plain_number(amount)))
        self.currency.offer((code, code) for code in dict.fromkeys((*known_currencies(), budget.currency)))
        for choice, value in ((self.currency, budget.currency), (self.per, budget.per), (self.covers, budget.covers)):
            choice.choose(value)
        self.problem.hide()

    def _store_budget(self) -> None:
        typed: dict[str, Any] = {"min": self.low.text(), "max": self.high.text()}
        typed |= {name: getattr(self, name).currentData() for name in ("currency", "per", "covers")}
        try:
            budget = read_item("budget", typed)
        except RefusalError:
            # Not a dialog: on the way from one range to another, the first amount may well be above the second.
            self.problem.setText(self.tr("Not saved yet. Use plain numbers, the lower one first."))
            self.problem.show()
            return
        self.problem.hide()
        for box in (self.low, self.high):
            box.setModified(False)
        if budget != (self.entries[0].value if self.entries else None):
            self._awaited = True
            self.store(budget)


class PreferenceForm(QWidget):
    """Empty fields are folded under Add. One that has been shown stays, so that nothing jumps under the mouse."""

    def __init__(self, owner: str, home_currency: str, lang: Lang, commit: Commit) -> None:
        super().__init__()
        self._owner = owner
        self.budget = BudgetField(owner, home_currency, lang, commit)
        self.fields: dict[str, Field] = {AGE: CountField(owner, AGE, self.tr("Age"), (0, MAX_AGE), lang, commit)}
        for key in KEYS:
            if key == "budget":
                self.fields[key] = self.budget
            elif key == "home_city":
                self.fields[key] = HomeField(owner, lang, commit)
            elif key == "group_size":
                self.fields[key] = CountField(owner, key, label_of(lang, key), (1, MAX_GROUP_SIZE), lang, commit)
            else:
                self.fields[key] = (ListField if key in LIST_KEYS else ChoiceField)(owner, key, lang, commit)
        layout = column(self, spacing=8)
        # Age says much about a companion and little about the user.
        self._sections: dict[str, QWidget] = {}
        for key in (*KEYS, AGE) if owner == USER else self.fields:
            self._sections[key] = section = QWidget()
            inside = column(section, spacing=8)
            inside.addWidget(frame("divider"))
            inside.addWidget(self.fields[key])
            layout.addWidget(section)
            section.hide()
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.add = button(self.tr("Add"), self._show_menu, icon="add")
        self.add.setAccessibleName(self.tr("Add a preference"))
        layout.addWidget(self.add, alignment=Qt.AlignmentFlag.AlignLeft)

    def show_profile(self, profile: Profile, home_currency: str) -> None:
        self.budget.set_home_currency(home_currency)
        for key, field in self.fields.items():
            field.show_entries(profile.find(key, self._owner))
            if field.entries:
                self.unfold(key)

    def unfold(self, key: str) -> None:
        self._sections[key].show()
        self.add.setVisible(bool(self._folded()))

    def _folded(self) -> list[str]:
        folded = (key for key, section in self._sections.items() if section.isHidden())
        return [key for key in folded if key != "home_city" or self._owner == USER]

    def _show_menu(self) -> None:
        self.menu.popup(self.add.mapToGlobal(self.add.rect().bottomLeft()))

    def _fill_menu(self) -> None:
        self.menu.clear()
        for key in self._folded():
            self.menu.addAction(literal(self.fields[key].title.text()), partial(self._begin, key))

    def _begin(self, key: str) -> None:
        self.unfold(key)
        stops = self.fields[key].findChildren(QWidget)
        next(one for one in stops if not one.isHidden() and one.focusPolicy() & Qt.FocusPolicy.TabFocus).setFocus()
