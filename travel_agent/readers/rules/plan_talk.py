"""Talk about a plan as a whole or one of its days, which must not plan it afresh and lose its edits."""

from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.reading import Context, PlanTopic, Reading

_THE_PLAN = "plan arrange day_number"


def read_plan_talk(clauses: list[Clause], context: Context, reading: Reading) -> None:
    """After every other rule, since it holds only where they found nothing new to plan."""
    words = reading.trip
    words.anew = any(clause.has("anew") for clause in clauses)
    if not context.plan_days or reading.places or words.unlisted or words.fixes_something or words.free:
        return
    if reading.lasting or reading.legs[1:] or reading.asks & {"weather", "eat", "stay", "recall", "undo", "forget"}:
        return
    if reading.city and context.city and reading.city.key != context.city.key:
        return
    if reading.days not in (None, len(context.plan_days)) or reading.day not in (None, *context.plan_days):
        return
    topic = next(filter(None, (_topic_of(clause, context, reading) for clause in clauses)), None)
    others = [edit for edit in reading.wishes if not (topic == "lighten" and edit.key == "activity_level")]
    if topic and not others:
        reading.trip.topic, reading.wishes, reading.facts, reading.unread = topic, [], [], []
        reading.feedback, reading.reason, reading.leanings = None, None, []
        reading.asks -= {"plan", "search", "general", "vague", "repeat"}


def _topic_of(clause: Clause, context: Context, reading: Reading) -> PlanTopic | None:
    names_day = clause.has("day_number") or (context.has_plan and clause.has("date"))
    if clause.has("export") and not clause.has("not"):
        return "export"
    if clause.has("ordinal category anew") or reading.kinds:
        return None
    if len(clause.find("day_number")) == 2 and clause.has("swap"):
        return "trade"
    if names_day and _is_too_full(clause):
        return "lighten"
    if names_day and clause.has("add too_empty") and not clause.has("it days not"):
        return "fill"
    if reading.trip.edit or clause.has("amount"):
        return None
    facts = {token["fact"] for token in clause.find("fact")}
    is_of_plan = clause.has(_THE_PLAN, "whole_trip")
    if "booking" in facts and clause.question and (is_of_plan or (context.has_plan and clause.has("any list"))):
        return "booking"
    if "price" in facts and (is_of_plan or (context.has_plan and clause.has("per_group everything these date"))):
        return "total"
    if context.has_plan and clause.question and clause.has("per_group") and clause.only("per_group wh is"):
        return "total"
    if clause.has("sight") or facts - {"about"}:
        return None
    is_asked = clause.has("shows") or (clause.question and clause.has("wh search"))
    if names_day and is_asked and clause.only("date wh search self is aux go to shows object request"):
        return "show"
    if clause.has("day_number") and (is_asked or clause.only(_THE_PLAN, "of and search")):
        return "show"
    is_named = clause.has("plan arrange") and not clause.has("more replace change")
    return "show" if is_named and is_asked and (context.has_plan or not clause.has("date")) else None


def _is_too_full(clause: Clause) -> bool:
    tiring = [token for token in clause.find("reason") if token["reason"] == "tiring"]
    is_easier = any(token["activity_level"] == "easy" for token in clause.find("activity_level"))
    complains = not clause.question and any(not clause.negates(token) for token in (*tiring, *clause.find("too_full")))
    return is_easier or complains or clause.has("lighter")
