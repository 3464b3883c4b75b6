"""Likes and dislikes: of kinds of place, and of things that fit no key and so become notes."""

from itertools import takewhile

from travel_agent.common.folding import fold_text
from travel_agent.common.texts import say
from travel_agent.language.notes import meaning_of, things_named
from travel_agent.language.scanner import Token
from travel_agent.memory.profile import USER
from travel_agent.readers.rules.clauses import TASTE, Clause
from travel_agent.readers.rules.scope import Recorder
from travel_agent.readers.rules.stance import Stance, is_about_an_event, stance_of, stance_on

_LONGEST_NOTE = 200
_CONDITIONS = "rules_out diet condition"
_BARE_REQUEST = "category and wh any article guess want instead self like praise aux need request"
_WITHIN_A_HABIT = "go to want search not self habit category and with preferred_time object"


def read_tastes(recorder: Recorder, clause: Clause) -> None:
    for token in clause.find("category"):
        is_one_place = clause.is_definite(token) and (recorder.context.offer or clause.has("it"))
        if not (is_one_place or _is_no_place(clause, token)):
            _read_kind(recorder, clause, token)


def read_echo(recorder: Recorder, clause: Clause, last: Clause | None) -> None:
    """ "My wife hates museums, but I love them"; "so does my wife"; 我也是."""
    if last is None and clause.is_stated and clause.has("self") and (clause.has("also same aux") or clause.joiner):
        _echo_last_message(recorder, clause)
    kinds = last.find("category") if last and not last.searches else []
    if (
        not last
        or not kinds
        or not clause.is_stated
        or not clause.only(TASTE, "self role person pronoun it these also not aux is now habit go to")
    ):
        return
    verbs = clause.find(TASTE)
    agrees = (
        clause.has("also")
        or bool(clause.joiner and clause.joiner.has("so also"))
        or (clause.has("aux") and not clause.has("not"))
    )
    for token in kinds:
        said = stance_on(last, token)
        sign = stance_of(clause, verbs[0]).sign if verbs else -1 if clause.has("not") else said.sign * agrees
        # Chinese leaves the object out: 游乐园太吵，我受不了. With cards on offer it may be one of those.
        is_topic = sign < 0 and token is last.tokens[0] and last is clause.previous and not recorder.context.offer
        if clause.subjects == last.subjects and (said.verb or not verbs or not (clause.has("it these") or is_topic)):
            continue
        if sign and (verbs or said.verb) and not last.this_time:
            recorder.write_for(clause, _key(sign), token["category"], lasting=True, quote=clause.with_previous(last))
            recorder.findings.kinds = [kind for kind in recorder.findings.kinds if kind != token["category"]]
            clause.echoes = True


def _echo_last_message(recorder: Recorder, clause: Clause) -> None:
    """ "So do I", straight after a companion's taste."""
    entries = recorder.context.profile.entries
    if entries and entries[-1].owner in recorder.context.recent_people and clause.only("self also same aux is"):
        for entry in entries:
            if entry.quote == entries[-1].quote and entry.key in (_key(1), _key(-1)):
                recorder.write(entry.key, entry.value, f"{entry.quote} / {clause.text}", lasting=True)
                clause.echoes = True


def read_notes(recorder: Recorder, clause: Clause) -> None:
    if not clause.is_stated and not (clause.searches and clause.has("diet")):
        return
    if _read_ending(recorder, clause):
        return
    topics = clause.find("trait note ingredient")
    has_condition = any(not clause.negates(token) for token in clause.find(_CONDITIONS))
    fears = any(not clause.negates(token) and not clause.precedes(token, "self it") for token in clause.find("fear"))
    fears_something = fears and (bool(topics) or clause.has_unknown or clause.has("need"))
    is_routine = (
        clause.names_subject
        and clause.scope == "lasting"
        and clause.has("habit")
        and clause.has("stay rest clock eat note")
    )
    if (
        has_condition
        or fears_something
        or (is_routine and not clause.has("amount party"))
        or any(_is_opinion(clause, topic) for topic in topics)
    ):
        write_note(recorder, clause)


def _read_ending(recorder: Recorder, clause: Clause) -> bool:
    """ "I'm not vegetarian any more", 我不晕船了."""
    words = clause.find(_CONDITIONS, "fear")
    if not words or not all(clause.follows(word, "not", skip="article has is habit") for word in words):
        return False
    named, is_allergy = things_named(clause.tokens), clause.has("allergy")
    for owner in clause.subjects:
        for entry in recorder.context.profile.find("notes", owner):
            meaning = meaning_of(entry.value)
            is_named = any(word.has("condition") and word.text in fold_text(entry.value) for word in words)
            if is_named or (named and (meaning.against, meaning.is_allergy) == (named, is_allergy)):
                lasting = not clause.this_time
                recorder.write("notes", entry.value, clause.text, lasting=lasting, remove=True, owner=owner)
    return True


def write_note(recorder: Recorder, clause: Clause) -> None:
    text, previous, following = clause.text, clause.previous, clause.following
    if following and following.has("not") and following.has("trait ingredient") and not following.has(TASTE, "fear"):
        text = following.with_previous(clause)
    if previous and clause.is_fragment and not clause.has("not") and previous.has(TASTE, "fear"):
        text = clause.with_previous(previous)  # In "I hate queues, crowds", the item needs its verb.
    is_personal = clause.has(TASTE, "fear", _CONDITIONS, "habit") or (clause.names_subject and not clause.has("want"))
    lasting = clause.scope != "trip" and (is_personal or recorder.follows_lasting(clause))
    recorder.write_for(clause, "notes", text[:_LONGEST_NOTE], lasting=lasting)


def _key(sign: int) -> str:
    return "attraction_types" if sign > 0 else "avoided_types"


def _is_no_place(clause: Clause, kind: Token) -> bool:
    """The word only helps to name something else: "history books", "my garden", "Linkin Park"."""
    before, after = clause.before(kind)[-1:], clause.after(kind)[:1]
    if any(word.has("media") for word in after) or any(word.has("at_home") for word in before):
        return True
    is_owned = any(word.has("my") for word in before) and not after
    is_named = any(word.is_unknown and word.typed.istitle() for word in (*clause.before(kind)[1:][-1:], *after))
    return clause.has(TASTE) and (is_owned or (is_named and kind.typed.istitle()))


def _read_kind(recorder: Recorder, clause: Clause, token: Token) -> None:
    stance = stance_on(clause, token)
    source, kind = stance.clause, token["category"]
    if source.past or clause.past or not source.subjects:
        return
    quote = clause.with_previous(source)
    if stance.sign == 0:
        if stance.relents and source.is_stated:
            recorder.write_for(source, "avoided_types", kind, lasting=source.scope != "trip", remove=True)
    elif is_about_an_event(clause, token, stance):
        return
    elif _is_qualified(clause, token, stance) or (stance.sign < 0 and _is_only_a_part(recorder, token)):
        if source.is_stated and not (token.has("trait") and _is_opinion(clause, token)):
            write_note(recorder, source)
    elif _is_taste(clause, token, stance):
        if source.is_stated and clause.is_stated:
            recorder.write_for(source, _key(stance.sign), kind, lasting=source.scope == "lasting", quote=quote)
            is_wanted_now = source.scope == "trip" and stance.sign > 0 and USER in source.subjects
            recorder.findings.kinds += _kinds_of(token) * is_wanted_now
            if token.has("trait") and source.scope == "lasting" and stance.sign > 0:
                note = say(recorder.findings.lang, "agent.likes_kind", kind=token.typed)
                recorder.write_for(source, "notes", note, lasting=True, quote=quote)
    elif stance.sign < 0:
        is_rule = recorder.follows_lasting(clause) or (clause.names_subject and not recorder.context.city)
        if is_rule and recorder.lasts(clause) and not (recorder.requesting or clause.has("want has needs")):
            recorder.write_for(clause, "avoided_types", kind, lasting=True)
        elif source.is_stated or recorder.searching:
            recorder.write("avoided_types", kind, quote, lasting=False)
    elif _wins_comparison(clause, token) and not recorder.requesting:
        recorder.write_for(clause, "attraction_types", kind, lasting=True)
    elif not clause.is_report and (recorder.searching or source.scope == "trip" or _is_bare_wish(recorder, source)):
        recorder.findings.kinds += _kinds_of(token)


def _is_only_a_part(recorder: Recorder, kind: Token) -> bool:
    """Not wanting markets leaves the shops. Not wanting malls means no shopping, unless some is liked."""
    clauses, context = recorder.findings.clauses, recorder.context
    likes = (entry.value for held in (context.profile, context.wishes) for entry in held.find("attraction_types"))
    others = ((one, token) for one in clauses for token in one.find("category") if token["category"] == "shopping")
    likes_some = "shopping" in likes or any(stance_on(one, token).sign > 0 for one, token in others)
    return kind.has("trait") and (kind["trait"] == "market" or likes_some)


def _kinds_of(token: Token) -> list[str]:
    return [token["category"], *([token["trait"]] if token.has("trait") else [])]


def _is_bare_wish(recorder: Recorder, clause: Clause) -> bool:
    return clause.only(_BARE_REQUEST) or (
        bool(recorder.context.offer) and not clause.names_subject and not clause.has("is")
    )


def _is_taste(clause: Clause, kind: Token, stance: Stance) -> bool:
    """Said of the kind as a whole, and not of one that is wanted now."""
    source, verb = stance.clause, stance.verb
    if verb is None:
        # "I always visit museums" is a taste; "museums are always shut" and "I always get lost in museums" are not.
        gaps = [clause.between(habit, kind) if source is clause else [] for habit in source.find("habit")]
        is_direct = any(
            all(word.is_idle or word.has(_WITHIN_A_HABIT) or stance.sign < 0 for word in gap) for gap in gaps
        )
        is_ours = source.names_subject or stance.sign < 0 or not source.text.isascii()
        return source.scope == "lasting" and is_direct and is_ours
    between = clause.between(verb, kind) if source is clause else clause.before(kind)
    picks_one = any(word.has("article wh") or (word.has("it") and word.text.isascii()) for word in between)
    picks_one &= not any(word.has("praise") for word in between)  # "I love a good museum" is of them all.
    return not source.searches and not (picks_one and verb.start < kind.start and stance.sign > 0)


def _wins_comparison(clause: Clause, kind: Token) -> bool:
    """ "I'd take parks over museums"."""
    return (
        clause.is_stated and clause.names_subject and clause.precedes(kind, "than") and not clause.precedes(kind, "to")
    )


def _is_qualified(clause: Clause, kind: Token, stance: Stance) -> bool:
    """ "Crowded museums" are not all museums: disliking them is a note, and rules out no kind."""
    if stance.sign > 0 or stance.verb is None or stance.clause is not clause or stance.verb.start > kind.start:
        return False
    attached = list(takewhile(lambda word: not word.has("and go to category"), clause.between(stance.verb, kind)[::-1]))
    if any(word.has("trait note reason wh") for word in attached):
        return True
    if not attached or attached[0].text.endswith("ing"):
        return False
    return (
        any(word.is_unknown for word in attached)
        if attached[0].has("of")
        else attached[0].is_unknown and kind.text.isascii()
    )


def _is_opinion(clause: Clause, topic: Token) -> bool:
    stance = stance_on(clause, topic)
    if stance.sign == 0 or clause.has("it ordinal place") or (clause.has("category") and stance.sign > 0):
        return False
    if stance.verb:
        return True
    is_consequence = clause.previous is not None and clause.previous.has(_CONDITIONS, "fear")
    return stance.sign < 0 and not is_consequence and (clause.names_subject or clause.has("habit want not"))
