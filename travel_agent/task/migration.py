"""Brings a stored task state up to date. One with no `version` is of version 1."""

from typing import Any

VERSION = 2
Json = dict[str, Any]
# Version 1 was flat. These are its fields by the value that now holds them, and under which name.
_MOVED = {
    "search": "city origin day part days month count kinds indoor",
    "offer": "offer:places numbered seen cities_on_offer:cities ideas focus passed refused accepted marks",
    "rejections": "streak rejected:places reasons aversions strategy failed_strategies",
    "party": "wishes waived party:members children seniors",
}
_KEPT = ("stage", "lang", "goal", "topic", "trip_id", "recent_people", "last_reminder", "last_version", "last_click")


def migrate(stored: Json) -> Json:
    version = stored.get("version", 1) if isinstance(stored, dict) else None
    if version not in (1, VERSION):
        raise ValueError(f"task state of version {version}")
    try:
        return _from_flat(stored) if version == 1 else stored
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError("damaged task state") from error


def _from_flat(old: Json) -> Json:
    new = {name: old[name] for name in _KEPT if name in old}
    for value, fields in _MOVED.items():
        names = (field.partition(":") for field in fields.split())
        new[value] = {now or was: old[was] for was, _, now in names if was in old}
    if not old.get("trip_id"):  # A planned trip holds all of this itself.
        new["brief"] = _brief(old.get("itinerary", {}))
    if question := old.get("question"):
        calls = _calls([question["call"]] if question.get("call") else [])
        kind = "offer" if question["kind"] in ("remind", "swap") else question["kind"]
        new["question"] = {**question, "kind": kind, "options": [calls] if calls else []}
    if interrupted := old.get("interrupted"):
        new["interrupted"] = {**interrupted, "calls": _calls(interrupted.get("calls", []))}
    return new


def _brief(itinerary: Json) -> Json:
    tickets = [(one["place"], one["day"], one["start"]) for one in itinerary.get("bookings", [])]
    free = [(None if one.get("day") is None else one["day"] + 1, one.get("part")) for one in itinerary.get("free", [])]
    return {**itinerary, "tickets": tickets, "free": free}


def _calls(calls: list[Json]) -> list[Json]:
    return [new for call in calls if (new := _call(call["tool"], dict(call.get("arguments", {}))))]


def _call(tool: str, arguments: Json) -> Json | None:
    """Version 1 had one tool for every edit. Its waiting undo has no journal to walk, and is dropped."""
    if tool != "edit_plan":
        return {"tool": tool, "arguments": arguments}
    action = arguments.pop("action")
    tool, *fields = {
        "add": "add_stop place date",
        "remove": "remove_stop place",
        "swap": "trade_days date other_date" if "other_date" in arguments else "swap_stop place replacement easier",
        "move": "move_stop place date",
        "lock": "lock_stop place",
        "unlock": "lock_stop place locked",
        "sold_out": "mark_sold_out place",
        "weather": "shelter_day date",
        "lighten": "lighten_day date",
        "fill": "fill_day date",
        "free": "keep_free date part",
        "undo": "undo",
    }[action].split()
    kept = {name: value for name, value in (arguments | {"locked": False}).items() if name in fields}
    return None if tool == "undo" else {"tool": tool, "arguments": kept}
