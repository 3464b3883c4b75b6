"""The trip in view: loading it, and carrying out commands on it, in the engine's thread."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from travel_agent.commands.executor import delete_trip, execute
from travel_agent.commands.journal import Journal
from travel_agent.commands.vocabulary.base import Write
from travel_agent.commands.vocabulary.writes import Redo, Undo
from travel_agent.common.texts import Lang, RefusalError, say
from travel_agent.replies.changes import plan_lines, reminder_lines
from travel_agent.settings.values import TemperatureUnit
from travel_agent.task.services import Services, Traveller
from travel_agent.trips.checklist import Item, checklist_of
from travel_agent.trips.costs import Costs, trip_costs
from travel_agent.trips.trip import Trip
from travel_agent.trips.wording import SEPARATOR, describe_dates, trip_title

from ..engine import Engine
from .rows import Row, tray_rows, trip_rows


class View(NamedTuple):
    """All that the pages show."""

    titles: dict[str, str]
    trip: Trip | None = None
    rows: Sequence[Row] = ()
    trays: tuple[tuple[str, list[Row]], ...] = ()  # By city.
    costs: Costs | None = None
    checklist: Sequence[Item] = ()
    can_undo: bool = False
    can_redo: bool = False


class TripStore(QObject):
    """Signals:
    loaded: `view` is new.
    changed: what was done here, in words. Deleting a trip also cancels its reminders.
    told: a line for the user, and its role.
    """

    loaded = Signal()
    changed = Signal(str)
    told = Signal(str, str)

    def __init__(self, engine: Engine, lang: Lang, clock: Callable[[], datetime], parent: QObject) -> None:
        super().__init__(parent)
        self.engine, self.lang, self.clock = engine, lang, clock
        self.unit: TemperatureUnit = "C"
        self.view = View({})
        self._owner: tuple[Traveller, Callable[[], Services]] | None = None
        self._wanted_id: str | None = None
        self._loads = 0

    @property
    def trip(self) -> Trip | None:
        return self.view.trip

    def set_traveller(self, traveller: Traveller, services: Callable[[], Services]) -> None:
        self._owner, self._wanted_id = (traveller, services), None
        self._show(View({}))
        self.refresh()

    def show_trip(self, trip_id: str | None) -> None:
        """With None, the newest."""
        self._wanted_id = trip_id
        self.refresh()

    def refresh(self) -> None:
        """One turn asks several times, so a load that a later one has overtaken is passed over."""
        self._loads += 1
        number, wanted_id = self._loads, self._wanted_id
        self.call(
            lambda *owner: self._load(wanted_id, *owner) if number == self._loads else None,
            lambda view: self._show(view or self.view),
        )

    def call(
        self,
        work: Callable[[Traveller, Services], Any],
        done: Callable[[Any], object],
        refused: Callable[[RefusalError], object] | None = None,
    ) -> None:
        """An answer that arrives after a change of profile is dropped."""
        if owner := self._owner:
            self.engine.call(
                lambda: work(owner[0], owner[1]()),
                lambda result: owner is self._owner and done(result),
                lambda error: owner is self._owner and (refused or self.tell_refusal)(error),
            )

    def apply(
        self,
        *commands: Write,
        typed: str = "",
        despite_doubts: bool = True,
        done: Callable[[], object] = lambda: None,
        refused: Callable[[RefusalError], object] | None = None,
    ) -> None:
        """As one step to undo, to the trip as it is stored now, which the chat or another process may have changed."""
        trip_id, lang, now = self.trip.id if self.trip else None, self.lang, self.clock()
        known = [row.place for _, rows in self.view.trays for row in rows if row.place]
        wordings = {Undo: self.tr("Undone: {changes}"), Redo: self.tr("Done again: {changes}")}

        def carry_out(traveller: Traveller, _: Services) -> tuple[str | None, str]:
            stored = execute(
                traveller, commands, now=now, lang=lang, trip_id=trip_id, typed=typed, known=known,
                despite_doubts=despite_doubts,
            )  # fmt: skip
            before, after = stored.before, stored.after
            lines = plan_lines(lang, before.trip if before.trip_id == after.trip_id else None, after.trip)
            lines += reminder_lines(lang, before.reminders, after.reminders, now)
            return after.trip_id, say(lang, "agent.list_separator").join(
                [*lines, *(one.render(lang) for one in after.remarks)]
            )

        def report(outcome: tuple[str | None, str]) -> None:
            text = outcome[1] and wordings.get(type(commands[0]), "{changes}").format(changes=outcome[1])
            self.told.emit(text, "")
            self.show_trip(outcome[0])
            self.changed.emit(text)
            done()

        self.call(carry_out, report, refused)

    def delete(self, trip_id: str) -> None:
        def report(_: None) -> None:
            self.show_trip(None)
            self.changed.emit("")

        self.call(lambda traveller, _: delete_trip(traveller, trip_id), report)

    def tell_refusal(self, error: RefusalError) -> None:
        self.told.emit(error.message.render(self.lang), "danger")

    def _show(self, view: View) -> None:
        if view != self.view:
            self.view = view
            self.loaded.emit()

    def _load(self, wanted_id: str | None, traveller: Traveller, services: Services) -> View:
        lang, trips = self.lang, traveller.trips
        trip = (wanted_id and trips.get(wanted_id)) or trips.newest()
        titles = {each.id: trip_title(lang, each) + SEPARATOR + describe_dates(lang, each) for each in trips.headings()}
        if trip is None:
            return View(titles)
        # Planning the trip, or turning to it, is its conversation's to undo.
        steps = [one for one in Journal(traveller.documents).in_reach(None, trip.id) if one.view is False]
        visited, budget = traveller.memory.activity.visited(), trip.request.limits.budget
        trays = tuple(
            (key, tray_rows(lang, trip, city, services.catalog.local_places(city), visited))
            for key, city in {day.city.key: day.city for day in trip.days}.items()
        )
        currency = services.settings.home_currency or (
            budget.currency if budget.max else traveller.memory.home_currency
        )
        return View(
            titles, trip, trip_rows(lang, trip, self.unit), trays, trip_costs(lang, trip, currency),
            checklist_of(lang, trip), any(not one.undone for one in steps), any(one.undone for one in steps),
        )  # fmt: skip
