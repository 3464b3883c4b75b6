"""A trip's cities, dates, party and budget in a form, to start one or to correct what was understood."""

from datetime import date, timedelta

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QCompleter, QSpinBox, QWidget

from travel_agent.commands.vocabulary.writes import MOST_CITIES, PlanTrip, SetWishes
from travel_agent.common.days import format_day
from travel_agent.common.preferences import CHOICES, MAX_GROUP_SIZE, Budget, Preferences, label
from travel_agent.common.texts import Lang, join_words, say
from travel_agent.memory.profile import Edit
from travel_agent.places.cities import city_named
from travel_agent.places.guide import guide_keys
from travel_agent.trips.trip import MAX_DAYS, Trip

from ..dialogs.settings_fields import choice_box
from ..widgets import button, named
from .form import Form, amount_box, currency_box, day_box


class TripForm(Form):
    """Signals:
    filled: what the chat shows for it, and its `Call`s.
    """

    filled = Signal(str, object)

    def __init__(self, lang: Lang, today: date, currency: str, trip: Trip | None, parent: QWidget) -> None:
        super().__init__(parent)
        self._lang = lang
        self._limits = (
            trip.request.limits if trip else Preferences(budget=Budget(currency=currency, covers="trip", per="group"))
        )
        self.setWindowTitle(self.tr("Change the trip") if trip else self.tr("New trip"))
        self.save_button.setText(self.tr("Plan"))
        self.legs: list[tuple[QComboBox, QSpinBox]] = []
        self.more_button = button(self.tr("Add a city"), self.add_leg, role="flat", icon="add")
        self.fields.addRow("", self.more_button)
        for leg in trip.request.legs if trip else ():
            self.add_leg(leg.city.name(lang), leg.days)
        if not trip:
            self.add_leg()
        first, budget = trip.request.start if trip else today + timedelta(days=1), self._limits.budget
        self.start = day_box(first)
        self.people = QSpinBox(maximum=MAX_GROUP_SIZE)
        self.people.setSpecialValueText(self.tr("As usual"))
        self.people.setValue(self._limits.group_size or 0)
        self.budget, self.currency = amount_box(budget.max, self.tr("As usual")), currency_box(budget.currency)
        scopes = {
            "group trip": self.tr("Everyone, whole trip"),
            "person trip": self.tr("Each, whole trip"),
            "group outing": self.tr("Everyone, a day's tickets"),
            "person outing": self.tr("Each, a day's tickets"),
        }
        self.scope = choice_box(scopes, f"{budget.per} {budget.covers}")
        modes = {"": self.tr("As usual")} | {mode: label(lang, mode) for mode in CHOICES["transport_mode"]}
        self.transport = choice_box(modes, self._limits.transport_mode)
        self.add(self.tr("First day"), self.start)
        self.add(self.tr("People"), self.people)
        self.add(self.tr("Budget"), self.budget, self.currency)
        self.add(self.tr("It covers"), self.scope)
        self.add(self.tr("Getting around"), self.transport)

    def add_leg(self, name: str = "", days: int = 3) -> None:
        city = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=14)
        city.addItems(["", *sorted(city_named(key).name(self._lang) for key in guide_keys())])
        city.setCompleter(QCompleter(city.model(), self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive))
        city.setCurrentText(name)
        length = named(QSpinBox(minimum=1, maximum=MAX_DAYS, prefix=self.tr("Days: ")), self.tr("Days"))
        length.setValue(days)
        self.add(self.tr("City"), city, length, before=len(self.legs))
        self.legs.append((city, length))
        self.more_button.setEnabled(len(self.legs) < MOST_CITIES)

    def save(self) -> None:
        legs = [(name[:120], days.value()) for city, days in self.legs if (name := city.currentText().strip())]
        if not legs:
            self.complain(self.tr("Choose a city, or type its name."))
            return
        if (total := sum(days for _, days in legs)) > MAX_DAYS:
            self.complain(say(self._lang, "agent.too_many_days", most=MAX_DAYS))
            return
        cities, lengths = zip(*legs, strict=True)
        start = date.fromisoformat(self.start.date().toString("yyyy-MM-dd"))
        plan = PlanTrip(cities=cities, days_in_each=lengths, days=total, start=start)
        wishes = [SetWishes(edits=edits)] if (edits := self._edits()) else []
        text = self.tr("Plan {cities} from {day}").format(
            cities=join_words(self._lang, cities), day=format_day(self._lang, start)
        )
        self.filled.emit(text, tuple(command.as_call() for command in (*wishes, plan)))
        self.accept()

    def _edits(self) -> tuple[Edit, ...]:
        """For this trip only, and only what was changed here."""
        per, covers = self.scope.currentData().split()
        budget = {
            "min": 0,
            "max": self.budget.value(),
            "currency": self.currency.currentText(),
            "per": per,
            "covers": covers,
        }
        values = {
            "group_size": self.people.value(),
            "budget": self.budget.value() and budget,
            "transport_mode": self.transport.currentData(),
        }
        old = self._limits.model_dump()
        return tuple(Edit(key=key, value=value) for key, value in values.items() if value and value != old[key])
