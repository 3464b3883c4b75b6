"""Reads "forget that I like bars", "undo" and "keep that private"."""

from travel_agent.common.folding import fold_text
from travel_agent.common.preferences import KEYS, label
from travel_agent.common.texts import LANGS
from travel_agent.memory.profile import PERSON, USER, Edit, Entry
from travel_agent.readers.context import Context
from travel_agent.readers.rules.clauses import TARGETS, Clause
from travel_agent.readers.rules.findings import Findings


def is_forgetting(clause: Clause) -> bool:
    if clause.previous and clause.is_fragment:
        return is_forgetting(clause.previous) if not clause.previous.is_fragment else False
    commands = clause.commands("forget remove" if clause.has("stored") else "forget")
    confesses = bool(commands) and clause.follows(commands[0], "self", skip="habit") and not clause.has("object like")
    confesses = confesses and not any(word.has("with") for word in clause.before(commands[0]))  # 给我删掉
    return bool(commands) and not confesses and not clause.has("remind place ordinal weather day_number")


def read_forgetting(clause: Clause, people: list[str], context: Context, findings: Findings) -> None:
    owners = people or [USER]
    held = [(entry, findings.lasting) for entry in context.profile.entries]
    held += [(entry, findings.wishes) for entry in context.wishes.entries]
    has_topic = clause.has(TARGETS, "budget rules_out diet condition party key")
    for entry, edits in held:
        whole_person = entry.key == PERSON and not has_topic
        if entry.owner in owners and (whole_person or _is_meant(clause, entry)):
            edits.append(Edit(owner=entry.owner, key=entry.key, value=entry.value, quote=clause.text, remove=True))
    if has_topic or people or findings.lasting or findings.wishes:
        findings.asks.add("forget")
    elif clause.has("everything"):
        findings.asks.add("forget_all")
    elif clause.has("it hearsay past") and not clause.has("stop"):
        findings.asks.add("undo")


def _is_meant(clause: Clause, entry: Entry) -> bool:
    if entry.key not in KEYS:
        return False
    if entry.key == "notes":
        topics = clause.find("trait note ingredient rules_out diet condition")
        return any(token.text.removesuffix("s") in fold_text(entry.value) for token in topics)
    tag = {"attraction_types": "category", "avoided_types": "category", "special_requirements": "need"}.get(
        entry.key, entry.key
    )
    if any(token[tag] == entry.value for token in clause.find(tag) if tag != "budget"):
        return True
    names_key = any(fold_text(label(lang, entry.key)) in fold_text(clause.text) for lang in LANGS)
    names_key |= any(token["key"] == entry.key for token in clause.find("key"))
    return (names_key and not clause.has("category")) or (entry.key == "group_size" and clause.has("party"))
