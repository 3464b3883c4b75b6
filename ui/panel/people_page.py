"""Companions, their own preferences, and how they are related."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from travel_agent.common.preferences import CHOICES, KEYS
from travel_agent.common.preferences import label as label_of
from travel_agent.common.roles import gender_of
from travel_agent.common.texts import Lang, load_area
from travel_agent.memory.changes import describe_entry
from travel_agent.memory.profile import PERSON, RELATION, USER, Edit, Entry, Person, Profile
from travel_agent.memory.values import MAX_NAME_CHARS

from ..widgets import Fold, button, frame, label
from .controls import Choice, add_line, column, order_tabs
from .fields import PreferenceForm
from .rows import Commit, EntryRow, RowList, as_edit
from .snapshot import Snapshot


class CompanionCard(QFrame):
    """Its item is the companion's entries and the home currency. The form is built when it is first opened."""

    def __init__(self, item: tuple[Entry, Profile, str], lang: Lang, commit: Commit) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._lang, self._commit = lang, commit
        self.form: PreferenceForm | None = None
        self.person = EntryRow(item[0], lang, commit)
        self.person.value.setProperty("role", "heading")
        self.summary = label()
        self.fold = Fold(self.tr("Age and preferences"))
        self.fold.header.setAccessibleName(self.tr("Age and preferences of {name}").format(name=item[0].owner))
        self.fold.toggled.connect(lambda: self.show_item(self._item))
        layout = column(self, spacing=4, margin=10)
        for part in (self.person, self.summary, self.fold):
            layout.addWidget(part)
        self.show_item(item)

    def show_item(self, item: tuple[Entry, Profile, str]) -> None:
        self._item = person, profile, home_currency = item
        self.person.show_item(person)
        lines = [describe_entry(self._lang, entry.replace(owner=USER)) for entry in profile.entries]
        self.summary.setText("\n".join(lines))
        self.summary.setVisible(bool(lines) and not self.fold.header.isChecked())
        if self.form is None and self.fold.header.isChecked():
            self.form = PreferenceForm(person.owner, home_currency, self._lang, self._commit)
            self.fold.body.addWidget(self.form)
        if self.form:
            self.form.show_profile(profile, home_currency)
            order_tabs(self)


class PeoplePage(QWidget):
    def __init__(self, lang: Lang, commit: Commit) -> None:
        super().__init__()
        self._lang, self._commit = lang, commit
        self._profile = Profile()
        roles = [(label_of(lang, role), role) for role in _roles()]
        self.cards = RowList(lambda item: CompanionCard(item, lang, commit), spacing=8)
        self.name = QLineEdit(maxLength=MAX_NAME_CHARS, placeholderText=self.tr("Name"))
        self.name.setAccessibleName(self.tr("The new companion's name"))
        self.name.returnPressed.connect(self._add_companion)
        self.role = Choice(self.tr("Who they are to you"), [(self.tr("Who is it?"), None), *roles])
        self.add = button(self.tr("Add companion"), self._add_companion, icon="add")
        self.problem = label(role="danger")
        layout = column(self, spacing=8, margin=12)
        layout.addWidget(label(self.tr("A companion's preferences count only when they come along."), "muted"))
        layout.addWidget(self.cards)
        add_line(layout, (self.name, 1), (self.role, 1))
        layout.addWidget(self.add, alignment=Qt.AlignmentFlag.AlignLeft)
        layout.addWidget(self.problem)
        self.problem.hide()

        self._relation_box = QWidget()
        self.relations = RowList(lambda entry: EntryRow(entry, lang, self._commit_relation))
        self.first, self.second = Choice(self.tr("Person")), Choice(self.tr("Of whom"))
        self.relation = Choice(self.tr("Relation"), [(self.tr("Relation"), None), *roles])
        self.add_relation = button(self.tr("Add relation"), self._add_relation, icon="add")
        self._preview = label(role="small")
        for choice in (self.first, self.second, self.relation):
            choice.activated.connect(self._show_preview)
        box = column(self._relation_box, spacing=8)
        box.addWidget(frame("divider"))
        box.addWidget(label(self.tr("Relations"), "strong", selectable=False))
        box.addWidget(self.relations)
        add_line(box, (self.first, 1), (self.second, 1), (self.relation, 1))
        add_line(box, (self.add_relation, 0), (self._preview, 1))
        layout.addWidget(self._relation_box)
        layout.addStretch()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        profile = self._profile = snapshot.profile
        people = {entry.owner: entry for entry in profile.entries if entry.key == PERSON}
        own: dict[str, list[Entry]] = {}
        for entry in profile.entries:
            if entry.key not in (PERSON, RELATION):
                own.setdefault(entry.owner, []).append(entry)
        self.cards.show_items(
            {
                name: (person, Profile(entries=tuple(own.get(name, ()))), snapshot.home_currency)
                for name, person in people.items()
            }
        )
        self.relations.show_items(
            {(entry.owner, entry.value["b"]): entry for entry in profile.entries if entry.key == RELATION}
        )
        self.first.offer((name, name) for name in people)
        self.second.offer([(self.tr("You"), USER), *((name, name) for name in people)])
        self._relation_box.setVisible(bool(people))
        self._show_preview()

    def _add_companion(self) -> None:
        name, role = self.name.text().strip(), self.role.currentData()
        owner = name or (label_of(self._lang, role) if role else "")
        taken = owner.casefold() in (known.casefold() for known in self._profile.people())
        self.problem.setVisible(taken or not owner)
        if taken:
            self.problem.setText(self.tr("“{name}” is already here. Type another name.").format(name=owner))
        elif not owner:
            self.problem.setText(self.tr("Type a name, or choose who it is."))
        else:
            person = Person(name=name or None, role=role, gender=gender_of(role or ""))
            edits = [Edit(owner=owner, key=PERSON, value=person.model_dump())]
            if role:
                edits.append(Edit(owner=owner, key=RELATION, value={"b": USER, "label": role}))
            self._commit(edits, self._clear_companion)

    def _clear_companion(self) -> None:
        self.name.clear()
        self.role.choose(None)

    def _chosen_relation(self) -> Edit:
        value = {"b": self.second.currentData(), "label": self.relation.currentData()}
        owner = self.first.currentData() or USER
        private = any(held.private and held.value["b"] == value["b"] for held in self._profile.find(RELATION, owner))
        return Edit(owner=owner, key=RELATION, value=value, private=private)

    def _show_preview(self) -> None:
        edit = self._chosen_relation()
        if edit.value["label"] is None:  # A preview that nobody asked for would read as a stored fact.
            self.add_relation.setEnabled(False)
            self._preview.clear()
            return
        possible = edit.owner != edit.value["b"]
        self.add_relation.setEnabled(possible)
        self._preview.setText(describe_entry(self._lang, edit) if possible else self.tr("Choose two different people."))

    def _add_relation(self) -> None:
        self._commit_relation([self._chosen_relation()], self._clear_relation)

    def _clear_relation(self) -> None:
        self.relation.choose(None)
        self._show_preview()

    def _commit_relation(self, edits: list[Edit], stored: Callable[[], object] | None = None) -> None:
        """A companion's role is their relation to the user, so the two change together."""
        [edit] = edits
        if edit.value["b"] == USER:
            for person in self._profile.find(PERSON, edit.owner):
                role = None if edit.remove else edit.value["label"]
                gender = gender_of(role or "") or person.value["gender"]
                edits = [edit, as_edit(person, value={**person.value, "role": role, "gender": gender})]
        self._commit(edits, stored)


def _roles() -> list[str]:
    """The labels that name neither a preference nor one of its values."""
    preferences = {*KEYS, *(choice for choices in CHOICES.values() for choice in choices)}
    return [name for name in load_area("labels") if name not in preferences]
