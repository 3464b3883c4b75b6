"""The planner's handling of trips and reminders."""

from datetime import date, datetime, timedelta

from travel_agent.common.folding import fold_name
from travel_agent.places.place import Place
from travel_agent.readers.entities.when import numbered_day
from travel_agent.readers.rules.reading import Reading, ReminderWords
from travel_agent.task.state import Question
from travel_agent.task.turn import Turn
from travel_agent.trips.reminders import Reminder
from travel_agent.trips.trip import Booking, FreeTime


def note_itinerary(turn: Turn, reading: Reading) -> None:
    state, words = turn.state, reading.trip
    itinerary = state.itinerary
    if (
        reading.legs
        and [city.key for city, _ in reading.legs] != [city.key for city, _ in itinerary.legs][: len(reading.legs)]
    ) or len(reading.legs) > 1:
        itinerary.legs = list(reading.legs)
    itinerary.arrival, itinerary.departure = words.arrival or itinerary.arrival, words.departure or itinerary.departure
    itinerary.stay, itinerary.midday_rest = words.stay or itinerary.stay, words.midday_rest or itinerary.midday_rest
    itinerary.day_start = words.day_start or itinerary.day_start
    start, length = stated_start(turn, reading) or _first_day(turn), reading.days or state.days or 1
    for place, when, clock in words.bookings:
        day = _day_meant(when, start, length) or (_visit_day(turn, place) if state.trip_id else start)
        itinerary.bookings = [
            *(b for b in itinerary.bookings if b.place.id != place.id),
            Booking(place=place, day=day, start=clock),
        ]
    for when, part in words.free:
        meant = _day_meant(when, start, length)
        itinerary.free.append(FreeTime(day=(meant - start).days if meant else None, part=part))
    if "plan" in reading.asks or (state.goal == "plan" and not (reading.facts or reading.feedback)):
        for place in reading.places:
            if place in words.unwanted:
                state.refused.append(place.id)
            elif not words.stay or fold_name(words.stay) not in map(
                fold_name, (place.name_zh, place.name_en, *place.aliases)
            ):
                itinerary.wanted.append(place)
        itinerary.unlisted += words.unlisted


def stated_start(turn: Turn, reading: Reading) -> date | None:
    """A question or a remark about one of a plan's days does not move the plan."""
    return reading.day if reading.trip.starts_then or not turn.state.trip_id else None


def direct_plan_talk(turn: Turn, reading: Reading) -> None:
    words = reading.trip
    days = [numbered_day(_first_day(turn), number, len(turn.state.plan_days)) for number in words.day_numbers]
    dates = [day.isoformat() for day in days or filter(None, [reading.day])]
    when, others = dates[0] if dates else None, dates[1:]
    if words.topic == "export":
        turn.lead.append(turn.say("how_to_export"))
    elif words.topic == "trade":
        turn.plan("edit_plan", action="swap", date=when, other_date=others[0])
    elif words.topic in ("lighten", "fill"):
        turn.plan("edit_plan", action=words.topic, date=when)
    else:
        turn.plan("show_plan", date=None if others else when, topic=words.topic)


def direct_plan_edit(turn: Turn, reading: Reading, waiting: Question) -> bool:
    """Whether the message edits the plan on show."""
    state, words = turn.state, reading.trip
    trip = turn.trip
    stops = {place_id for day in state.plan_stops for place_id in day}
    is_lost = reading.feedback == "sold_out" and any(place.id in stops for place in reading.places)
    if (
        trip is None
        or (state.goal != "plan" and words.edit != "add" and not is_lost)
        or ("plan" in reading.asks and (reading.city or reading.days))
    ):
        return False
    reshapes_days = sum(when is None for when, _ in words.free) > 1  # Little would be left by only taking out.
    if words.free and not (words.edit or words.fixes_something or reshapes_days):
        state.itinerary.free = []
        for when, part in words.free:
            free_day = _day_meant(when, trip.days[0].date, len(trip.days))
            turn.plan("edit_plan", action="free", date=free_day and free_day.isoformat(), part=part)
        return True
    by_feedback = {"sold_out": "sold_out", "rejected": "swap"}.get(reading.feedback or "")
    is_wished = (
        reading.places
        and reading.places[0] not in state.offer
        and not (reading.facts or words.fixes_something or reading.asks)
    )
    action = "sold_out" if by_feedback == "sold_out" else words.edit or by_feedback or ("add" if is_wished else None)
    if action is None:
        return False
    turn.feedback = reading.feedback if by_feedback else None
    state.remember_places(reading.places)
    names = [place.id for place in reading.places] or words.unlisted
    if not names:
        turn.ask(waiting, turn.say("which_stop"), *(place.name(turn.lang) for place in state.offer[:6]))
        return True
    turn.referent = reading.places[0] if reading.places else None
    day = numbered_day(trip.days[0].date, words.day_number, len(trip.days)) if words.day_number else reading.day
    if action == "swap" and len(names) > 1:
        out, into = sorted(reading.places[:2], key=lambda place: place not in state.offer)
        turn.plan("edit_plan", action=action, place=out.id, replacement=into.id)
    else:
        easier = action == "swap" and "tiring" in (reading.reason, *reading.leanings)
        for name in names:
            turn.plan("edit_plan", action=action, place=name, date=day and day.isoformat(), easier=easier or None)
    return True


def direct_reminder(turn: Turn, reading: Reading, waiting: Question) -> None:
    words = reading.reminder
    if words is None or words.action == "list":
        turn.plan("list_reminders")
    elif words.action == "cancel":
        _cancel(turn, words)
    elif words.action == "move" and words.at:
        _move(turn, words.at, keeps_day=words.keeps_day, may_be_either=words.may_be_either)
    elif words.at is None or (words.days_ahead and not (turn.state.trip_id or turn.state.day)):
        turn.ask(waiting.replace(kind="time"), turn.say("when_to_remind"))
    else:
        place = reading.places[0] if reading.places else None
        turn.referent = place
        turn.state.remember_places(reading.places)
        until = words.until or (
            _first_day(turn) if words.until_trip and (turn.state.trip_id or turn.state.day) else None
        )
        if words.until_trip and until is None:
            turn.closing.append(turn.say("no_trip_date"))
        at = words.at
        if words.days_ahead:
            at = datetime.combine(_visit_day(turn, place) - timedelta(days=words.days_ahead), at.timetz())
        text = words.text or turn.say("a_reminder")
        is_unnamed = place is not None and not any(
            fold_name(n) in fold_name(text) for n in (place.name_zh, place.name_en, *place.aliases) if n
        )
        turn.plan(
            "set_reminder",
            text=f"{text} · {place.name(turn.lang)}" if place and is_unnamed else text,
            at=at.isoformat(),
            repeat=words.repeat,
            until=until and until.isoformat(),
            place=place.id if place and words.needs_opening else None,
            checks_weather=words.checks_weather or None,
        )


def _move(turn: Turn, at: datetime, *, keeps_day: bool, may_be_either: bool) -> None:
    """ "Make that 9": the last reminder again, at the nearer of 9:00 and 21:00 on its own day."""
    last = next((one for one in turn.traveller.reminders.pending() if one.id == turn.state.last_reminder), None)
    if last is None:
        turn.plan("list_reminders")
        return
    was = last.time_for(turn.now)
    at = datetime.combine((was if keeps_day else at).date(), at.timetz())
    if may_be_either:
        at = at.replace(hour=min((at.hour % 12, at.hour % 12 + 12), key=lambda hour: abs(hour - was.hour)))
    if at != last.at:
        kept = last.model_dump(mode="json", include={"text", "repeat", "until", "checks_weather"})
        turn.plan("set_reminder", at=at.isoformat(), **kept)
        if at > turn.now:
            turn.plan("cancel_reminders", ids=[last.id])


def _cancel(turn: Turn, words: ReminderWords) -> None:
    pending = turn.traveller.reminders.pending()
    if chosen := _chosen(pending, words, turn.state.last_reminder):
        turn.plan("cancel_reminders", ids=[reminder.id for reminder in chosen])
        return
    turn.plan("list_reminders")
    if pending:
        turn.ask(Question(kind="reminder"), turn.say("which_reminder"))


def _chosen(pending: list[Reminder], words: ReminderWords, last: str | None) -> list[Reminder]:
    if words.every:
        return pending
    if words.index is not None:
        return pending[words.index :][:1] if words.index < len(pending) else []
    if wanted := [
        fold_name(word) for word in words.text.split() if len(fold_name(word)) > (3 if word.isascii() else 0)
    ]:
        pieces = [
            piece
            for word in wanted
            for piece in ([word[:5]] if word.isascii() else [word[i : i + 2] for i in range(len(word) - 1)])
        ]
        scores = [sum(piece in fold_name(reminder.text) for piece in pieces) for reminder in pending]
        best = [reminder for reminder, score in zip(pending, scores, strict=True) if score == max(scores) > 0]
        return best if len(best) == 1 else []
    return [reminder for reminder in pending if reminder.id == last] or (pending if len(pending) == 1 else [])


def _visit_day(turn: Turn, place: Place | None) -> date:
    if place and (trip := turn.trip):
        return next((day.date for day, stop in trip.stops() if stop.place.id == place.id), trip.days[0].date)
    return _first_day(turn)


def _day_meant(when: date | int | None, start: date, length: int) -> date | None:
    return numbered_day(start, when, length) if isinstance(when, int) else when


def _first_day(turn: Turn) -> date:
    trip = turn.trip
    return trip.days[0].date if trip else turn.state.day or turn.first_free_day
