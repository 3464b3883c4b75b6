"""One day of a trip: its timeline beside its route."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QBoxLayout, QFrame, QGridLayout, QHBoxLayout, QMenu, QVBoxLayout, QWidget

from travel_agent.commands.vocabulary import plan_edits as commands
from travel_agent.common.days import format_day
from travel_agent.common.texts import Lang, join_sentences
from travel_agent.places.links import map_url
from travel_agent.settings.values import TemperatureUnit
from travel_agent.trips import weather_edits, wording
from travel_agent.trips.exports import stop_details
from travel_agent.trips.routes import leg_url
from travel_agent.trips.trip import Block, Day, Stop, Trip
from travel_agent.trips.wording import SEPARATOR
from travel_agent.weather.wording import attribution, describe_conditions

from ..icons import IconLabel, icon, weather_icon
from ..theme import colors
from ..widgets import button, frame, icon_button, label, link_button, literal, open_link, set_tooltip
from .sketch import Marker, RouteSketch

_SIDE_WIDTH, _ROOMY_WIDTH = 210, 600
_BLOCK_ICONS = {"lunch": "food", "dinner": "food", "rest": "bed"}


class StopRow(QFrame):
    """Signals:
    edited: a command to carry out.
    choosing: the user wants to name this stop's replacement.
    stepped: -1 or 1, to move the focus to a neighbour.
    """

    edited = Signal(object)
    choosing = Signal()
    stepped = Signal(int)

    def __init__(self, lang: Lang, trip: Trip, day: Day, stop: Stop) -> None:
        super().__init__()
        self.stop, self._date = stop, day.date
        name, notes = stop.place.name(lang), SEPARATOR.join(wording.stop_notes(lang, trip, day, stop))
        self.setProperty("role", "card")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(SEPARATOR.join((wording.format_times(stop), name, notes)))
        set_tooltip(self, "\n".join(stop_details(lang, stop)))
        self.menu = self._build_menu(lang, trip, day)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._open_menu_at)

        lock_name = self.tr("Unlock") if stop.locked else self.tr("Lock its day and time")
        lock = icon_button("unlock", lock_name, self._toggle_lock)
        if stop.locked:
            lock.setIcon(icon("lock", "accent"))
        self._more = icon_button("more", self.tr("Change this stop"), self._open_menu)
        grid = QGridLayout(self)
        grid.setContentsMargins(9, 6, 4, 7)
        grid.setHorizontalSpacing(6)
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(1, 1)
        grid.addWidget(Marker(day.stops.index(stop) + 1), 0, 0)
        for row, text in enumerate((label(name, "strong"), label(notes, "caution" if stop.check_hours else "small"))):
            text.setFocusProxy(self)
            text.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
            grid.addWidget(text, row, 1, 1, 3 if row else 1)
        for column, control in enumerate((lock, self._more), 2):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The row has the keys for both.
            grid.addWidget(control, 0, column)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._open_menu()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(-1 if event.key() == Qt.Key.Key_Up else 1)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(colors().accent))
                painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 10, 10)

    def _build_menu(self, lang: Lang, trip: Trip, day: Day) -> QMenu:
        menu, place, free = QMenu(self), self.stop.place, not self.stop.locked

        def add(text: str, run: Callable[[], object], key: str = "", *, enabled: bool = True) -> None:
            action = QAction(text, self, enabled=enabled, shortcut=QKeySequence(key))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.setShortcutVisibleInContextMenu(True)
            action.triggered.connect(lambda: run())
            menu.addAction(action)
            self.addAction(action)

        def edit(change: Callable[..., commands.PlanEdit], **arguments: object) -> Callable[[], None]:
            return lambda: self.edited.emit(change(place=place.id, on=day.date, **arguments))

        add(self.tr("Swap for a similar place"), edit(commands.SwapStop), "S", enabled=free)
        add(self.tr("Swap for…"), self.choosing.emit, "Shift+S", enabled=free)
        add(self.tr("It is sold out"), edit(commands.MarkSoldOut), "O")
        self.moves = menu.addMenu(self.tr("Move to"))
        for other in trip.days:
            if other.city.key == day.city.key and other.date != day.date:
                self.moves.addAction(literal(format_day(lang, other.date)), edit(commands.MoveStop, date=other.date))
        self.moves.setEnabled(free and not self.moves.isEmpty())
        add(self.tr("Lock its day and time") if free else self.tr("Unlock"), self._toggle_lock, "L")
        add(self.tr("Remove"), edit(commands.RemoveStop), "Del", enabled=free)
        menu.addSeparator()
        add(self.tr("Show on the map"), partial(open_link, map_url(place, day.city)))
        if place.website:
            add(self.tr("Open its website"), partial(open_link, place.website))
        return menu

    def _toggle_lock(self) -> None:
        self.edited.emit(commands.LockStop(place=self.stop.place.id, locked=not self.stop.locked, on=self._date))

    def _open_menu(self) -> None:
        self._open_menu_at(self._more.geometry().bottomLeft())

    def _open_menu_at(self, position: QPoint) -> None:
        self.setFocus()
        self.menu.popup(self.mapToGlobal(position))


class DayView(QWidget):
    """Signals:
    edited: a command to carry out.
    choosing: the id of the stop to replace with a place that the user names, or an empty string to add one.
    """

    edited = Signal(object)
    choosing = Signal(str)

    def __init__(
        self,
        lang: Lang,
        trip: Trip,
        day: Day,
        unit: TemperatureUnit,
        offer: weather_edits.WeatherOffer | None,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._lang, self._trip, self._day = lang, trip, day
        self.rows: list[StopRow] = []
        self.add_button = button(self.tr("Add a stop"), partial(self.choosing.emit, ""), role="flat", icon="add")
        main = QVBoxLayout()
        main.setSpacing(8)
        main.addLayout(self._build_summary(unit))
        if offer:
            main.addWidget(self._build_offer(offer))
        main.addLayout(self._build_timeline())
        if not day.stops:
            main.addWidget(label(wording.day_notes(lang, day, trip.request)[0], "inset"))
        main.addWidget(self.add_button, alignment=Qt.AlignmentFlag.AlignLeft)
        main.addStretch()
        self._columns = QHBoxLayout(self)
        self._columns.setContentsMargins(14, 12, 14, 12)
        self._columns.setSpacing(14)
        self._columns.addLayout(main, 1)
        self._columns.addWidget(self._build_side())

    def arrange(self, width: int) -> None:
        """With little room the route goes below the timeline."""
        ways = QBoxLayout.Direction
        self._columns.setDirection(ways.LeftToRight if width >= _ROOMY_WIDTH else ways.TopToBottom)

    def focus_order(self) -> list[QWidget]:
        """Children are adopted in the order in which they are laid out."""
        return [child for child in self.findChildren(QWidget) if child.focusPolicy() & Qt.FocusPolicy.TabFocus]

    def _build_summary(self, unit: TemperatureUnit) -> QHBoxLayout:
        lang, day, line = self._lang, self._day, QHBoxLayout()
        weather = describe_conditions(lang, day.forecast, unit) if day.forecast else self.tr("Weather unknown")
        line.addWidget(IconLabel(weather_icon(day.forecast.condition if day.forecast else None), 26))
        text = QVBoxLayout()
        text.setSpacing(0)
        text.addWidget(label(wording.day_heading(lang, self._trip, day), "heading"))
        text.addWidget(label(weather + SEPARATOR + wording.describe_total(lang, self._trip, day), "muted"))
        line.addLayout(text, 1)
        return line

    def _build_offer(self, offer: weather_edits.WeatherOffer) -> QFrame:
        notice = frame("notice")
        line = QHBoxLayout(notice)
        line.addWidget(label(wording.describe_offer(self._lang, offer), "caution"), 1)
        line.addWidget(button(self.tr("Swap"), lambda: self.edited.emit(commands.ShelterDay(date=offer.day))))
        return notice

    def _build_timeline(self) -> QGridLayout:
        lang, day, grid = self._lang, self._day, QGridLayout()
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        for row, entry in enumerate(day.timeline()):
            if isinstance(entry, Stop):
                grid.addWidget(label(wording.format_times(entry), wrap=False), row, 0)
                grid.addWidget(self._build_row(entry), row, 1)
                continue
            line = QHBoxLayout()
            line.setContentsMargins(13, 0, 0, 0)
            if isinstance(entry, Block):
                grid.addWidget(label(wording.format_times(entry), "muted", wrap=False), row, 0)
                line.setContentsMargins(13, 4, 0, 4)
                line.addWidget(IconLabel(icon(_BLOCK_ICONS.get(entry.kind, "route"))))
                line.addSpacing(3)
                line.addWidget(label(wording.describe_block(lang, day, entry), "muted"), 1)
            else:
                url = leg_url(day, next(stop for stop in day.stops if stop.travel is entry))
                link = link_button(wording.describe_travel(lang, entry), url)
                in_china = day.city.country == "CN"
                set_tooltip(link, self.tr("Open in Amap") if in_china else self.tr("Open in Google Maps"))
                line.addWidget(IconLabel(icon("down")))
                line.addWidget(link)
                line.addStretch()
            grid.addLayout(line, row, 1)
        return grid

    def _build_row(self, stop: Stop) -> StopRow:
        row = StopRow(self._lang, self._trip, self._day, stop)
        row.edited.connect(self.edited)
        row.choosing.connect(partial(self.choosing.emit, stop.place.id))
        row.stepped.connect(partial(self._step, len(self.rows)))
        self.rows.append(row)
        return row

    def _step(self, position: int, step: int) -> None:
        if 0 <= position + step < len(self.rows):
            self.rows[position + step].setFocus()

    def _build_side(self) -> QWidget:
        lang, trip, day, side = self._lang, self._trip, self._day, QWidget()
        side.setFixedWidth(_SIDE_WIDTH)
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)

        def heading(text: str) -> None:
            column.addSpacing(8 if column.count() else 0)
            column.addWidget(label(text, "strong"))

        if any(stop.place.latitude is not None for stop in day.stops):
            sketch = RouteSketch(day)
            sketch.setAccessibleName(self.tr("Sketch of the day's route"))
            column.addWidget(sketch)
        if day.eateries:
            heading(self.tr("Eat nearby"))
        for area in day.eateries:
            link = link_button(area.name(lang), map_url(area, day.city))
            link.setText(literal(link.fontMetrics().elidedText(area.name(lang), Qt.TextElideMode.ElideRight, 200)))
            set_tooltip(link, (area.why_zh if lang == "zh" else area.why_en) or area.name(lang))
            column.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)
        heading(self.tr("The whole trip"))
        column.addWidget(label(wording.describe_total(lang, trip)))
        for line in wording.describe_left_out(lang, trip):
            column.addWidget(label(line, "caution"))
        column.addWidget(label(join_sentences(lang, wording.trip_notes(lang, trip)), "small"))
        if day.forecast and (credit := attribution(day.forecast)):
            link = link_button(self.tr("Weather by {source}").format(source=credit[0]), credit[1])
            column.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addStretch()
        return side
