"""Names into the trip's stops and the sources' places, or else a question."""

from datetime import date

from travel_agent.commands.holdings import Occasion
from travel_agent.common.folding import fold_name
from travel_agent.common.texts import RefusalError
from travel_agent.places.place import Place
from travel_agent.readers.context import Context
from travel_agent.readers.entities.marking import mark_words
from travel_agent.trips.edits import named_place, spare_places
from travel_agent.trips.trip import Trip


class UnclearError(Exception):
    """A name fits several places."""

    def __init__(self, name: str, choices: tuple[Place, ...]) -> None:
        super().__init__(name)
        self.name, self.choices = name, choices


class Names:
    """Resolves against one trip, and keeps what it has resolved."""

    def __init__(self, trip: Trip, occasion: Occasion) -> None:
        self._trip, self._occasion = trip, occasion
        self._stops = [stop.place for _, stop in trip.stops()]
        self.today = occasion.now.date()
        self.found: list[Place] = []

    def stop(self, name: str) -> str:
        """Its id."""
        place = self._by_id(name) or self._by_name(name, whole=False)
        if place is None or not self.is_planned(place):
            raise RefusalError("commands.not_in_plan", name=place.name(self._occasion.lang) if place else name)
        self.found.append(place)
        return place.id

    def place(self, name: str, day: date | None) -> Place:
        """A name that no source lists is still a stop, flagged as unchecked, if the user or an idea gave it."""
        place = self._by_id(name) or self._by_name(name, whole=True)
        if place is None:
            if not any(fold_name(name) in fold_name(text) for text in self._occasion.said):
                raise RefusalError("commands.no_such_place", name=name)
            days = self._trip.days
            place = named_place(name, next((one.city for one in days if one.date == day), days[0].city))
        self.found.append(place)
        return place

    def is_planned(self, place: Place) -> bool:
        return any(stop.id == place.id for stop in self._stops)

    def _by_id(self, name: str) -> Place | None:
        spare = (place for leg in self._trip.request.legs for place in spare_places(self._trip, leg.city))
        for places in (self._stops, self._occasion.known, spare):
            if found := next((place for place in places if place.id == name), None):
                return found
        return None

    def _by_name(self, name: str, *, whole: bool) -> Place | None:
        """With `whole`, every word must belong to it: a cafe in Ueno is not Ueno Zoo."""
        context = Context(self._occasion.now, trip=self._trip, offer=tuple(self._stops), seen=self._occasion.known)
        words = [word for word in mark_words(f"the {name}" if name.isascii() else name, context) if word.text != "the"]
        marks = [word.mark for word in words if word.mark and word.mark.places]
        has_more = any(word.text.isalnum() and not word.mark for word in words)
        if not marks or (whole and has_more and marks[0].form):
            return None
        if marks[0].places[1:]:
            raise UnclearError(name, marks[0].places)
        return marks[0].places[0]
