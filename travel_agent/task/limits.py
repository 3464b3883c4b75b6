"""What holds for this outing: the profile, this trip's wishes, and the needs of those who come along."""

from datetime import date, timedelta
from typing import Any

from travel_agent.common.preferences import EFFORTS, FINER_KINDS, Preferences
from travel_agent.common.roles import CHILD_UNDER, CHILDREN, SENIOR_FROM, SENIORS
from travel_agent.memory.profile import AGE, Edit, Profile
from travel_agent.places.calendars import holidays_of, is_weekend
from travel_agent.task.state import Party


def effective_preferences(
    profile: Profile, party: Party, kinds: list[str], home_currency: str, *, public: bool = False
) -> Preferences:
    """With `public`, only what may be sent to a service. `kinds` are those that the request names."""
    merged = with_wishes(profile, party.wishes)
    merged = merged.without_private() if public else merged
    own = merged.preferences(home_currency=home_currency)
    others = [merged.preferences(label) for label in party.members if label in merged.people()]
    children, seniors = count_dependants(merged, party)

    def pooled(key: str, *first: str) -> tuple[str, ...]:
        items = (*first, *(item for preferences in (own, *others) for item in getattr(preferences, key)))
        return tuple(item for item in dict.fromkeys(items) if not {(key, item), (key, "")} & set(party.waived))

    # A kind asked for by name outweighs a stored dislike of it.
    avoided = tuple(kind for kind in pooled("avoided_types") if kind not in kinds)
    implied = ["child_friendly"] * bool(children) + ["senior_friendly"] * bool(seniors)
    paces = [preferences.activity_level for preferences in (own, *others) if preferences.activity_level]
    changes: dict[str, Any] = {
        "attraction_types": tuple(
            kind for kind in pooled("attraction_types", *kinds) if kind not in (*avoided, *FINER_KINDS)
        ),
        "avoided_types": avoided,
        "special_requirements": pooled("special_requirements", *implied),
        "notes": pooled("notes"),
        "activity_level": min(paces, key=EFFORTS.index, default=None),
    }
    return own.replace(**changes)


def count_dependants(merged: Profile, party: Party) -> tuple[int, int]:
    """Children and seniors in the party, by age where it is known and else by role."""
    people, children, seniors = merged.people(), 0, 0
    for label in party.members:
        ages = [entry.value for entry in merged.find(AGE, label)]
        role = people[label].role if label in people else None
        children += ages[0] < CHILD_UNDER if ages else role in CHILDREN
        seniors += ages[0] >= SENIOR_FROM if ages else role in SENIORS
    return max(children, party.children or 0), max(seniors, party.seniors or 0)


def default_day(preferred_time: str | None, today: date, country: str) -> date:
    """The day meant when none is named. `country` is whose holidays the user has."""
    days = (today + timedelta(days=offset) for offset in range(370))
    if preferred_time == "holiday":
        return next((day for day in days if day in holidays_of(country, day.year)), today)
    if preferred_time:
        return next(day for day in days if is_weekend(country, day) == (preferred_time == "weekend"))
    return today


def with_wishes(profile: Profile, wishes: Profile) -> Profile:
    if not wishes.entries:
        return profile
    edits = [Edit(**entry.model_dump(exclude={"origin", "at"})) for entry in wishes.entries]
    return profile.apply(edits, origin="stated", at=wishes.entries[0].at)[0]
