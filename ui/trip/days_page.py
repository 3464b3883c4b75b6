"""The whole trip as one list, beside its map and its tray. Selection follows between them."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from travel_agent.pictures.photos import Subject
from travel_agent.replies.events import Card
from travel_agent.trips.trip import Trip

from ..pictures import Pictures
from ..place_details import PlaceDetails
from ..widgets import label
from .map_marks import Mark, marks_of, project
from .map_view import MapView
from .row_actions import RowActions
from .row_list import RowList
from .rows import Row, light_changes, trip_rows
from .store import TripStore

_ROOMY_WIDTH = 640


class DaysPage(QSplitter):
    def __init__(self, store: TripStore, pictures: Pictures) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._store, self._pictures = store, pictures
        self._trip: Trip | None = None  # As shown, which may be a preview.
        self._stored_rows: Sequence[Row] = ()
        self._cards: Sequence[Card] = ()
        self._day = 0
        self.days, self.tray = RowList(self.tr("Days"), pictures), RowList(self.tr("More places"), pictures)
        self.tray.target = self.days
        self.map = MapView(store.lang, pictures)
        self._actions = RowActions(store, pictures, self.days)
        self._tray_holder = QWidget()
        column = QVBoxLayout(self._tray_holder)
        column.setContentsMargins(0, 6, 0, 0)
        column.setSpacing(2)
        hint = label(self.tr("More places: drag one onto a day"), "small")
        hint.setIndent(14)
        column.addWidget(hint)
        column.addWidget(self.tray)
        self._side = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._side.addWidget(self.map)
        self._side.addWidget(self._tray_holder)
        self.addWidget(self.days)
        self.addWidget(self._side)
        self._is_roomy: bool | None = None
        for rows in (self.days, self.tray):
            self._actions.serve(rows)
            rows.chosen.connect(self._follow)
        self.map.picked.connect(self._pick)
        store.loaded.connect(self._show_stored)

    def preview(self, trip: Trip | None) -> None:
        """None goes back to the trip as it is stored."""
        self._actions.is_frozen, store = trip is not None, self._store
        if trip is None:
            self._show(store.trip, list(store.view.rows))
        else:
            earlier = store.view.rows if store.trip and store.trip.id == trip.id else ()
            self._show(trip, light_changes(trip_rows(store.lang, trip, store.unit), earlier, with_gone=True))

    def show_cards(self, cards: Sequence[Card]) -> None:
        self._cards = cards
        self._mark()
        if points := [mark.at for mark in self.map.marks if mark.kind == "card"]:
            self.map.in_china = all(card.currency == "CNY" for card in cards)
            self.map.fit(points)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """With little room the map and the tray go below the list."""
        super().resizeEvent(event)
        if (roomy := self.width() >= _ROOMY_WIDTH) != self._is_roomy:
            self._is_roomy = roomy
            self.setOrientation(Qt.Orientation.Horizontal if roomy else Qt.Orientation.Vertical)
            self._side.setOrientation(Qt.Orientation.Vertical if roomy else Qt.Orientation.Horizontal)
            self.setSizes([5000, 5000] if roomy else [6500, 3500])
            self._side.setSizes([6800, 3200] if roomy else [5500, 4500])

    def _show_stored(self) -> None:
        view, earlier, self._stored_rows = self._store.view, self._stored_rows, self._store.view.rows
        is_same = view.trip and self._trip and view.trip.id == self._trip.id
        if not self._actions.is_frozen and not (is_same and earlier == view.rows and self._trip == view.trip):
            self._show(view.trip, light_changes(view.rows, earlier, with_gone=False) if is_same else list(view.rows))
        self._show_tray()

    def _show(self, trip: Trip | None, rows: list[Row]) -> None:
        old, self._trip = self._trip, trip
        is_same = trip is not None and old is not None and (trip.id, trip.request.legs) == (old.id, old.request.legs)
        if not is_same:
            self._day, self.map.day, self.map.selected = 0, -1, None
            self.days.show_rows([])
        self.days.show_rows(rows)
        for part in (self.days, self._tray_holder):
            part.setVisible(trip is not None)
        self._show_tray()
        self._pictures.expect([Subject.of(row.place) for row in rows if row.place])
        if not is_same:
            self._fit()
        lit = [self.days.index_of(row) for row in rows if row.is_lit]
        if lit and not any(self.days.viewport().rect().intersects(self.days.visualRect(index)) for index in lit):
            self.days.scrollTo(lit[0], RowList.ScrollHint.PositionAtCenter)

    def _show_tray(self) -> None:
        city = self._trip.days[self._day].city.key if self._trip else ""
        if (rows := dict(self._store.view.trays).get(city, [])) != self.tray.rows:
            self.tray.show_rows(rows)
        self._mark()

    def _mark(self) -> None:
        self.map.marks = marks_of(self._store.lang, self._trip, [*self.days.rows, *self.tray.rows], self._cards)
        self.map.update()

    def _fit(self) -> None:
        """To the day that is chosen, or at first to all the days in the first city."""
        if self._trip:
            days, city = self._trip.days, self._trip.days[self._day].city
            stops = (mark for mark in self.map.marks if mark.kind == "stop" and days[mark.day].city.key == city.key)
            points = [mark.at for mark in stops if self.map.day in (-1, mark.day)]
            centre = [] if city.latitude is None or city.longitude is None else [project(city.latitude, city.longitude)]
            self.map.in_china = city.country == "CN"
            self.map.fit(points or centre)

    def _follow(self, row: Row) -> None:
        if row.kind != "spare" and row.day != self.map.day:
            self._day = self.map.day = row.day
            self._show_tray()
            self._fit()
        self.map.select(
            next(
                (mark for mark in self.map.marks if isinstance(mark.subject, Row) and mark.subject.key == row.key), None
            )
        )

    def _pick(self, mark: Mark, at: QPoint) -> None:
        if isinstance(mark.subject, Card):
            PlaceDetails(mark.subject, self._pictures, self).open()
        elif mark.subject and mark.kind == "stop":
            self._day = self.map.day = mark.day  # So that the map stays where it is.
            self.days.select(mark.subject)
            self._show_tray()
        elif mark.subject:
            self.tray.select(mark.subject)
            self._actions.show_menu(mark.subject, at)
