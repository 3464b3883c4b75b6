"""Whether a clause states, asks, guesses or recalls; whether it asks for places; and how long it is meant to hold."""

from itertools import pairwise

from travel_agent.common.folding import has_chinese
from travel_agent.language.scanner import Token
from travel_agent.readers.rules.clauses import TASTE, Clause


def read_mood(clause: Clause, ending: str, *, is_quoted: bool) -> None:
    previous = clause.previous
    _read_relative_that(clause)
    clause.question = ending == "?" or _is_worded_as_question(clause)
    if previous and clause.question and clause.only("confirm not wh and"):
        previous.question = True
    _read_sentiment(clause)
    clause.guess = is_quoted or clause.has("guess hearsay")
    clause.past = _is_past(clause)
    clause.searches = _searches(clause)
    if previous:
        carries = clause.joiner is None or clause.joiner.has("and")
        is_new_topic = clause.has("now search want self date city this_time party days request") or clause.question
        clause.question |= previous.question and clause.is_fragment
        clause.guess |= previous.guess and carries and not previous.searches
        clause.past |= previous.past and carries and not is_new_topic
    _read_scope(clause)


def _read_relative_that(clause: Clause) -> None:
    """In "anything that costs less", the word points at no place."""
    for noun, token in pairwise(clause.tokens[:-1]):
        if token.text == "that" and noun.has("article sight category") and not noun.is_idle:
            token.tags = {"filler": True}


def _is_past(clause: Clause) -> bool:
    # 过去 is also "to go over there".
    marks = [token for token in clause.find("past") if not token.has("departs") or clause.has(TASTE, "habit budget")]
    is_supposed = clause.question and clause.has("guess")
    return (
        bool(marks)
        and not is_supposed
        and not clause.has("now want")
        and (clause.has("given_up") or not clause.has("search"))
    )


def _read_sentiment(clause: Clause) -> None:
    """Said of a whole kind, "great" is a liking; and "nothing beats it" denies nothing."""
    kinds = [token for token in clause.find("category") if not clause.is_definite(token)]
    if not kinds or clause.question or clause.has("search seeks want city date place ordinal"):
        return
    for kind in kinds if clause.has("self") and clause.has("is") else ():
        for token in clause.after(kind)[:1]:
            if token.has("devotee"):  # "I'm more of a beach person"
                token.tags = {"like": True}
    if clause.has("nothing") and clause.has("than") and clause.has("praise delight", TASTE):
        for token in clause.find("nothing than article days per_day"):
            token.tags = {"filler": True}
    for token in clause.find("praise delight") if not clause.has(TASTE, "article") else ():
        if token.has("delight") or (token.start > kinds[0].start and not token.has("yes")):
            token.tags = {**token.tags, "like": True}


def _is_worded_as_question(clause: Clause) -> bool:
    tokens = [token for token in clause.tokens if not token.has("and greeting")] or clause.tokens
    for index, token in enumerate(tokens):
        if token.has("wh") and (index < 1 or token.has("search") or has_chinese(token.text)):
            return not _is_rhetorical(tokens, index)
    first, second = tokens[0], tokens[1:2]
    if len(tokens) > 1 and tokens[-1].has("particle"):
        return True  # 要钱不
    has_subject = any(word.has("self you it pronoun") for word in second)
    if clause.previous and first.has("is") and not has_subject:
        return False  # "My budget, all in, is 500"
    is_inverted = (
        first.has("aux")
        and bool(second)
        and not (clause.joiner and len(tokens) == 2)
        and (has_subject or first.has("is any"))
    )
    return is_inverted or first.text in ("is there", "are there")


def _is_rhetorical(tokens: list[Token], index: int) -> bool:
    """没什么兴趣, 去哪儿都开车 and 怎么轻松怎么来 ask nothing."""
    is_denied = index > 0 and tokens[index - 1].has("not")
    is_universal = any(word.text in ("都", "也", "都是") for word in tokens[index + 1 : index + 3])
    return is_denied or is_universal or sum(word.text == tokens[index].text for word in tokens) > 1


def _searches(clause: Clause) -> bool:
    things = [token for token in clause.find("sight category") if not clause.is_definite(token)]
    if clause.past or _describes_one_place(clause):
        return False
    if clause.has("dislike like") and any(
        token.text == "find" and clause.follows(token, "self") for token in clause.tokens
    ):
        return False  # "I find zoos dull"
    if clause.has("seeks") and not clause.has(TASTE, "not habit place ordinal general"):
        return clause.question or bool(things) or clause.has("city any article want request")
    if verbs := [
        token for token in clause.find("search") if not (clause.negates(token) or clause.follows(token, TASTE))
    ]:
        asks_where = any(verb.has("wh") and not verb.text.startswith("有") for verb in verbs)
        is_habit = clause.has("habit travel") and not (clause.question or clause.has("city request"))
        is_of_weather = clause.has("weather") and not (clause.has("rain") and clause.has("guess when seeks"))
        is_of_something_else = is_of_weather or clause.has("general recall", TASTE)
        return not is_habit and (bool(things) or asks_where or not is_of_something_else)
    if clause.has("want") and clause.has("outing") and not clause.has("not", TASTE):
        return True
    if things and clause.question and clause.has("any") and not clause.has("self"):
        return True
    if not things or clause.has(TASTE, "habit") or clause.is_report:
        return False
    # "Just museums" asks for them, while "museums just bore me" does not.
    cues = [t for t in clause.find("want any more article count") if not (t.is_idle and t.start > things[-1].start)]
    cues = [t for t in cues if not (t.has("count") and clause.precedes(t, "is"))]  # 一个是…，一个是… lists.
    is_wanted = any(not clause.negates(token) for token in cues)
    is_priced = clause.has("amount") and clause.has("fee")
    return is_wanted or is_priced or (clause.has("city go free") and not clause.has("not fact travel"))


def _describes_one_place(clause: Clause) -> bool:
    """ "Is it a good place for children?", "Is it free to visit?"."""
    if clause.has("search more"):
        return False
    subjects = [token for token in clause.tokens[:5] if token.has("it") and token.text not in ("there", "here")]
    asks_fee = clause.question and clause.has("free fee") and clause.only("is it free fee seeks go to")
    return asks_fee or any(clause.follows(token, "is") or clause.precedes(token, "is") for token in subjects[:1])


def _read_scope(clause: Clause) -> None:
    previous = clause.previous
    # 以后 is "from now on", except after an event: 开完会以后.
    marks = [
        token
        for token in clause.find("habit")
        if not (token.has("after") and any(w.is_unknown for w in clause.before(token)[-1:]))
    ]
    habitual = bool(marks) and not clause.question
    clause.this_time = clause.has("this_time") or bool(previous and previous.this_time and not habitual)
    if clause.this_time:
        clause.scope = "trip"
    elif habitual:
        clause.scope = "lasting"
        if previous and not previous.this_time and not previous.searches and clause.only("habit self it is"):
            previous.scope = "lasting"  # "…, as usual"
    elif clause.searches or _is_about_an_outing(clause):
        clause.scope = "trip"
    elif clause.has(TASTE):
        clause.scope = "lasting"


def _is_about_an_outing(clause: Clause) -> bool:
    is_dated = any(not token.has("preferred_time") or "step" in token["date"] for token in clause.find("date"))
    if is_dated or clause.has("city place days"):
        return True
    # "I go by bike" is how I travel, while "I'm going by bike" and 我骑车去 are this time.
    is_under_way = any(
        token.text != "go" and not token.has("travel") for token in clause.find("go")
    ) and not clause.has("travel not")
    return (is_under_way or (clause.has("plan arrange") and not clause.has("activity_level"))) and not clause.has(TASTE)
