"""Dates and times. Everything resolves against the clock of the message that said it. Weeks start on Monday."""

from datetime import date, datetime, time, timedelta

from travel_agent.language.lexicon import value_of
from travel_agent.language.numerals import parse_number, parse_whole
from travel_agent.language.scanner import Token
from travel_agent.places.calendars import holidays_of

Groups = dict[str, str]
_SATURDAY = 5
# "June 8", said on June 10, is a slip or a memory; it is not a trip eleven months away.
_RECENT_PAST = timedelta(days=14)


def resolve_day(groups: Groups, now: datetime | None) -> date | None:
    """None when the day does not exist, or is relative and there is no clock."""
    try:
        if "year" in groups:
            return date(int(groups["year"]), _month(groups["month"]), parse_whole(groups["day"]))
        return _resolve_relative(groups, now) if now else None
    except (ValueError, OverflowError):
        return None


def resolve_end(groups: Groups, start: date) -> date | None:
    """A bare day of the month or of the week that ends a range is the first such day after its start."""
    if groups.keys() == {"weekday"}:
        return start + timedelta(days=(_step(groups, "weekday") - start.weekday()) % 7)
    if "day" not in groups or groups.keys() & {"month", "month_step"}:
        return None
    months = [_add_months(start, step) for step in range(2)]
    return _first_from(start, [(month.year, month.month, parse_whole(groups["day"])) for month in months])


def resolve_month(groups: Groups, now: datetime | None) -> int | None:
    if "month_step" in groups:
        return _add_months(now.date(), _step(groups, "month_step")).month if now else None
    month = _month(groups["month"]) if "month" in groups else int(value_of("season", groups["season"]) or 0)
    return month if 1 <= month <= 12 else None


def resolve_offset(groups: Groups) -> timedelta | None:
    """ "In half an hour", 十分钟前."""
    if "unit" not in groups:
        return None
    count = (parse_number(groups["count"]) or 0) + 0.5 * ("and_half" in groups)
    unit = value_of("unit", groups["unit"]) or "days"
    count, unit = (count * 30, "days") if unit == "months" else (count, unit)
    return timedelta(**{unit: min(count, 10_000)}) * (-1 if "ago" in groups else 1)


def resolve_clock(token: Token | None, beside: list[Token]) -> tuple[time, bool] | None:
    """The time, and whether it might as well be twelve hours later. `beside` may say morning or evening."""
    groups: Groups = token["clock"] if token else {}
    words = [groups.get("part", ""), *(word.tags.get("clock", {}).get("part") or word.text for word in beside)]
    part = next((int(found) for word in words if (found := value_of("part", word) or value_of("day_part", word))), None)
    if "hour" not in groups:
        return (time(part), False) if part else None
    hour = parse_whole(groups["hour"])
    minute = parse_whole(groups.get("minute")) or int(value_of("fraction", groups.get("fraction", "")) or 0)
    if part and hour < 12 and (part > 12 or (part == 12 and hour < 4)):
        hour += 12
    elif hour == 12 and part in (9, 19):
        hour = 0
    if hour > 24 or minute > 59:
        return None
    return time(hour % 24, minute), part is None and hour < 12 and not groups["hour"].startswith("0")


def daytime(token: Token, beside: list[Token]) -> time | None:
    """A bare "at 3" on a day out is in the afternoon."""
    resolved = resolve_clock(token, beside)
    if resolved is None:
        return None
    clock, unsure = resolved
    return clock.replace(hour=clock.hour + 12) if unsure and clock.hour < 7 else clock


def count_days(groups: Groups) -> int:
    return parse_whole(groups["count"]) * (7 if "weeks" in groups else 1) + ("nights" in groups)


def _resolve_relative(groups: Groups, now: datetime) -> date | None:
    today = now.date()
    if "shift" in groups:
        return today + timedelta(days=_step(groups, "shift"))
    if (offset := resolve_offset(groups)) is not None:
        return (now + offset).date()
    if groups.keys() & {"onward", "back"}:
        return None  # Relative to the day under discussion, not to the clock.
    if "holiday" in groups:
        return _holiday(value_of("holiday", groups["holiday"]) or "", today, groups)
    if "month_end" in groups:
        return _add_months(today, _step(groups, "month_step") + 1) - timedelta(days=1)
    if "day" not in groups:
        return _in_week(groups, today)
    day = parse_whole(groups["day"])
    if "month" in groups:
        if "year_step" in groups:
            return date(today.year + _step(groups, "year_step"), _month(groups["month"]), day)
        month = _month(groups["month"])
        month, day = (day, month) if month > 12 and groups["month"].isdigit() else (month, day)
        return _first_from(today - _RECENT_PAST, [(today.year + years, month, day) for years in range(-1, 5)])
    if "month_step" in groups:
        return _add_months(today, _step(groups, "month_step")).replace(day=day)
    months = [_add_months(today, step) for step in range(3)]
    return _first_from(today, [(month.year, month.month, day) for month in months])


def _in_week(groups: Groups, today: date) -> date:
    weeks = 2 if "after_next" in groups else _step(groups, "step")
    weekday = _SATURDAY if "weekend" in groups else _step(groups, "weekday")
    day = today + timedelta(days=7 * weeks + weekday - today.weekday())
    if weeks or day >= today:
        return day
    if "weekday" not in groups:
        return today  # This week, or this weekend, has begun.
    # 这周一 on a Wednesday has passed; "this Monday" and a bare weekday are the coming one.
    return day if "step" in groups and not groups["step"].isascii() else day + timedelta(days=7)


def _holiday(rule: str, today: date, groups: Groups) -> date | None:
    first_year = today.year + _step(groups, "year_step")
    years = [first_year] if "year_step" in groups else [first_year, first_year + 1]
    country, _, name = rule.partition(":")
    if name:
        days = [day for year in years for day, names in holidays_of(country, year).items() if name in names.split("; ")]
        days = [day for day in days if day - timedelta(days=1) not in days]
    else:
        days = [date.fromisoformat(f"{year}-{rule}") for year in years]
    return min((day for day in days if day >= today or "year_step" in groups), default=None)


def _first_from(earliest: date, candidates: list[tuple[int, int, int]]) -> date | None:
    for candidate in candidates:
        try:
            if date(*candidate) >= earliest:
                return date(*candidate)
        except ValueError:
            continue  # No 31st in that month, or no 29 February in that year.
    return None


def _add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, 1)


def _month(text: str) -> int:
    return int(value_of("month", text) or parse_whole(text))


def _step(groups: Groups, name: str) -> int:
    return int(value_of(name.removeprefix("month_"), groups.get(name, "")) or 0)


def numbered_day(start: date, number: int, length: int) -> date:
    """Day 1 is `start`, and day -1 the last of `length`. A number past the end is for the caller to refuse."""
    return start + timedelta(days=length - 1 if number < 0 else number - 1)
