"""The ways a clause names a person: "my wife", "she", "Mia", "my sister Ann", 我姐的女儿."""

from dataclasses import dataclass
from itertools import pairwise

from travel_agent.common.folding import has_chinese
from travel_agent.language.scanner import Token
from travel_agent.readers.rules.clauses import TASTE, Clause

_VERBS = f"{TASTE} comes travel needs fear age named rules_out with"


@dataclass(eq=False)
class Mention:
    """With a role, `anchor` is whose relative this is; None is the user."""

    first: Token
    last: Token
    role: str | None = None
    name: str | None = None
    pronoun: str | None = None
    anchor: "Mention | None" = None
    typed: str = ""


def find_mentions(clause: Clause) -> list[Mention]:
    tokens, mentions = clause.tokens, list[Mention]()
    index = 0
    while index < len(tokens):
        token = tokens[index]
        held = mentions[-1] if mentions else None
        link = clause.between(held.last, token) if held else []
        name, length = _name_at(clause, index, after_role=bool(held and held.role and not held.name), link=link)
        if (
            token.has("role")
            and not (token.has("mutual") and clause.follows(token, "is"))
            and not clause.follows(token, "you others")
        ):
            owns = held and len(link) < 3 and all(word.has("of") or word.text == "家" for word in link)
            if held and owns and (link or held.pronoun or not token.text.isascii()):
                typed = clause.excerpt(held.last if held.first.has("self") else held.first, token)
                mentions[-1] = Mention(held.first, token, token["role"], anchor=held, typed=typed)
            else:
                mentions.append(Mention(_owner_before(clause, token), token, token["role"]))
        elif (
            name
            and held
            and held.role
            and not held.last.text.endswith(" to")
            and not any(word.text == "of" for word in link)
            and all(word.has("named of is") for word in link)
        ):
            held.name, held.last = name, tokens[index + length - 1]
        elif name:
            mentions.append(Mention(token, tokens[index + length - 1], name=name))
        elif token.has("pronoun") and not clause.has("fact"):
            mentions.append(Mention(token, token, pronoun=token["pronoun"]))
        index += max(1, length)
    _join_role_of(clause, mentions)
    for mention in mentions:
        if mention.first.has("self"):
            clause.spent.add(mention.first)
    return mentions


def is_quoted(clause: Clause, mention: Mention) -> bool:
    """ "My flatmate says it is overrated": whoever only gives an opinion is not of the party."""
    return clause.precedes(mention.last, "says hearsay") and not clause.has("want go needs")


def _join_role_of(clause: Clause, mentions: list[Mention]) -> None:
    """ "The daughter of my cousin" is "my cousin's daughter"."""
    for relative, anchor in reversed(list(pairwise(mentions))):
        link = [token.text for token in clause.between(relative.last, anchor.first)]
        if (
            (link == ["of"] or (not link and relative.last.text.endswith(" to")))
            and relative.role
            and not relative.anchor
            and not relative.first.has("self")
        ):
            typed = f"{anchor.name or anchor.last.typed}'s {relative.last.typed}"
            relative.anchor, relative.typed, relative.last = anchor, typed, anchor.last
            mentions.remove(anchor)


def _owner_before(clause: Clause, role: Token) -> Token:
    """The "my" of "my little sister", which is then not the speaker speaking of themselves."""
    for token in clause.before(role)[:-4:-1]:
        if token.has("self"):
            return token if token.has("my") or has_chinese(token.text) else role
        if not (token.has("of age") or token.is_unknown or token.text in ("little", "big", "old")):
            break
    return role


def _name_at(clause: Clause, index: int, *, after_role: bool, link: list[Token]) -> tuple[str | None, int]:
    """A name and its length in tokens. An unknown word is a name only where nothing else could stand."""
    tokens, token = clause.tokens, clause.tokens[index]
    if token.has("person"):
        return token.typed, 1
    introduced = index > 0 and tokens[index - 1].has("named")
    if has_chinese(token.text):
        length = 0
        while length < 3 and index + length < len(tokens) and _is_name_character(tokens[index + length]):
            length += 1
        is_pet_name = length == 2 and (token.has("name_prefix") or token.text == tokens[index + 1].text)
        is_identified = index == 0 and length > 1 and clause.precedes(tokens[length - 1], "is") and clause.has("role")
        looks_like_name = is_pet_name or is_identified or ((introduced or token.has("surname")) and length > 1)
    else:
        length, looks_like_name = 1, token.is_unknown and (token.typed.istitle() or introduced)
    if not looks_like_name:
        return None, 0
    last = tokens[index + length - 1]
    describes = any(word.has("role") for word in clause.after(last)[:5]) and clause.precedes(last, "is of")
    acts = clause.precedes(last, _VERBS, skip="habit also not and self aux")
    if index == 0 and acts and token.text.isascii():
        # Any word has a capital here, so the verb must agree: "Tom loves", but not "Gotta love".
        acts = any(word.text.split()[0].endswith(("s", "n't")) or word.has("and") for word in clause.after(last)[:3])
    belongs = after_role and all(word.has("named of is") for word in link)
    accompanies = index > 0 and (
        tokens[index - 1].text == "with" or any(word.has("role") for word in tokens[max(0, index - 2) : index])
    )
    describes |= clause.has("mutual") and clause.has("and")
    if not (introduced or describes or acts or belongs or accompanies):
        return None, 0
    return "".join(word.typed for word in tokens[index : index + length]), length


def _is_name_character(token: Token) -> bool:
    return has_chinese(token.text) and token.is_unknown
