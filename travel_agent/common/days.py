"""Wording of dates. The system's locale is not used, since a reply follows the message's language."""

from datetime import date

from travel_agent.common.texts import Lang, say


def format_day(lang: Lang, day: date) -> str:
    weekday = say(lang, "days.weekdays").split()[day.weekday()]
    return say(lang, "days.day", weekday=weekday, month=format_month(lang, day.month), day=day.day)


def format_month(lang: Lang, month: int) -> str:
    return say(lang, "days.months").split()[month - 1]
