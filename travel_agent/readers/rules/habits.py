"""How someone travels: transport, pace, days and needs."""

from travel_agent.language.scanner import Token
from travel_agent.memory.profile import USER
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.scope import Recorder
from travel_agent.readers.rules.stance import is_about_an_event, stance_on
from travel_agent.readers.rules.tastes import write_note


def read_habits(recorder: Recorder, clause: Clause) -> None:
    if not (clause.is_stated or (recorder.searching and not clause.past)):
        return
    for key in ("transport_mode", "activity_level", "preferred_time"):
        for token in clause.find(key):
            _read_choice(recorder, clause, token, key)
    for token in clause.find("need"):
        _read_need(recorder, clause, token)


def _read_choice(recorder: Recorder, clause: Clause, token: Token, key: str) -> None:
    stance, value = stance_on(clause, token), token[key]
    is_reason = clause.joiner is not None and clause.joiner.text in ("because", "因为") and clause.has_unknown
    if is_about_an_event(clause, token, stance) or (is_reason and not clause.names_subject):
        return
    if stance.sign < 0 and value == "challenging":
        value = "easy"
    elif stance.sign <= 0:
        if stance.sign < 0 and recorder.lasts(clause):
            if any(
                entry.value == value for owner in clause.subjects for entry in recorder.context.profile.find(key, owner)
            ):
                recorder.write_for(clause, key, None, lasting=True, remove=True)
            elif key == "transport_mode" and stance.verb:
                write_note(recorder, clause)
        return
    marked = stance.clause.scope == "lasting" or clause.has("travel pace now key") or recorder.follows_lasting(clause)
    # "I drive" says how I travel, and "my car broke down" does not.
    is_plain = clause.names_subject and not clause.has_unknown and not token.has("date")
    lasting = recorder.lasts(stance.clause) and (marked or is_plain)
    if lasting:
        clause.spent.add(token)
        recorder.write_for(stance.clause, key, value, lasting=True, quote=clause.text)
    elif any(edit.key == key for edit in recorder.findings.wishes) and clause.has("is") and not clause.has("want self"):
        return  # A reason for the choice just made: "taxis, the car is at the garage".
    elif not token.has("date") and (not clause.has_unknown or recorder.requesting or recorder.context.city):
        for _ in stance.clause.subjects[:1]:  # The party moves together, whichever of them it is said of.
            recorder.write(key, value, clause.text, lasting=False)


def _read_need(recorder: Recorder, clause: Clause, token: Token) -> None:
    stance, need = stance_on(clause, token), token["need"]
    if token.has("animal") and (stance.verb or clause.has("fear")) and not clause.has("with go"):
        return  # Liking cats is not travelling with one.
    if clause.has("it") and clause.has("is") and not clause.names_subject and not recorder.searching:
        return
    if clause.scope:
        lasting = clause.is_stated and clause.scope == "lasting"
    elif need == "wheelchair" or clause.has("needs travel"):
        lasting = clause.is_stated and (
            clause.names_subject or clause.has("needs") or clause.subjects != [USER] or recorder.lasts(clause)
        )
    else:
        lasting = clause.is_stated and recorder.follows_lasting(clause)
    # "I can't go without a wheelchair" and 离不开轮椅 deny twice.
    denied = stance.sign < 0 and len(clause.find("not")) % 2 == 1 and not clause.searches
    if stance.sign > 0 or stance.verb is None:
        recorder.write_for(clause, "special_requirements", need, lasting=lasting, remove=denied)
