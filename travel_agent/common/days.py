"""Wording of dates. The system's locale is not used, since a reply follows the message's language."""

from datetime import date

from babel.dates import format_date, get_month_names

from travel_agent.common.texts import Lang, say


def format_day(lang: Lang, day: date) -> str:
    return format_date(day, say(lang, "days.pattern"), locale=lang)


def format_month(lang: Lang, month: int) -> str:
    return str(get_month_names("abbreviated" if lang == "zh" else "wide", locale=lang)[month])
