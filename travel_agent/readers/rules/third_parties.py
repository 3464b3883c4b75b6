"""Tells when a clause is about someone who is neither the user nor a companion."""

from itertools import dropwhile

from travel_agent.language.scanner import Token
from travel_agent.readers.rules.clauses import TARGETS, TASTE, Clause


def owns_stranger(clause: Clause, speaker: Token) -> bool:
    """ "My ex", 我房东: the subject is not the speaker."""
    following = clause.after(speaker)[:1]
    owns = speaker.has("my") or any(token.has("of") for token in following)
    noun = [token for token in clause.after(speaker)[:4] if not token.has("of")]
    is_own_matter = any(token.has("is") or token.text in ("budget", "limit", "预算") for token in noun)
    is_unknown_noun = owns and bool(noun) and noun[0].is_unknown and not is_own_matter
    return is_unknown_noun or any(token.has("others") for token in following)


def has_stranger(clause: Clause, verb: Token) -> bool:
    lead = clause.before(verb)
    if any(token.has("others") or (token.is_unknown and token.text in "人们者") for token in lead):
        return True
    if any(token.has("self") for token in lead):
        return True  # Only as the owner of someone else, or the speaker would be the subject.
    if any(token.has(TARGETS, "budget fee") for token in lead):
        return False  # "Stuffy museums are boring"
    # English leaves out only "I", so any other word before the verb may be its subject.
    is_english_noun = any(token.is_unknown and token.text.isascii() for token in lead) and verb.has(TASTE, "habit")
    return is_english_noun or (verb.has(TASTE) and any(token.has("you") for token in lead))


def is_strangers_taste(clause: Clause) -> bool:
    """The speaker only describes who has it: "my dog hates…", "the girl I like loves…", 我班上的学生喜欢…."""
    verbs = clause.find(TASTE)
    lead = clause.before(verbs[-1]) if verbs else []
    for article, noun, link in zip(lead, lead[1:], lead[2:], strict=False):
        if article.text == "the" and noun.has("role") and (link.has("self") or link.text in ("in", "at", "from")):
            return True
    backwards = list(dropwhile(lambda token: token.is_idle or token.has("habit also not aux these"), lead[::-1]))
    if backwards and backwards[0].has("animal"):
        return clause.follows(backwards[0], "self") and not clause.has("and with")
    describing = list(dropwhile(lambda token: token.is_unknown, backwards))
    return len(describing) < len(backwards) and bool(describing) and describing[0].text == "的"
