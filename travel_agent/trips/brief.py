"""What has been said of a trip that is not planned yet."""

import datetime as dt

from travel_agent.common.record import Record
from travel_agent.places.hours import DayPart
from travel_agent.places.place import City, Place

When = dt.date | int | None  # A date, or a day's number from 1, where -1 is the last day.


class Brief(Record):
    legs: tuple[tuple[City, int | None], ...] = ()
    wanted: tuple[Place, ...] = ()
    unlisted: tuple[str, ...] = ()  # Places that only the user vouches for.
    tickets: tuple[tuple[Place, When, dt.time], ...] = ()
    free: tuple[tuple[When, DayPart | None], ...] = ()
    arrival: dt.time | None = None
    departure: dt.time | None = None
    stay: str | None = None
    midday_rest: bool = False
    day_start: dt.time | None = None

    def with_more(self, more: "Brief") -> "Brief":
        """Lists grow, and of anything else the newer word stands."""
        said = {name: value for name, value in more if value}
        grown = {
            name: (*getattr(self, name), *said.get(name, ())) for name in ("wanted", "unlisted", "tickets", "free")
        }
        # To name the first city again does not drop the others.
        if len(more.legs) == 1 and self.legs[:1] and self.legs[0][0].key == more.legs[0][0].key:
            del said["legs"]
        return self.replace(**said | grown)
