"""A confirmation's text as bookings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from pydantic import ValidationError

from travel_agent.commands.vocabulary.records import AddBooking
from travel_agent.common.folding import fold_text
from travel_agent.language.scanner import Token
from travel_agent.readers.context import Context
from travel_agent.readers.entities.names import scan_with_names
from travel_agent.readers.pasted.clues import Clue, cue, find_clues, find_price, find_reference, with_plain_dates
from travel_agent.readers.pasted.journey_ends import find_ends
from travel_agent.trips.records import Kind

_KINDS: tuple[Kind, ...] = ("flight", "train", "stay", "ticket")
_LABELLED = re.compile(r"^[^\n:：]{2,30}[:：]", re.MULTILINE)
_MOST_LEGS = 6


def is_confirmation(text: str) -> bool:
    """Pasted from a seller, or typed with a number that only a booking has."""
    folded, kind = fold_text(text), kind_of(text)
    if kind is None or text.rstrip().endswith(("?", "？")):
        return False
    signs = [
        bool(cue("confirmed").search(folded)),
        bool(find_reference(text)),
        len(_LABELLED.findall(text)) >= 2,
        text.count("\n") >= 2,
        text.lstrip().startswith("【"),
        kind == "stay" and bool(cue("start").search(folded) and cue("end").search(folded)),
    ]
    has_time = bool(re.search(r"\d[:：]\d\d|\d ?[ap]m|[\d一二两三四五六七八九十]点", folded))
    return bool(re.search(r"\d", text)) and (sum(signs) >= 2 or (has_time and bool(_numbers(text, kind))))


def kind_of(text: str) -> Kind | None:
    folded = fold_text(text)
    scores = {kind: len(cue(kind).findall(folded)) for kind in _KINDS}
    scores["ticket"] = min(scores["ticket"], 1)  # Every journey has one too.
    scores["flight"] += 2 * bool(
        _numbers(text, "flight") and len(re.findall(r"\b[A-Z]{3}\b", text)) >= 2 and not scores["train"]
    )
    scores["train"] += 2 * bool(re.search(r"\d次", text))
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def read_confirmation(text: str, context: Context, kind: Kind | None = None) -> list[AddBooking]:
    text = with_plain_dates(text, context)
    kind, tokens = kind or kind_of(text) or "other", scan_with_names(text, context, anywhere=True)
    clues = [clue for clue in find_clues(text, tokens, context) if clue.label != "aside"]
    price, currency = find_price(text, tokens)
    if (
        currency == "CNY"
        and "¥" in text
        and text.replace("¥", "").isascii()
        and context.city
        and context.city.currency == "JPY"
    ):
        currency = "JPY"
    if kind in ("flight", "train"):
        found = list(_journeys(text, kind, tokens, clues, context))
    else:
        found = [_stay(text, tokens, clues) if kind == "stay" else _ticket(text, tokens, clues)]
    bookings: list[AddBooking] = []
    for values in (one for one in found if one.get("start") or one.get("end")):
        paid = {} if bookings else {"price": price, "currency": currency}  # One price covers every leg.
        try:
            bookings.append(
                AddBooking.model_validate({"kind": kind, "reference": find_reference(text), **paid, **values})
            )
        except ValidationError:
            continue
    return bookings


def _numbers(text: str, kind: Kind) -> list[tuple[int, str]]:
    """Each flight's or train's, where it first stands."""
    found, reference = dict[str, tuple[int, str]](), find_reference(text)
    for match in cue(f"{kind}_number").finditer(fold_text(text)) if kind in ("flight", "train") else ():
        written = " ".join(text[match.start("code") : match.end("code")].split())
        before = fold_text(text[max(0, match.start() - 12) : match.start()])
        is_other = re.search(r"(?:seat|gate|terminal|座位|登机口|检票口|airbus|boeing|空客)\W*$", before) or (
            re.fullmatch(r"[TA]\d.*|[AP]M.*", written) and kind == "flight"
        )
        if written != reference and not is_other and (kind == "train" or written.isupper()):
            found.setdefault(written.replace(" ", ""), (match.start("code"), written))
    return list(found.values())[:_MOST_LEGS]


def _journeys(
    text: str, kind: Kind, tokens: list[Token], clues: list[Clue], context: Context
) -> Iterator[dict[str, object]]:
    numbers, clocks = _numbers(text, kind), [clue for clue in clues if clue.clock]
    legs = max(1, min(len(numbers), len(clocks) // 2) if len(clocks) != len(numbers) else len(numbers))
    size = max(1, len(clocks) // legs) if legs > 1 else len(clocks)
    cuts = [0]
    for index in range(1, legs):  # A leg begins on the line after the last time of the one before.
        last, first = clocks[index * size - 1].start, min(numbers[index][0], clocks[index * size].start)
        blank, line_end = text.rfind("\n\n", last, first), text.find("\n", last, first)
        cuts.append(
            blank if blank >= 0 else line_end if line_end >= 0 else max(last + 5, text.rfind("；", last, first))
        )
    for index, (begin, finish) in enumerate(zip(cuts, [*cuts[1:], len(text)], strict=True)):
        own = [clue for clue in clues if begin <= clue.start < finish]
        earlier = [clue for clue in clues if clue.start < begin and clue.day][-1:]
        start, end = _ends_in_time(text[begin:finish], own if any(clue.day for clue in own) else [*earlier, *own])
        origin, destination = find_ends(text, (begin, finish), kind, tokens, context)
        name = numbers[index][1] if index < len(numbers) else ""
        yield {"name": name, "start": start, "end": end, "origin": origin, "destination": destination}


def _ends_in_time(text: str, clues: Sequence[Clue]) -> tuple[datetime | None, datetime | None]:
    clocks, days = [clue for clue in clues if clue.clock], [clue for clue in clues if clue.day]
    if not clocks or not days:
        return None, None
    leaves = next((clue for clue in clocks if clue.label == "start"), None if clocks[0].label == "end" else clocks[0])
    others = [
        clue
        for clue in clocks
        if clue is not leaves and (leaves is None or clue.clock != leaves.clock or clue.label == "end")
    ]
    arrives = next(
        (clue for clue in others[::-1] if clue.label == "end"),
        next((c for c in others if not leaves or c.start > leaves.start), None),
    )

    def day_of(clock: Clue) -> Clue:
        same_line = [clue for clue in days if clue.line == clock.line]
        before = [clue for clue in same_line or days if clue.start < clock.start]
        is_timed_first = days[0].start > clocks[0].start
        after = [clue for clue in same_line or days if clue.start > clock.start]
        return (after[0] if after else before[-1]) if is_timed_first or not before else before[-1]

    start, end = (
        datetime.combine(day_of(one).day or date.min, one.clock or time()) if one else None for one in (leaves, arrives)
    )
    if start and end and leaves and arrives and day_of(leaves) is day_of(arrives):
        is_overnight = cue("next_day").search(fold_text(text)) or start - end > timedelta(hours=3)
        end += timedelta(days=bool(is_overnight))
    return start, end


def _stay(text: str, tokens: list[Token], clues: list[Clue]) -> dict[str, object]:
    days = [clue for clue in clues if clue.day]
    leaves_on, arrives_on = (next((one.day for one in days if one.label == name), None) for name in ("start", "end"))
    if leaves_on and arrives_on and arrives_on < leaves_on:  # A guest arrives first and departs last.
        clues = [replace(one, label={"start": "end", "end": "start"}.get(one.label, one.label)) for one in clues]
        days = [clue for clue in clues if clue.day]
    first = next((clue for clue in days if clue.label == "start"), days[0] if days else None)
    if first is None or first.day is None:
        return {}
    later = [clue for clue in days if clue is not first and clue.day != first.day]
    last = next(
        (clue for clue in later if clue.label == "end"), next((c for c in later if c.start > first.start), None)
    )
    nights = re.search(r"(\d+)\s?(?:nights?|晚)", fold_text(text))
    leaves = last.day if last else first.day + timedelta(days=int(nights[1][:3])) if nights else None

    def clock_for(day: Clue | None, label: str) -> time:
        clocks = [clue for clue in clues if clue.clock]
        own = [one for one in clocks if one.label == label] or [
            one for one in clocks if day and one.line == day.line and not one.label and one.start > day.start
        ]
        return (own[0].clock if own else None) or time()

    name = _named(text, "lodging")
    cities = [token["city"].name("en") for token in tokens if token.has("city")]
    address = next(
        (
            line
            for line in text.splitlines()
            if re.search(r"(?i)address|地址", line) or (line.count(",") and re.match(r"\W*\d", line))
        ),
        "",
    )
    return {
        "name": name,
        "start": datetime.combine(first.day, clock_for(first, "start")),
        "end": leaves and datetime.combine(leaves, clock_for(last, "end")),
        "destination": f"{address[:200]} {cities[0] if cities else ''}".strip(),
    }


def _ticket(text: str, tokens: list[Token], clues: list[Clue]) -> dict[str, object]:
    day = next((clue for clue in clues if clue.day), None)
    if day is None or day.day is None:
        return {}
    clock = next((clue.clock for clue in sorted(clues, key=lambda clue: clue.line != day.line) if clue.clock), None)
    place = next((token for token in tokens if token.has("place")), None)
    return {
        "name": place.typed if place else _named(text, "ticket"),
        "start": datetime.combine(day.day, clock or time()),
    }


def _named(text: str, sign: str) -> str:
    """By its label; or the shortest piece with a word such as "hotel"; or else the first plain line."""
    folded = fold_text(text)
    if labelled := cue("name_label").search(folded):
        return text[labelled.start("name") : labelled.end("name")].strip()[:120]
    cuts = [0, *(at for match in cue("name_ends").finditer(folded) for at in match.span()), len(text)]
    pieces = [text[start:end].strip(' \t-*•"“”「」') for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    plain = [
        one
        for one in pieces
        if len(one) > 3 and not cue("not_a_name").search(fold_text(one)) and not re.match(r"\d", one)
    ]
    seller = next((match.end() for match in cue("confirmed").finditer(folded)), 0)
    plain = [
        one for one in plain if text.find(one) > seller or cue(sign).search(fold_text(one))
    ] or plain  # Not the user's own words above it.
    named = [one for one in plain if cue(sign).search(fold_text(one)) and not cue(sign).fullmatch(fold_text(one))]
    return next(iter(named or plain), "")[:120]
