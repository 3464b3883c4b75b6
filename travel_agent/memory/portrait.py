"""The profile as a few sentences to the user."""

from travel_agent.common.preferences import describe_value
from travel_agent.common.texts import Lang, join_sentences, join_words, say
from travel_agent.language.notes import meaning_of
from travel_agent.memory.changes import describe_entry_value
from travel_agent.memory.profile import Profile

_KEYS = (
    "home_city", "attraction_types", "avoided_types", "activity_level", "transport_mode", "preferred_time", "budget",
    "group_size", "special_requirements",
)  # fmt: skip
_MOST_ITEMS = 5


def portray(profile: Profile, lang: Lang, *, visited: int = 0) -> str:
    def listed(words: list[str]) -> str:
        return join_words(lang, [*words[:_MOST_ITEMS], *["…"] * (len(words) > _MOST_ITEMS)])

    parts = {key: [describe_entry_value(lang, entry) for entry in profile.find(key)] for key in _KEYS}
    parts = {
        key: [one if key == "home_city" else one[:1].lower() + one[1:] for one in words] for key, words in parts.items()
    }
    for entry in profile.find("notes"):
        name = "notes" if meaning_of(entry.value).can_be_applied else "unapplied"
        parts.setdefault(name, []).append(f"“{describe_value(lang, 'notes', entry.value)[:80]}”")
    parts |= {"people": list(profile.people()), "visited": [str(visited)] * bool(visited)}
    return join_sentences(
        lang, (say(lang, f"portrait.{key}", value=listed(words)) for key, words in parts.items() if words)
    )
