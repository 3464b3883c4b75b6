"""The learned reader fills in and corrects the general rules' findings, where words were left that they do not know."""

import re
from collections.abc import Sequence

from travel_agent.commands.vocabulary.base import Feedback, Proposal, Trust
from travel_agent.commands.vocabulary.writes import Remember, SetWishes
from travel_agent.language.scanner import Token
from travel_agent.memory.profile import PERSON, RELATION, USER, Edit
from travel_agent.readers.learned.features import NO_ROLE, clauses_in, role_features
from travel_agent.readers.learned.statements import Part, facts_in, part_of, sentences_of, topic_of
from travel_agent.readers.learned.weights import load_weights
from travel_agent.readers.rules.clauses import TARGETS, Clause
from travel_agent.readers.rules.statements import leave_unstored, mark_private
from travel_agent.readers.weighing import Evidence

_PLAIN, _LIKELY, _WORTH_ASKING = 0.8, 0.55, 0.25
_VERDICTS: dict[str, Feedback] = {"accept": "accepted", "reject": "rejected", "more": "more", "sold_out": "sold_out"}
_MOST_CLAUSES = 8
_QUOTED = re.compile('[“"「•]')  # Someone else's words, or a masked secret.


def heed_requests_for_secrecy(text: str, evidence: Evidence) -> None:
    """Before any other reader, since a private message goes to no model."""
    findings = evidence.findings
    parts = [Part(evidence.words, text, evidence.odds), *_clauses(text, evidence)]
    if findings.reminder or not any(clause.has_unknown for clause in findings.clauses):
        return
    if max(part.odds["unstored"] for part in parts) > _LIKELY:
        leave_unstored(findings)
    elif max(part.odds["private"] for part in parts) > _LIKELY:
        findings.asks -= {"undo", "forget", "forget_all"}
        mark_private(findings)


def read_again(text: str, evidence: Evidence) -> list[Proposal]:
    """Amends the findings, and returns the memory writes that are the learned reader's own."""
    findings = evidence.findings
    if not evidence.words or findings.reminder or findings.mistaken or findings.lists_places:
        return []
    whole = Part(evidence.words, text.strip(" .。\n"), evidence.odds)
    if "private" in findings.asks:
        _keep_private_words(text, evidence)
        return []
    if whole.odds["history"] > _LIKELY and not findings.lasting:
        findings.asks.add("history")
        return []
    if "unstored" in findings.asks:
        return []
    if (
        whole.odds["new_trip"] > _LIKELY
        and (findings.city or findings.region)
        and (findings.days or 0) > 1
        and not findings.asks & {"weather", "eat", "stay"}
    ):
        findings.asks = (findings.asks - {"general", "vague"}) | {"plan"}
    if not any(clause.has_unknown for clause in findings.clauses) and (findings.has_purpose or findings.city):
        return []
    sentences = sentences_of(text, evidence.words)
    parts = [whole] if len(sentences) < 2 else sentences
    homes = _read_home([whole, *sentences, *_clauses(text, evidence)], evidence)
    _read_reaction(whole, evidence)
    if (
        homes
        or whole.odds["remark"] > _LIKELY
        or findings.asks & {"undo", "forget", "forget_all", "recall"}
        or findings.reason == "visited"
    ):
        return homes
    proposals = [one for part in parts for one in _read_statement(part, evidence)]
    return proposals or (_read_statement(whole, evidence) if parts != [whole] else [])


def _clauses(text: str, evidence: Evidence) -> list[Part]:
    clauses = clauses_in(evidence.words)
    return [part_of(text, words) for words in clauses[:_MOST_CLAUSES] if len(words) > 2] if clauses[1:] else []


def _within(part: Part, clauses: Sequence[Clause]) -> list[Clause]:
    return [clause for clause in clauses if part.span[0] <= clause.tokens[0].start < part.span[1]]


def _keep_private_words(text: str, evidence: Evidence) -> None:
    """Whatever is said beside the request is what it is about."""
    findings = evidence.findings
    told = [
        part.said
        for part in _clauses(text, evidence)
        if part.odds["private"] < _WORTH_ASKING
        and any(
            one.has_unknown and one.is_stated and one.has("self") and not one.has("private it")
            for one in _within(part, findings.clauses)
        )
    ]
    if told and not findings.wishes:
        findings.lasting += [Edit(key="notes", value=words, quote=words) for words in told]
        mark_private(findings)


def _read_home(parts: Sequence[Part], evidence: Evidence) -> list[Proposal]:
    findings = evidence.findings
    best = max(parts, key=lambda part: part.odds["home"])
    odds = (best.odds["home"] + max(parts[0].odds["home"], parts[0].odds["several"])) / 2
    cities: dict[int, Token] = {one.start: one for clause in findings.clauses for one in clause.find("city")}
    # A city that answers a question, corrects one or ends a journey is where the user is going.
    is_going = (
        evidence.context.awaiting == "city"
        or findings.asks & {"correct", "repeat"}
        or (findings.origin and findings.city)
    )
    if odds < _WORTH_ASKING or is_going or any(edit.key == "home_city" for edit in findings.lasting):
        return []
    roles = load_weights("roles")
    chances = {
        word.start: roles.odds(role_features(best.words, index, "home"), (NO_ROLE, "city"))["city"]
        for index, word in enumerate(best.words)
        if word.start in cities and word.mark
    }
    if not chances:
        return []
    city = cities[max(chances, key=chances.__getitem__)]["city"]
    if odds < _LIKELY and (findings.asks & {"search", "plan", "weather"} or evidence.context.city):
        return []
    # A wrong home would steer every later chat, so this reader only ever asks.
    if not (findings.asks or evidence.context.city):
        findings.legs = []
    findings.unread = [text for text in findings.unread if text not in best.said]
    edit = Edit(key="home_city", value=city.name("en"), quote=best.said)
    return [Proposal((Remember(edits=(edit,)),), "guess", best.said, "learned")]


def _read_reaction(part: Part, evidence: Evidence) -> None:
    findings, context, odds = evidence.findings, evidence.context, part.odds
    has_subject = findings.places or (context.offer and not context.has_plan)
    is_open = any(clause.has_unknown for clause in findings.clauses) or not findings.has_purpose
    if not has_subject or findings.rating or (findings.city and not findings.places):
        return
    if odds["visited"] > _LIKELY and not any(clause.question for clause in findings.clauses):
        findings.feedback, findings.reason, findings.facts, findings.day = "rejected", "visited", [], None
        findings.wishes = []
        return
    act = max(_VERDICTS, key=odds.__getitem__)
    needed = _PLAIN if findings.has_purpose and "vague" not in findings.asks else _LIKELY - 0.15
    if (
        is_open
        and odds[act] > needed
        and context.offer
        and not context.has_plan
        and findings.feedback != _VERDICTS[act]
    ):
        findings.feedback, findings.facts, findings.unread = _VERDICTS[act], [], []
        findings.asks -= {"general", "vague"}


def _read_statement(part: Part, evidence: Evidence) -> list[Proposal]:
    findings, context = evidence.findings, evidence.context
    clauses, lasts, wished = _within(part, findings.clauses), part.odds["taste"], part.odds["wish"]
    has_topic = any(
        clause.has_unknown or clause.has(TARGETS, "rules_out diet condition stay general") for clause in clauses
    )
    if not has_topic or max(lasts, wished) < _WORTH_ASKING:
        return []

    def own(edits: list[Edit]) -> list[Edit]:
        return [one for one in edits if one.key not in (PERSON, RELATION) and any(c.text in one.quote for c in clauses)]

    kept, held = own(findings.lasting), own(findings.wishes)
    is_marked = any(clause.this_time for clause in clauses)
    if kept or (held and (is_marked or lasts < _LIKELY)):
        return []
    owners = {owner for clause in clauses if clause.names_subject for owner in clause.subjects} or {USER}
    is_own = USER in owners and not (
        findings.about_someone_else and not any(c.names_subject and USER in c.subjects for c in clauses)
    )
    is_hedged = any(len(one.find("not")) > 1 or one.has("says hearsay") or one.question for one in clauses)
    is_plain = is_own and not (is_hedged or findings.lasting or findings.day or findings.city)
    if ("correct" in findings.asks and (findings.day or findings.city)) or _QUOTED.search(part.said):
        return []
    if clauses and all(one.has("hearsay") and one.has("not") for one in clauses):
        return []  # A taste that is reported or disowned is not the user's own.
    trust: Trust = "likely" if max(lasts, wished) > _PLAIN and is_plain else "guess"
    if held and not is_own and not any(clause.has("self") for clause in clauses) and not findings.coming:
        return []
    if held:  # The rules know what is said, and not that it lasts.
        if findings.asks & {"plan", "search"} and lasts < _PLAIN:
            return []
        people = [
            one for one in findings.wishes if one.key in (PERSON, RELATION) and any(one.owner == e.owner for e in held)
        ]
        is_taste = all(edit.key.endswith("_types") or edit.key == "notes" for edit in held)
        return [Proposal((Remember(edits=(*people, *held)),), trust if is_taste else "guess", part.said, "learned")]
    if not is_own and not all(owner in (USER, *context.profile.people()) for owner in owners):
        return []  # What a stranger to the profile likes is only talk.
    topic = topic_of(part)
    currency = context.home_currency or ("CNY" if findings.lang == "zh" else "USD")
    owner = USER if USER in owners else min(owners)
    people = [one for one in findings.wishes if one.key in (PERSON, RELATION) and one.owner == owner]
    edits = [
        Edit(owner=owner, key=key, value=value, quote=part.said)
        for key, value in facts_in(part, topic, findings.lang, currency)
    ]
    if wished > lasts or is_marked:
        is_clear = wished + lasts > _LIKELY and topic.name not in ("other", "diet") and topic.odds > _LIKELY
        return [Proposal((SetWishes(edits=(*people, *edits)),), "likely", part.said, "learned")] if is_clear else []
    if lasts < _LIKELY and (findings.feedback or findings.facts or findings.asks - {"general", "vague"}):
        return []
    if edits[0].key == "notes" and findings.kinds and "search" in findings.asks:
        return []  # The rules have read what is asked for, and a note would only repeat the request.
    if lasts > _LIKELY and len(clauses) == len(findings.clauses) and not findings.asks & {"plan", "weather"}:
        findings.feedback, findings.kinds, findings.facts, findings.leanings = None, [], [], []
        findings.asks -= {"general", "vague", "eat", "stay", "search"}
    is_doubtful = edits[0].key != "notes" and topic.odds < _LIKELY
    return [Proposal((Remember(edits=(*people, *edits)),), "guess" if is_doubtful else trust, part.said, "learned")]
