"""An act with its arguments by role, as the plan's rules and the learned reader both find it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta

from travel_agent.places.place import City, Place
from travel_agent.readers.context import Context
from travel_agent.readers.entities.mark import Mark
from travel_agent.readers.entities.marking import Word
from travel_agent.trips.trip import Trip

_AFTERNOON = ("afternoon", "after_lunch", "evening")


@dataclass(frozen=True)
class Frame:
    act: str
    text: str  # The whole message.
    words: Sequence[Word]  # This act's part of it.
    roles: dict[Word, str] = field(default_factory=dict)
    earlier: Sequence[Word] = ()  # The words before that part.

    @property
    def said(self) -> str:
        return self.text[self.words[0].start : self.words[-1].end]

    def marks(self, role: str | None, kinds: str) -> list[Mark]:
        """With no role, all of those kinds."""
        marked = (word for word in self.words if word.mark and word.mark.kind in kinds.split())
        return [word.mark for word in marked if word.mark and role in (None, self.roles.get(word))]

    def typed(self, role: str) -> str:
        words = [word for word in self.words if self.roles.get(word) == role]
        return self.text[words[0].start : words[-1].end] if words else ""

    def has(self, tag: str) -> bool:
        return any(tag in word.tags for word in self.words)


class Arguments:
    """Reads a frame's marks as the values that commands take."""

    def __init__(self, frame: Frame, trip: Trip, context: Context) -> None:
        self.frame, self.trip, self.context = frame, trip, context
        self.dates = context.plan_days
        self.is_assumed = False  # Something that the message left open was filled in, so the user must see it first.

    def places(self, role: str | None, kinds: str = "stop") -> list[Place]:
        """None at all if one of them names nothing. Of several that fit a short name, a named day's comes first."""
        named = [day for mark in self.frame.marks(None, "day") for day in mark.dates]
        found = []
        for mark in self.frame.marks(role, kinds):
            fitting = [place for place in mark.places if self.day_of(place) in named] or mark.places
            if not fitting:
                return []
            self.is_assumed |= len(fitting) > 1
            found.append(fitting[0])
        return list({place.id: place for place in found}.values())

    def subjects(self, kinds: str = "stop") -> list[Place]:
        """What the act is about. "It" is the place last named, in this message or before."""
        if self.frame.marks(None, "stop gone new"):
            return self.places("what", kinds)
        named = [word.mark.places[0] for word in self.frame.earlier if word.mark and word.mark.places]
        place = named[-1] if named else self.context.focus
        self.is_assumed |= not named and (self.frame.typed("what") != "" and not self.frame.has("it"))
        return [place] if place and ("new" in kinds or self.day_of(place)) else []

    def day_of(self, place: Place) -> date | None:
        return next((day.date for day, stop in self.trip.stops() if stop.place.id == place.id), None)

    def visit_of(self, place: Place) -> date | None:
        """Which visit is meant, of a place that has several."""
        days = [day.date for day, stop in self.trip.stops() if stop.place.id == place.id]
        named = (day for mark in self.frame.marks(None, "day stop") for day in mark.dates if day in days)
        return next(named, None) if days[1:] else None

    def days(self, role: str = "day") -> list[date]:
        found = []
        for mark in self.frame.marks(role, "day number stop"):
            if mark.kind == "number":
                is_date = [day for day in self.dates if day.day == mark.count and mark.count > len(self.dates)]
                found += is_date or [self.dates[0] + timedelta(days=mark.count - 1)]
            elif mark.kind == "stop":
                found += filter(None, map(self.day_of, mark.places[:1]))
            else:
                found += mark.dates[:1] if mark.form == "range" else mark.dates
        return list(dict.fromkeys(found))

    def days_spoken_of(self) -> list[date]:
        """The act's own days, or else the one that the message has named by then."""
        marks = [word.mark for word in (*self.frame.earlier, *self.frame.words) if word.mark]
        dates = [mark.dates[0] for mark in marks if mark.kind == "day" and mark.dates]
        return self.days() or dates[-1:]

    def clocks(self, role: str, *, morning_from: int) -> list[time]:
        """A bare hour before `morning_from` is after noon, unless the message says which it is."""
        parts = self.frame.marks(None, "part")
        found = []
        for mark in self.frame.marks(role, "time number"):
            if (clock := mark.clock) is None:
                continue
            near = [part.unit for part in parts if min(abs(part.start - mark.end), abs(mark.start - part.end)) < 9]
            is_late = near[0] in _AFTERNOON if near and near[0] != "midday" else clock.hour < morning_from
            is_open = mark.form in ("bare", "or_a_little") and clock.hour < 12
            found.append(clock.replace(hour=clock.hour + 12) if is_open and is_late else clock)
        return found

    def parts(self, role: str = "time") -> list[str]:
        return [mark.unit for mark in self.frame.marks(role, "part")]

    def counts(self, role: str) -> list[int]:
        return [int(mark.count) for mark in self.frame.marks(role, "span number")]

    def cities(self, role: str | None, kinds: str = "city") -> list[City]:
        return list(dict.fromkeys(mark.city for mark in self.frame.marks(role, kinds) if mark.city))
