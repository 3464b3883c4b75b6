"""What can be done to a row, by its menu or its keys. Each action is a command, as a message in the chat would be."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QKeyCombination, QObject, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from travel_agent.commands.vocabulary import plan_edits as edits
from travel_agent.commands.vocabulary.records import PutStop, RemoveRecord, TidyDay
from travel_agent.common.days import format_day
from travel_agent.places.links import map_url
from travel_agent.places.place import Place
from travel_agent.replies.cards import make_trip_card
from travel_agent.trips.edits import spare_places
from travel_agent.trips.trip import Day, Trip

from ..pictures import Pictures
from ..place_details import PlaceDetails
from ..widgets import literal, open_link
from .booking_form import as_command, ask_booking
from .place_chooser import PlaceChooser
from .row_list import RowList
from .rows import Row
from .stop_form import StopForm
from .store import TripStore


class Action(NamedTuple):
    title: str
    run: Callable[[], object]
    key: str = ""
    group: str = ""  # Its submenu.


class RowActions(QObject):
    def __init__(self, store: TripStore, pictures: Pictures, days: RowList) -> None:
        super().__init__(days)
        self._store, self._pictures, self._days = store, pictures, days
        self.is_frozen = False  # While a proposal is previewed, whose rows are not the stored trip's.

    def serve(self, rows: RowList) -> None:
        rows.opened.connect(self.open)
        rows.menu_asked.connect(self.show_menu)
        rows.key_pressed.connect(self.press)
        rows.dropped.connect(self.put)

    def open(self, row: Row) -> None:
        if first := next(self._actions(row), None):
            first.run()

    def press(self, row: Row, keys: QKeyCombination) -> None:
        if action := next(
            (one for one in self._actions(row) if one.key and QKeySequence(one.key) == QKeySequence(keys)), None
        ):
            action.run()

    def show_menu(self, row: Row, at: QPoint) -> None:
        menu, groups = QMenu(self._days), dict[str, QMenu]()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for action in self._actions(row):
            if action.group and action.group not in groups:
                groups[action.group] = menu.addMenu(action.group)
            keys = QKeySequence(action.key).toString(QKeySequence.SequenceFormat.NativeText)
            groups.get(action.group, menu).addAction(literal(action.title) + (keys and f"\t{keys}"), action.run)
        if not menu.isEmpty():
            menu.popup(at)

    def put(self, row: Row, day: int, above: int) -> None:
        """`above` counts the stops over the gap, which may include the one that moves."""
        if (trip := self._store.trip) and row.place and not self.is_frozen:
            stays = row.stop is not None and row.day == day
            position = above - (stays and row.position < above)
            if not (stays and position == row.position):
                on = trip.days[row.day].date if row.stop else None
                self._store.apply(PutStop(place=row.place.id, date=trip.days[day].date, position=position, on=on))

    def _actions(self, row: Row) -> Iterator[Action]:
        trip, apply = self._store.trip, self._store.apply
        if trip is None or self.is_frozen:
            return
        day = trip.days[row.day]
        if row.place:
            yield from self._place_actions(trip, row, row.place)
        elif one := row.booking:
            yield Action(
                self.tr("Edit the booking…"),
                partial(ask_booking, self._store, self._days, as_command(self._store.lang, one)),
            )
            yield Action(self.tr("Remove"), partial(apply, RemoveRecord(id=one.id)), "Del")
        elif row.url:
            yield Action(self.tr("Directions"), partial(open_link, row.url))
        elif row.kind == "offer":
            yield Action(self.tr("Swap"), partial(apply, edits.ShelterDay(date=day.date)))
        elif row.kind in ("day", "add"):
            yield Action(self.tr("Add a stop…"), partial(self._choose, day, None), "A")
            yield Action(self.tr("Tidy this day"), partial(apply, TidyDay(date=day.date)), "T")
            yield Action(self.tr("Make it lighter"), partial(apply, edits.LightenDay(date=day.date)))
            yield Action(self.tr("Suggest one more"), partial(apply, edits.FillDay(date=day.date)))
            for title, part in (
                (self.tr("All day"), None),
                (self.tr("Morning"), "morning"),
                (self.tr("Afternoon"), "afternoon"),
                (self.tr("Evening"), "evening"),
            ):
                free = edits.KeepFree.model_validate({"date": day.date, "part": part})
                yield Action(title, partial(apply, free), group=self.tr("Keep free"))
            for other in (one for one in trip.days if one.city.key == day.city.key and one is not day):
                trade = edits.TradeDays(date=day.date, other_date=other.date)
                yield Action(
                    format_day(self._store.lang, other.date), partial(apply, trade), group=self.tr("Trade with")
                )

    def _place_actions(self, trip: Trip, row: Row, place: Place) -> Iterator[Action]:
        days = {index: day for index, day in enumerate(trip.days) if day.city.key == place.city}
        day, apply = trip.days[row.day] if row.stop else next(iter(days.values())), self._store.apply
        yield Action(self.tr("Details"), partial(self._show_details, trip, day, place, row), "Return")
        if (stop := row.stop) is None:
            for other in days.values():
                add = edits.AddStop(place=place.id, date=other.date)
                yield Action(
                    self.tr("Add to {day}").format(day=format_day(self._store.lang, other.date)), partial(apply, add)
                )
            return
        yield Action(self.tr("Time, length and note…"), partial(self._edit, row, day), "E")
        if not stop.locked:
            if row.position:
                yield Action(self.tr("Earlier"), partial(self.put, row, row.day, row.position - 1), "Alt+Up")
            if row.position < len(day.stops) - 1:
                yield Action(self.tr("Later"), partial(self.put, row, row.day, row.position + 2), "Alt+Down")
            for index, other in days.items():
                if index != row.day:
                    key, move = (
                        {-1: "Alt+Left", 1: "Alt+Right"}.get(index - row.day, ""),
                        partial(self.put, row, index, len(other.stops)),
                    )
                    yield Action(format_day(self._store.lang, other.date), move, key, self.tr("Move to"))
            yield Action(
                self.tr("Swap for a similar place"), partial(apply, edits.SwapStop(place=place.id, on=day.date)), "S"
            )
            yield Action(self.tr("Swap for…"), partial(self._choose, day, place), "Shift+S")
            yield Action(self.tr("Remove"), partial(apply, edits.RemoveStop(place=place.id, on=day.date)), "Del")
        yield Action(self.tr("It is sold out"), partial(apply, edits.MarkSoldOut(place=place.id, on=day.date)), "O")
        lock = edits.LockStop(place=place.id, locked=not stop.locked, on=day.date)
        yield Action(self.tr("Unlock") if stop.locked else self.tr("Lock its day and time"), partial(apply, lock), "L")
        yield Action(self.tr("Open in a map app"), partial(open_link, map_url(place, day.city)))

    def _show_details(self, trip: Trip, day: Day, place: Place, row: Row) -> None:
        card = make_trip_card(place, day.city, day.date if row.stop else None, trip.request.limits, self._store.lang)
        PlaceDetails(card, self._pictures, self._days).open()

    def _edit(self, row: Row, day: Day) -> None:
        if row.stop:
            area = self._days.visualRect(self._days.index_of(row))
            StopForm(self._store, day, row.stop, self._days.viewport()).show_over(area)

    def _choose(self, day: Day, replaced: Place | None) -> None:
        def use() -> None:
            place = dialog.place()
            name = place.name_en if place.source == "user" else place.id
            swap = replaced and edits.SwapStop(place=replaced.id, replacement=name, on=day.date)
            self._store.apply(swap or edits.AddStop(place=name, date=day.date), typed=name)

        title = self.tr("Swap for") if replaced else self.tr("Add a stop")
        offered = [row.place for row in dict(self._store.view.trays)[day.city.key] if row.place]
        places = (
            {place.id: place for place in (*offered, *spare_places(self._store.trip, day.city))}
            if self._store.trip
            else {}
        )
        dialog = PlaceChooser(title, self._store.lang, day.city, list(places.values()), self._days)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(use)
        dialog.open()
