"""Parts a request for a reminder into when it is for and what it says. A time inside the subject is part of it."""

from itertools import dropwhile, takewhile
from typing import Literal, NamedTuple

from travel_agent.language.scanner import Token
from travel_agent.places.cities import city_named
from travel_agent.places.place import City

_TIMES = "date clock repeats"
_ASKING = (
    "contact stop no self you aux request article want change cancel it these count habit everything ordinal with until"
)
_AMONG_TIMES = (
    "on",
    "at",
    "for",
    "in",
    "the",
    "this",
    "around",
    "by",
    "please",
    "在",
    "的",
    "一下",
    "me",
    "us",
    "我",
    "我们",
)
_OPENING = ("to", "that", "about", "of", ":")
_CLOSING = ("on", "at", "please", "的", "吧", "了")


class Parts(NamedTuple):
    when: list[Token]
    subject: list[Token]
    zone: City | Literal[True] | None  # True is "local time".


def split_reminder(tokens: list[Token], *, is_timed: bool = False) -> Parts:
    """`is_timed`: a time has been found already, as in "a week before"."""
    zone, tokens = _take_zone(tokens)
    verb = next((index for index, token in enumerate(tokens) if token.has("remind")), -1)
    lead, rest = tokens[: max(verb, 0)], tokens[verb + 1 :]
    opening = _leading_times(rest)
    when, rest = [token for token in (*lead, *opening) if token.has(_TIMES)], rest[len(opening) :]
    rest = rest[1:] if rest and rest[0].text in _OPENING else rest
    if not (is_timed or any(token.has("date") for token in when)) or any(token.has("repeats") for token in rest):
        closing = _closing_times(rest, has_clock=any(token.has("clock") for token in when))
        when, rest = [*when, *(token for token in closing if token.has(_TIMES))], rest[: len(rest) - len(closing)]
    if not (when or is_timed):  # "Remind me to ask tomorrow whether it is open"
        inside = list(dropwhile(lambda token: not token.has("date repeats"), rest))
        run = _leading_times(inside)
        when, rest = [token for token in run if token.has(_TIMES)], [token for token in rest if token not in run]
    subject = [*(token for token in lead if not (token.is_idle or token.has(_ASKING, _TIMES))), *rest]
    while subject and (subject[-1].has("cancel") or subject[-1].text in _CLOSING):
        subject.pop()
    return Parts(when, subject, zone)


def _leading_times(tokens: list[Token]) -> list[Token]:
    """One day and one hour at most: in 明天9点下午3点的票 the second is the ticket's."""
    run = list(takewhile(lambda token: token.has(_TIMES) or token.text in _AMONG_TIMES, tokens))
    hours = [index for index, token in enumerate(run) if "hour" in token.tags.get("clock", {})]
    run = run[: hours[1]] if hours[1:] else run
    while run and run[-1].text in ("the", "this"):
        run.pop()
    return run


def _closing_times(tokens: list[Token], *, has_clock: bool) -> list[Token]:
    """Not "pack for Friday", nor the hour of "tomorrow at 7 to call at 5"."""
    run = list(takewhile(lambda token: token.has(_TIMES) or token.text in ("on", "at", "please", "the"), tokens[::-1]))[
        ::-1
    ]
    before = tokens[: len(tokens) - len(run)][-1:]
    is_of_subject = any(token.text in ("for", "about", "before", "until", "by") for token in before)
    has_second_hour = has_clock and any(token.has("clock") for token in run)
    return [] if is_of_subject or has_second_hour else run


def _take_zone(tokens: list[Token]) -> tuple[City | Literal[True] | None, list[Token]]:
    for index, token in enumerate(tokens):
        follows_time = any(other.has(_TIMES) for other in tokens[max(0, index - 1) : index + 3])
        names_clock = any(other.has("zone") for other in tokens[index + 1 : index + 2])
        if follows_time and (token.has("clock_of") or (token.has("city") and names_clock)):
            name = token.tags.get("clock_of")
            zone = City(name_en="UTC", timezone="UTC") if name == "UTC" else city_named(name) if name else token["city"]
            return True if name == "local" else zone, tokens[:index] + tokens[index + 1 + names_clock :]
    return None, tokens
