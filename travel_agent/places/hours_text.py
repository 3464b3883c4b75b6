"""Opening hours from English or Chinese wording, in OSM syntax.

The text becomes tokens: `S` a season, `D` days, `T` times, `C` "closed", `E` "except on holidays" and `,` a break.
One word that is not understood, or tokens that could be grouped in two ways, make the hours unknown.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from travel_agent.common.folding import fold_text
from travel_agent.places.hours import DAY_MINUTES, format_minutes, is_valid_hours

MAX_LENGTH = 400
_OSM_DAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su", "PH")
_OSM_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WEEK, _HOLIDAY = frozenset(range(7)), 7
_OTHERWISE_UNKNOWN = "24/7 unknown"

_TO = r"\s?(?:-+|~|to\b|through\b|until\b|till\b|至|到)\s?"
_DAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon?|tu(?:es?)?|wed?|th(?:u(?:rs?)?)?|fri?|sat?|sun?|[mwf])"
    r"(?![a-z])\.?|每?(?:周|星期|礼拜)[一二三四五六日天]"
)
_MONTH = (
    r"(?:january|february|march|april|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?![a-z])\.?"
)
_DATE = rf"{_MONTH} \d\d?(?![\d:.]|\s?(?:[ap]m|-\d))|(?:\d\d? )?{_MONTH}|\d\d?月(?:\d\d?[日号])?"
_CLOCK = (
    r"(?:上午|早上|中午|下午|晚上|次日|凌晨)?\d\d?(?:[:.]\d\d|点半|[点时](?:\d\d分?)?)?(?: ?[ap]\.?m\b\.?)?"
    r"|noon|midnight"
)
_DAY_GROUPS = {
    r"daily|every ?day|7 days a week|每天|每日": _WEEK,
    r"weekdays?|工作日|平日": frozenset(range(5)),
    r"weekends?|周末|双休日": frozenset({5, 6}),
    r"(?:public |bank )?holidays?|(?:法定)?节假日": frozenset({_HOLIDAY}),
}
_LAST_ENTRY = re.compile(
    rf"last (?:entry|entrance|admission)(?: is| at|:)? ?(?:\d+ ?(?:min(?:ute)?s?|hours?|hr) before clos\w+|{_CLOCK})"
    rf"|(?:{_CLOCK})后?停止(?:入[馆场园内]|售票|检票)|(?:停止|最晚)(?:入[馆场园内]|进入|售票)(?:时间)?:? ?(?:{_CLOCK})"
)
_DATES = rf"(?:{_DATE})(?:{_TO}(?:{_DATE}))?"
_CLOSED_DATES = re.compile(
    rf"closed (?:from |in |on )?(?P<after>{_DATES})(?=\s*(?:[;.)]|$))|(?:^|(?<=[;.,(] "
    rf")|(?<=[;.,(]))(?P<before>{_DATES}):? ?(?:off|closed|闭[馆园]|关闭)"
)
# Sentences about tours, after the one that gives the hours.
_TOURS = re.compile(r"(?<=[\d)y])\. (?:guided )?tours? .*")
_TOKEN = re.compile(
    rf"""(?P<E>(?:法定)?节假日除外|except\ (?:on\ )?(?:public\ |bank\ )?holidays)
    |(?P<S>(?P<since>{_DATE.replace(" ", "[ ]")}){_TO}(?:次年)?(?P<until>{_DATE.replace(" ", "[ ]")}))
    |(?P<always>24/7|24[ -]?(?:hours?|hrs?|h)\b(?:\ a\ day)?|always\b|全天(?:24小时)?(?![闭关不休])|24小时)
    |(?P<T>(?P<opens>{_CLOCK.replace(" ", "[ ]")}){_TO}(?P<closes>{_CLOCK.replace(" ", "[ ]")}))
    |(?P<D>(?P<first>{_DAY})(?:{_TO}(?P<last>{_DAY}|[一二三四五六日]))?|{"|".join(_DAY_GROUPS).replace(" ", "[ ]")})
    |(?P<C>(?:closed|not\ open|except|off)\b|(?:全天)?(?:闭馆|闭园|休馆|休息|关闭|不开放|除外))
    |(?P<skip>(?:open(?:s|ing)?|hours|from|on|and|every|all\ year|year[ -]round|(?:the\ )?next\ day
        |it|is|are|normally|usually)\b
        |开放时间|营业时间|开放|开馆|营业|全年无休|全年|[旺淡夏冬]季(?=[ :(]*\d\d?月)|[和及、&:\ \t])
    |(?P<comma>,)|(?P<stop>[;.。()\r\n]|while\b)|(?P<unknown>.)""",
    re.VERBOSE,
)


class _UnsureError(Exception):
    pass


@dataclass
class _Token:
    kind: str
    season: str = ""
    days: frozenset[int] = frozenset()
    spans: tuple[tuple[int, int], ...] = ()
    across_comma: bool = False
    word: str = ""


def parse_hours(text: str) -> str | None:
    """None when unsure. Days and seasons of which the text says nothing sure are marked `unknown`."""
    text = text.strip()
    if not text or len(text) > MAX_LENGTH:
        return None
    if _is_osm(text):
        return text
    try:
        plain, shut = _take_closed_dates(_TOURS.sub("", _LAST_ENTRY.sub("", fold_text(text))))
        plain = re.sub(r"(?<!\d)(\d\d)-(\d\d)(?=至|到| \D)|(?<=[至到])(\d\d)-(\d\d)(?![\d:])", _as_chinese_date, plain)
        hours = _to_osm(_read_tokens(plain)) + "".join(f"; {dates} off" for dates in shut)
    except _UnsureError:
        return None
    return hours if is_valid_hours(hours) else None


def _as_chinese_date(match: re.Match[str]) -> str:
    """Amap writes a season as 11-01至03-15."""
    month, day = (number for number in match.groups() if number)
    is_date = "至" in match.string or "到" in match.string
    return f"{month}月{day}日" if is_date and 0 < int(month) <= 12 else match[0]


def _take_closed_dates(text: str) -> tuple[str, list[str]]:
    """ "Closed Nov-Mar", "Dec 25 off", 1月至3月闭园."""
    shut = []
    for match in _CLOSED_DATES.finditer(text):
        ends = [_read_date(end) for end in re.split(_TO, match["before"] or match["after"])]
        if len({len(end) for end in ends}) > 1:
            raise _UnsureError
        shut.append("-".join(ends))
    return _CLOSED_DATES.sub("", text), shut


def _is_osm(text: str) -> bool:
    # The parser also takes comments, "9:00-5:00" and "Mo off" alone, which mean something else to people.
    has_times = re.search(r"\d\d:\d\d-\d\d:\d\d|24/7|sunrise-sunset", text)
    is_loose = re.search(r'"|(?<!\d)\d:\d\d|\d (?:Mo|Tu|We|Th|Fr|Sa|Su)\b(?! off)|closed', text)
    return bool(has_times) and not is_loose and text.isascii() and is_valid_hours(text)


def _read_tokens(text: str) -> list[_Token]:
    """Neighbouring days, and neighbouring times, become one token."""
    tokens: list[_Token] = []
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "skip":
            continue
        token = _read_token(match)
        across_comma = len(tokens) > 1 and tokens[-1].kind == "comma"
        earlier = tokens[-1 - across_comma] if tokens else None
        if earlier and earlier.kind == token.kind and token.kind in ("D", "T"):
            if earlier.days == _WEEK and token.days != {_HOLIDAY}:  # "Daily, Mondays closed" is no list.
                tokens.append(token)
                continue
            if across_comma:
                tokens.pop()
            earlier.days |= token.days
            earlier.spans += token.spans
            earlier.across_comma |= across_comma
        else:
            tokens.append(token)
    return tokens


def _read_token(match: re.Match[str]) -> _Token:
    match match.lastgroup:
        case "S":
            since, until = _read_date(match["since"]), _read_date(match["until"])
            if len(since) != len(until):
                raise _UnsureError
            return _Token("S", season=f"{since}-{until}")
        case "always":
            return _Token("T", spans=((0, DAY_MINUTES),))
        case "T":
            return _Token("T", spans=(_read_span(match["opens"], match["closes"]),))
        case "D" if match["first"]:
            first, last = _read_day(match["first"]), _read_day(match["last"] or match["first"])
            return _Token("D", days=_wrapping_range(first, last, 7))
        case "D":
            return _Token("D", days=next(days for words, days in _DAY_GROUPS.items() if re.fullmatch(words, match[0])))
        case "unknown":
            raise _UnsureError
    return _Token(str(match.lastgroup), word=match[0])


def _read_day(word: str) -> int:
    if word.isascii():
        return next(index for index, name in enumerate(_OSM_DAYS) if name.lower().startswith(word.rstrip(".")[:2]))
    return min("一二三四五六日天".index(word[-1]), 6)


def _read_date(text: str) -> str:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    name = re.search(r"[a-z]{3}", text)
    month = _OSM_MONTHS.index(name[0].title()) + 1 if name else numbers.pop(0)
    if not 1 <= month <= 12:
        raise _UnsureError
    return _OSM_MONTHS[month - 1] + "".join(f" {day:02}" for day in numbers)


def _read_span(opens: str, closes: str) -> tuple[int, int]:
    (start, start_half), (end, end_half) = _read_clock(opens), _read_clock(closes)
    noon = DAY_MINUTES // 2
    if end_half == "pm" and not start_half and start < noon and start + noon < end and not opens.startswith("0"):
        if not closes.isascii() or start >= 6 * 60:
            raise _UnsureError  # "7-10pm" may begin in the morning or the evening.
        start += noon
    if start_half == "pm" and not end_half and end < noon and end + noon > start:
        end += noon
    is_plain = not end_half and not closes.startswith("0")
    if is_plain and ((end <= start <= noon + 59) or (end <= noon and (opens + closes).isdecimal())):
        raise _UnsureError  # "9:00-5:00" and "1-5" hardly mean the small hours.
    if start == end or start >= DAY_MINUTES:
        raise _UnsureError
    return start, end or DAY_MINUTES


def _read_clock(text: str) -> tuple[int, str]:
    """Minutes from midnight, and the half of the day if the words give it."""
    if text in ("noon", "midnight"):
        return (DAY_MINUTES // 2, "pm") if text == "noon" else (0, "am")
    hour, minute, *_ = [*map(int, re.findall(r"\d+", text)), 30 if "半" in text else 0]
    half = "pm" if re.search("p|下午|晚上", text) else "am" if re.search("a|上午|早上|次日|凌晨", text) else ""
    if minute > 59 or hour * 60 + minute > DAY_MINUTES or (half == "am" and hour > 12):
        raise _UnsureError
    if hour == 12 and text.startswith(("晚上", "上午")):
        return (0 if half == "pm" else DAY_MINUTES // 2) + minute, "am"
    if text.startswith("中午") and hour < 3:
        half = "pm"
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "pm" else 0)
    return hour * 60 + minute, half


def _to_osm(tokens: list[_Token]) -> str:
    closed, open_on_holidays = _take_closures(tokens)
    rules = _group([token for token in tokens if token.kind not in ("comma", "stop")])
    seasons = {rule.season for rule in rules} - {""}
    named_days = frozenset[int]().union(*(rule.days for rule in rules if not rule.days >= _WEEK))
    if not (rules or closed) or closed >= _WEEK or closed & named_days:
        raise _UnsureError
    if closed and len(seasons) > 1 and len({rule.days for rule in rules}) > 1:
        raise _UnsureError  # The closing day may hold for one season only.
    lines = (
        [_OTHERWISE_UNKNOWN] if not rules or (seasons and len(set[int]().union(*map(_months, seasons))) < 12) else []
    )
    opening = [" ".join(filter(None, (rule.season, _format_days(rule.days), _format_spans(rule)))) for rule in rules]
    # After ";" a day's rule would cut off the night before it at midnight. After "," it only adds.
    runs_overnight = any(end < start for rule in rules for start, end in rule.spans)
    are_apart = _HOLIDAY not in named_days and sum(len(rule.days) for rule in rules) == len(named_days)
    lines += [", ".join(opening)] if runs_overnight and are_apart and not seasons else opening
    if closed:
        lines.append(f"{_format_days(closed)} off")
    if open_on_holidays:
        lines.append(f"PH {_format_spans(rules[0]) if len(rules) == 1 and not seasons else 'unknown'}")
    return "24/7" if lines == ["00:00-24:00"] else "; ".join(lines)


def _take_closures(tokens: list[_Token]) -> tuple[frozenset[int], bool]:
    """Removes them from `tokens`. Gives the closing days, and whether holidays are excepted from those."""
    closed, open_on_holidays = frozenset[int](), False
    while "C" in (shape := "".join(token.kind if token.kind.isupper() else "," for token in tokens)):
        at = shape.index("C")
        if re.match("CD" if tokens[at].word == "except" else "CD(?!T)", shape[at:]) and tokens[at].word != "除外":
            start, days = at, tokens[at + 1]
        elif shape[:at].endswith("D"):
            start, days = at - 1, tokens[at - 1]
            if days.across_comma and (len(days.days) > 2 or shape[:start].endswith("T")):
                raise _UnsureError  # "9:00-17:00 Sat, Sun closed"
        else:
            raise _UnsureError
        if shape[:start].endswith("S") or ("S" in shape[:start] and "S" in shape[start:]):
            raise _UnsureError
        exception = re.match(r",*E", shape[start + 2 :])
        closed |= days.days
        open_on_holidays |= bool(exception)
        tokens[start : start + 2 + (exception.end() if exception else 0)] = [_Token("stop")]
    return closed, open_on_holidays


def _group(tokens: list[_Token]) -> list[_Token]:
    """One rule for each set of times, with the season and days that it holds for."""
    shape = "".join(token.kind for token in tokens)
    if re.fullmatch(r"(TD)+|(TS)+", shape):
        tokens = [tokens[index ^ 1] for index in range(len(tokens))]
    elif shape in ("TDS", "DTS"):
        tokens = [tokens[shape.index(kind)] for kind in "SDT"]
    elif not re.fullmatch(r"|T|T?(DT)+|D?(ST)+|(S(DT)+)+|(SD?T)+|(STD)+", shape):
        raise _UnsureError
    elif shape.startswith("STD") and shape.endswith("D"):
        tokens = [tokens[index + (0, 1, -1)[index % 3]] for index in range(len(tokens))]
    rules: list[_Token] = []
    usual_days = tokens[0].days if shape.startswith("DS") else _WEEK
    season, days = "", usual_days
    for token in tokens:
        if token.kind == "S":
            season, days = token.season, usual_days
        elif token.kind == "D":
            days = token.days
        else:
            rule = _Token("T", season, days, token.spans)
            if any(_conflict(earlier, rule) for earlier in rules):
                raise _UnsureError
            rules.append(rule)
    return rules


def _conflict(earlier: _Token, later: _Token) -> bool:
    """A later rule replaces an earlier one, which is only sure to be meant for other hours on fewer days."""
    if earlier.season != later.season:
        return _months(earlier.season) < _months(later.season)
    if not earlier.days & later.days:
        return False
    return not (later.days < earlier.days and later.spans[0][0] < earlier.spans[0][1])


def _months(season: str) -> frozenset[int]:
    first, last = (_OSM_MONTHS.index(name) for name in re.findall(r"[A-Z]\w\w", season))
    return _wrapping_range(first, last, 12)


def _wrapping_range(first: int, last: int, size: int) -> frozenset[int]:
    return frozenset((first + step) % size for step in range((last - first) % size + 1))


def _format_days(days: frozenset[int]) -> str:
    if days >= _WEEK:
        return ""
    marks = "".join("x" if day in days else " " for day in range(7))
    runs = [(_OSM_DAYS[run.start()], _OSM_DAYS[run.end() - 1]) for run in re.finditer("x+", marks)]
    return ",".join(
        [first if first == last else f"{first}-{last}" for first, last in runs] + ["PH"] * (_HOLIDAY in days)
    )


def _format_spans(rule: _Token) -> str:
    if any(later[0] < earlier[1] for earlier, later in pairwise(rule.spans)):
        raise _UnsureError  # Overlapping times belong to seasons or days that were not named.
    return ",".join(f"{format_minutes(start)}-{format_minutes(end)}" for start, end in rule.spans)
