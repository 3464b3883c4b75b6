"""A booking in a form: a new one, a stored one, or one that was read and may need correcting."""

from collections.abc import Callable, Sequence
from datetime import datetime, time
from functools import partial

from PySide6.QtCore import QCoreApplication, Signal
from PySide6.QtWidgets import QCheckBox, QDateEdit, QLineEdit, QTimeEdit, QWidget

from travel_agent.commands.vocabulary.records import AddBooking
from travel_agent.common.texts import Lang, RefusalError, say
from travel_agent.trips.records import JOURNEYS, Reservation, Terminal

from ..dialogs.settings_fields import choice_box
from .form import Form, amount_box, clock_box, currency_box, day_box
from .store import TripStore

_KINDS = ("flight", "train", "stay", "ticket", "other")


class BookingForm(Form):
    """Signals:
    filled: the `AddBooking`.
    """

    filled = Signal(object)

    def __init__(self, booking: AddBooking, lang: Lang, usual_day: datetime, currency: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Booking"))
        self._booking = booking
        self.kind = choice_box({kind: say(lang, f"bookings.{kind}") for kind in _KINDS}, booking.kind)
        self.name = QLineEdit(booking.name, maxLength=120, placeholderText=self.tr("Number, hotel or sight"))
        self.origin = QLineEdit(booking.origin, maxLength=200, placeholderText=self.tr("Airport code or station"))
        self.destination = QLineEdit(booking.destination, maxLength=300)
        self.reference = QLineEdit(booking.reference, maxLength=60)
        self.price = amount_box(booking.price, self.tr("Unknown"))
        self.currency = currency_box((booking.currency or currency).upper())
        self.add(self.tr("Kind"), self.kind)
        self.add(self.tr("Name"), self.name)
        self.add(self.tr("From"), self.origin)
        self.add(self.tr("To, or address"), self.destination)
        near = booking.start or booking.end or usual_day
        self.start = self._add_moment(self.tr("Starts (local time)"), booking.start, near, is_known=booking.end is None)
        self.end = self._add_moment(self.tr("Ends (local time)"), booking.end, near, is_known=False)
        self.add(self.tr("Reference"), self.reference)
        self.add(self.tr("Price"), self.price, self.currency)
        self.kind.currentIndexChanged.connect(lambda: self.origin.setEnabled(self.kind.currentData() in JOURNEYS))
        self.origin.setEnabled(booking.kind in JOURNEYS)
        if booking.kind in JOURNEYS and booking.start and not booking.end:
            self.complain(self.tr("When does it arrive? The day is planned from then."))

    def save(self) -> None:
        old, has_moved = self._booking, self.destination.text() != self._booking.destination
        self.filled.emit(
            old.replace(
                kind=self.kind.currentData(),
                name=self.name.text().strip(),
                origin=self.origin.text().strip(),
                destination=self.destination.text().strip(),
                start=_read_moment(*self.start, old.start),
                end=_read_moment(*self.end, old.end),
                reference=self.reference.text().strip(),
                price=self.price.value() or (0 if old.price == 0 else None),
                currency=self.currency.currentText(),
                latitude=None if has_moved else old.latitude,
                longitude=None if has_moved else old.longitude,
            )
        )

    def _add_moment(
        self, title: str, moment: datetime | None, near: datetime, *, is_known: bool
    ) -> tuple[QDateEdit, QTimeEdit, QCheckBox]:
        shown = moment or near
        day = day_box(shown)
        clock, unknown = (
            clock_box(shown.hour, shown.minute),
            QCheckBox(self.tr("Unknown")),
        )
        unknown.setChecked(not (moment or is_known))
        for control in (day, clock):
            control.dateTimeChanged.connect(lambda: unknown.setChecked(False))
        self.add(title, day, clock, unknown)
        return day, clock, unknown


def ask_booking(store: TripStore, parent: QWidget, *bookings: AddBooking) -> None:
    """One form after another, each saved to the trip in view."""
    trip = store.trip
    if trip is None or not bookings:
        return
    noon, currency = datetime.combine(trip.days[0].date, time(12)), trip.days[0].city.currency or "USD"
    form, doubted = BookingForm(bookings[0], store.lang, noon, currency, parent), list[AddBooking]()

    def refuse(booking: AddBooking, error: RefusalError) -> None:
        doubts = error.message.values.get("doubts")
        doubted[:] = [booking] if doubts else []
        again = QCoreApplication.translate("BookingForm", "Save again to keep it as it is.")
        form.complain(f"{doubts}\n{again}" if doubts else error.message.render(store.lang))

    def save(booking: AddBooking) -> None:
        store.apply(booking, despite_doubts=booking in doubted, done=form.finish, refused=partial(refuse, booking))

    form.filled.connect(save)
    form.finished.connect(lambda: ask_booking(store, parent, *bookings[1:]))
    form.open()


def correct_bookings(
    bookings: Sequence[AddBooking],
    lang: Lang,
    now: datetime,
    parent: QWidget,
    done: Callable[[list[AddBooking]], object],
) -> None:
    """`done` gets them all once the last form is saved. Cancelling one drops the corrections."""
    form = BookingForm(bookings[0], lang, now, "CNY" if lang == "zh" else "USD", parent)

    def go_on(first: AddBooking) -> None:
        form.accept()
        if bookings[1:]:
            correct_bookings(bookings[1:], lang, now, parent, lambda rest: done([first, *rest]))
        else:
            done([first])

    form.filled.connect(go_on)
    form.open()


def as_command(lang: Lang, one: Reservation) -> AddBooking:
    def name(end: Terminal | None) -> str:
        return (end.code or end.name(lang)) if end else ""

    place = one.destination if one.kind not in JOURNEYS else None
    return AddBooking(
        **one.model_dump(include={"kind", "name", "reference", "price", "currency"}),
        start=one.start and one.start.replace(tzinfo=None),
        end=one.end and one.end.replace(tzinfo=None),
        origin=name(one.origin),
        destination=name(one.destination),
        latitude=place.latitude if place else None,
        longitude=place.longitude if place else None,
        replaces=one.id,
    )


def _read_moment(day: QDateEdit, clock: QTimeEdit, unknown: QCheckBox, was: datetime | None) -> datetime | None:
    """One that was left alone keeps its zone."""
    typed = datetime.fromisoformat(f"{day.date().toString('yyyy-MM-dd')}T{clock.time().toString('HH:mm')}")
    is_same = was is not None and was.replace(tzinfo=None, second=0) == typed
    return None if unknown.isChecked() else was if is_same else typed
