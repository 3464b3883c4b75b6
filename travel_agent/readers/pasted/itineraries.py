"""A pasted itinerary, or a trip sheet, as an outline of days."""

import csv
import re
from collections import Counter
from datetime import date, time

from dateutil import parser

from travel_agent.commands.vocabulary.records import FollowOutline, OutlineStop
from travel_agent.common.folding import fold_name, fold_text
from travel_agent.common.texts import RefusalError
from travel_agent.language.numerals import parse_whole
from travel_agent.readers.context import Context
from travel_agent.readers.entities.names import scan_with_names
from travel_agent.readers.entities.when import daytime
from travel_agent.readers.pasted.clues import cue
from travel_agent.trips.edits import MAX_NAME_CHARS
from travel_agent.trips.trip import MAX_DAYS

_BETWEEN_STOPS = re.compile(r"->|[→➡➜>、,，;；+＋\n|]| - |—+|–|\bthen\b")
_ASIDE = re.compile(r"[(（]([^()（）]*)[)）]")
_COLUMNS = {
    "day": ("day", "天", "天数", "第几天"),
    "date": ("date", "日期"),
    "time": ("time", "start", "starttime", "时间"),
    "place": ("place", "activity", "stop", "location", "what", "name", "地点", "景点", "行程", "活动", "安排"),
    "note": ("notes", "note", "comments", "备注"),
}
_MOST_STOPS = 450


def read_itinerary(text: str, context: Context) -> FollowOutline | None:
    """It has two days or more, each at the start of a line."""
    folded = fold_text(text)
    heads = [
        match
        for match in cue("day").finditer(folded)
        if not any(map(str.isalnum, folded[folded.rfind("\n", 0, match.start()) + 1 : match.start()]))
    ]
    if len(heads) < 2:
        return None
    stops, skipped = list[OutlineStop](), list[str]()
    avoid = [line for line in text[: heads[0].start()].splitlines() if cue("warning").search(fold_text(line))]
    for head, end in zip(heads, [*(one.start() for one in heads[1:]), len(text)], strict=True):
        is_warning = False
        for line in text[head.end() : end].splitlines():
            warning = cue("warning").search(fold_text(_ASIDE.sub(lambda aside: " " * len(aside[0]), line)))
            if is_warning or warning:
                avoid.append(line[warning.start() if warning else 0 :])
                is_warning |= not any(map(str.isalnum, line[warning.end() :])) if warning else False  # A heading.
                line = line[: warning.start() if warning else 0]
            if not re.match(r"(?i)\W*(?:#|tips?\b|贴士|注意)", line):
                _read_line(line, parse_whole(head["number"]), context, stops, skipped)
    stops = [stop for stop in stops if 0 < stop.day <= MAX_DAYS][:_MOST_STOPS]
    return _outline(stops, text, context, avoid=tuple(avoid), skipped=tuple(skipped)) if len(stops) > 2 else None


def is_sheet(text: str) -> bool:
    columns = _columns(text)
    return "place" in columns and ("day" in columns or columns.keys() >= {"date", "time"})


def read_sheet(text: str, context: Context) -> FollowOutline | None:
    columns, rows = _columns(text), _rows(text)[1:]
    cells = [{name: row[at].strip() for name, at in columns.items() if at < len(row)} for row in rows]
    stops, skipped, first, day = list[OutlineStop](), list[str](), None, 1
    for number, row in enumerate(cells, 2):
        try:
            if row.get("date"):
                dated = _read_date(row["date"], context)
                first = first or dated
                day = (dated - first).days + 1
            elif digits := re.search(r"\d+|[一二三四五六七八九十]+", row.get("day", "")):
                day = parse_whole(digits[0])
            at = re.search(r"\d\d?[:：]\d\d(?: ?[AaPp][Mm])?", row.get("time", ""))
            clock = parser.parse(at[0].replace("：", ":")).time() if at else None
        except (ValueError, OverflowError):
            raise RefusalError("bookings.bad_row", row=number) from None
        if not 0 < day <= MAX_DAYS:
            raise RefusalError("trips.length", most=MAX_DAYS)
        if cue("no_sight").search(fold_text(name := row.get("place", "")[:MAX_NAME_CHARS])):
            skipped.append(name)
        elif fold_name(name):
            stops.append(OutlineStop(name=name, day=day, time=clock, note=row.get("note", "")))
    names = "\n".join(stop.name for stop in stops)
    return _outline(stops[:_MOST_STOPS], names, context, start=first, skipped=tuple(skipped)) if stops else None


def _read_date(written: str, context: Context) -> date:
    default = context.now.replace(tzinfo=None) if context.now else None
    return parser.parse(re.sub("[年月]", "-", written).rstrip("日"), default=default).date()


def _read_line(line: str, day: int, context: Context, stops: list[OutlineStop], skipped: list[str]) -> None:
    asides = iter(_ASIDE.findall(line))
    for piece in _BETWEEN_STOPS.split(_ASIDE.sub("\0", line)):
        note = "; ".join(next(asides) for _ in range(piece.count("\0")))
        words = re.sub(r"^[\W_]+|[\W_]+$", "", piece.replace("\0", ""))
        tokens = scan_with_names(words, context, anywhere=True)
        clock: time | None = next((daytime(one, []) for one in tokens[:1] if "hour" in one.tags.get("clock", {})), None)
        words = words[tokens[0].end :] if clock else words
        lead = cue("part").match(fold_text(words))
        name = re.sub(r"^[\W_]+|[\W_]+$", "", words[lead.end() if lead else 0 :])[:MAX_NAME_CHARS]
        names = [token.typed for token in tokens if token.has("place")]
        if not names and cue("no_sight").search(fold_text(words)):
            skipped.append(words)
        elif names or (len(fold_name(name)) > 1 and not all(one.has("city date") or one.is_idle for one in tokens)):
            in_evening = bool(lead and (lead["evening"] or lead["evening_zh"]))
            stops += [
                OutlineStop(name=one, day=day, time=None if at else clock, note=note, in_evening=in_evening)
                for at, one in enumerate(names or [name])
            ]


def _outline(stops: list[OutlineStop], text: str, context: Context, **details: object) -> FollowOutline:
    """Its city is the one that most of its names belong to."""
    tokens = scan_with_names(text, context, anywhere=True)
    cities = Counter(
        one["city"].name("en") if one.has("city") else one["place"].city for one in tokens if one.has("city place")
    )
    return FollowOutline.model_validate(
        {"stops": stops, "city": cities.most_common(1)[0][0] if cities else None, **details}
    )


def _rows(text: str) -> list[list[str]]:
    lines = text.strip().splitlines()
    delimiter = max(",;\t", key=lines[0].count) if lines else ","
    try:
        return list(csv.reader(lines, delimiter=delimiter))
    except csv.Error:
        return []


def _columns(text: str) -> dict[str, int]:
    header = [fold_name(cell) for row in _rows(text.strip().partition("\n")[0])[:1] for cell in row]
    return {
        name: min(found)
        for name, titles in _COLUMNS.items()
        if (found := [at for at, cell in enumerate(header) if cell in titles])
    }
