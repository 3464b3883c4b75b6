"""What a trip holds beside its days: bookings, the user's own costs, and their changes to the checklist."""

import datetime as dt
from typing import Literal

from pydantic import Field

from travel_agent.common.record import Record
from travel_agent.places.place import City, Located

Kind = Literal["flight", "train", "stay", "ticket", "other"]
JOURNEYS = ("flight", "train")
_NEAR_KM = 70


class Terminal(Located):
    """An airport, a station, a hotel or a venue."""

    code: str = ""
    city: City | None = None
    timezone: str | None = None
    minutes: int | None = None  # The usual ride to the centre.
    place_id: str | None = None

    def is_in(self, city: City) -> bool:
        km = self.distance_km(city)
        return (self.city is not None and self.city.key == city.key) or (km is not None and km <= _NEAR_KM)


class Reservation(Record):
    """Times carry their place's offset where that is known. A stay or a ticket is at its `destination`."""

    id: str
    kind: Kind
    name: str = ""
    origin: Terminal | None = None
    destination: Terminal | None = None
    start: dt.datetime | None = None
    end: dt.datetime | None = None
    reference: str = ""
    price: float | None = Field(default=None, ge=0)
    currency: str | None = None

    @property
    def day(self) -> dt.date:
        moment = self.start or self.end
        assert moment is not None
        return moment.date()

    @property
    def last_day(self) -> dt.date:
        return self.end.date() if self.end else self.day

    @property
    def is_international(self) -> bool | None:
        countries = [end.city.country if end and end.city else None for end in (self.origin, self.destination)]
        return None if None in countries else countries[0] != countries[1]


class Expense(Record):
    id: str
    label: str
    amount: float = Field(ge=0)
    currency: str
    day: dt.date | None = None


class ChecklistEdit(Record):
    """Of an item that the trip gives, by its key, or of the user's own."""

    key: str
    text: str = ""
    done: bool = False
    removed: bool = False
