"""Who each clause is about, who comes along, and how people are related. Nobody is ever guessed."""

from dataclasses import dataclass, field
from itertools import count

from travel_agent.common.folding import fold_name
from travel_agent.common.preferences import label as label_of
from travel_agent.common.roles import (
    ACQUAINTANCES,
    ADULTS,
    CHILD_UNDER,
    CHILDREN,
    ELDERS,
    MEMBERS,
    SENIOR_FROM,
    gender_of,
)
from travel_agent.common.texts import say
from travel_agent.memory.profile import AGE, PERSON, RELATION, USER, Edit, Person
from travel_agent.readers.context import Context
from travel_agent.readers.rules.ages import Age, find_ages, is_afterthought, mark_children, owner_of_age
from travel_agent.readers.rules.children import listed_ages, years_in
from travel_agent.readers.rules.clauses import TASTE, Clause
from travel_agent.readers.rules.findings import Findings
from travel_agent.readers.rules.mentions import Mention, find_mentions, is_quoted
from travel_agent.readers.rules.third_parties import has_stranger, is_strangers_taste, owns_stranger

_YOUNGEST_ADULT = 16
_STATEMENTS = f"{TASTE} need needs fear rules_out diet condition age budget role habit"


@dataclass
class People:
    """The cast of one message. Someone new is stored only once something is said of them."""

    context: Context
    findings: Findings
    known: dict[str, Person] = field(default_factory=dict)
    relations: list[dict[str, str]] = field(default_factory=list)
    recent: list[str] = field(default_factory=list)
    ages: dict[str, int | None] = field(default_factory=dict)
    listed: list[str] = field(default_factory=list)  # The children whose ages the message lists.
    _stored: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.known = self.context.wishes.people() | self.context.profile.people()
        self.relations = self.context.wishes.relations() + self.context.profile.relations()
        self.recent = [label for label in self.context.recent_people if label in self.known]
        self._stored = set(self.context.profile.people())
        entries = (*self.context.profile.entries, *self.context.wishes.entries)
        self.ages = {entry.owner: entry.value for entry in entries if entry.key == AGE}

    def read(self, clause: Clause, last: Clause | None) -> None:
        mark_children(clause)
        self._read_children(clause)
        mentions = find_mentions(clause)
        if self._read_identity(clause, mentions):
            return
        resolved = [(mention, self._resolve(mention)) for mention in mentions]
        resolved = self._without_speaker(clause, resolved)
        self._read_subjects(clause, last, resolved)
        for mention, labels in resolved:
            self._read_company(clause, mention, labels)
        self._mention([label for _, labels in resolved for label in labels])
        # In "taking my dad and he's 80", the pronoun can be told only now.
        self._read_age(clause, [(one, labels or self._resolve(one)) for one, labels in resolved])

    def is_kept(self, label: str) -> bool:
        """Whether a taste of theirs is worth storing: "a colleague" today need not be the same one tomorrow."""
        return label in (USER, *self._stored) or self.known[label].role not in (None, *ACQUAINTANCES)

    def keep(self, label: str, quote: str, *, lasting: bool) -> None:
        """Make sure that the person is on record, in the profile or for this conversation."""
        if label == USER or (label in self._stored and not lasting):
            return
        edits = self.findings.lasting if lasting else self.findings.wishes
        edits.append(Edit(owner=label, key=PERSON, value=self.known[label].model_dump(), quote=quote))
        if lasting:
            self._stored.add(label)
        for relation in self.relations:
            if relation["a"] == label and (relation["b"] == USER or relation["b"] in self._stored or not lasting):
                edits.append(_relation_edit(relation, quote))

    def _read_children(self, clause: Clause) -> None:
        """They are kept for good, as a family does not change from trip to trip."""
        if not (found := listed_ages(clause)) or clause.past or clause.has("others pronoun"):
            return
        role, labels = found[0].tags.get("role", "child"), list[str]()
        for token in found[1]:
            years, token.tags = years_in(token), {"filler": True}
            free = [name for name, one in self.known.items() if one.role in CHILDREN and name not in labels]
            fitting = [name for name in free if self.ages.get(name) == years] or [n for n in free if n not in self.ages]
            numbered = (say(self.findings.lang, "agent.numbered_child", number=number) for number in count(1))
            labels.append(
                fitting[0] if fitting else self._relate(next(n for n in numbered if n not in self.known), role, USER)
            )
            self.ages[labels[-1]], lasting = years, not (clause.question or clause.guess)
            self.keep(labels[-1], clause.text, lasting=lasting)
            edits = self.findings.lasting if lasting else self.findings.wishes
            edits.append(Edit(owner=labels[-1], key=AGE, value=years, quote=clause.text))
        self.listed = labels

    def _without_speaker(
        self, clause: Clause, resolved: list[tuple[Mention, list[str]]]
    ) -> list[tuple[Mention, list[str]]]:
        """In 我妈说她喜欢园林 the two are one person. In 我妈说他喜欢 only the second is the subject."""
        if len(resolved) != 2 or not resolved[1][0].pronoun or len(resolved[0][1]) != 1:
            return resolved
        (speaker, (label,)), (pronoun, _) = resolved
        if not any(token.has("says") for token in clause.between(speaker.last, pronoun.first)):
            return resolved
        return resolved[:1] if self.known[label].gender in (None, pronoun.pronoun) else resolved[1:]

    def _mention(self, labels: list[str]) -> None:
        if labels:
            self.findings.people += [label for label in labels if label not in self.findings.people]
            self.recent = list(self.findings.people)

    def _resolve(self, mention: Mention) -> list[str]:
        """Empty when it cannot be told. Several for a plural, or for "my sister" when there are two."""
        if mention.pronoun == "plural":
            return self.recent if len(self.recent) > 1 or self._is_group(self.recent) else []
        if mention.pronoun:
            fitting = [
                label
                for label in self.recent
                if mention.pronoun == "either" or self.known[label].gender in (None, mention.pronoun)
            ]
            return fitting if len(fitting) == 1 else []
        elders = [label for label in self.findings.people if self.known[label].role in ELDERS]
        if mention.last.has("senior") and elders:  # 带爸妈去，老人走不动
            return elders
        if mention.role is None:
            return [self._named(mention.name or "")]
        anchors = self._resolve(mention.anchor) if mention.anchor else [USER]
        if len(anchors) != 1:
            return []
        roles = (mention.role, *MEMBERS.get(mention.role, ()))
        holders = [found["a"] for found in self.relations if found["b"] == anchors[0] and found["label"] in roles]
        if anchors == [USER]:
            holders += [label for label, person in self.known.items() if person.role in roles and label not in holders]
        if mention.name:
            return [self._give_name(mention.name, holders, mention.role, anchors[0])]
        if mention.last.has("age") and (years := years_in(mention.last)) is not None:
            same_age = [label for label in holders if self.ages.get(label) == years]
            holders = same_age or [label for label in holders if label not in self.ages]
            if not holders and label_of(self.findings.lang, mention.role) in self.known:
                name = say(self.findings.lang, "agent.numbered_child", number=len(self.ages) + 1)
                return [self._relate(name, mention.role, USER)]
        if holders:
            return holders
        label = mention.typed if mention.anchor else label_of(self.findings.lang, mention.role)
        return [self._relate(label, mention.role, anchors[0])]

    def _is_group(self, labels: list[str]) -> bool:
        return bool(labels) and self.known[labels[0]].role in MEMBERS

    def _named(self, name: str) -> str:
        for label, person in self.known.items():
            if fold_name(name) in (fold_name(label), fold_name(person.name or label)):
                return label
        self.known[name] = Person(name=name)
        return name

    def _give_name(self, name: str, holders: list[str], role: str, anchor: str) -> str:
        nameless = [label for label in holders if self.known[label].name is None]
        is_new = all(fold_name(person.name or "") != fold_name(name) for person in self.known.values())
        if is_new and len(nameless) == 1 and role not in ACQUAINTANCES:
            self.known[nameless[0]] = self.known[nameless[0]].replace(name=name)
            return nameless[0]
        return self._relate(self._named(name), role, anchor)

    def _relate(self, label: str, role: str, anchor: str) -> str:
        person = self.known.get(label, Person())
        own_role = role if anchor == USER else person.role
        self.known[label] = person.replace(role=own_role, gender=gender_of(role) or person.gender)
        others = [found for found in self.relations if (found["a"], found["b"]) != (label, anchor)]
        self.relations = [*others, {"a": label, "b": anchor, "label": role}]
        return label

    def _read_identity(self, clause: Clause, mentions: list[Mention]) -> bool:
        """ "Mia is Ann's daughter". Each end is resolved on its own, and one in doubt stores nothing."""
        if len(mentions) != 2:
            return False
        subject, description = mentions
        if (
            (mutual := clause.find("mutual"))
            and clause.follows(mutual[0], "is")
            and mutual[0].start > description.last.start
        ):
            return self._store_relation(
                clause, subject, Mention(mutual[0], mutual[0], mutual[0]["mutual"], anchor=description)
            )
        link = clause.between(subject.last, description.first)
        if not any(token.has("is") for token in link) or not all(t.is_idle or t.has("is not also") for t in link):
            return False
        if description.role is None:
            subject, description = description, subject
        return self._store_relation(clause, subject, description)

    def _store_relation(self, clause: Clause, subject: Mention, description: Mention) -> bool:
        if description.role is None or not clause.is_stated or clause.has("not"):
            return True
        ends = self._resolve(subject), self._resolve(description.anchor) if description.anchor else [USER]
        if any(len(end) != 1 for end in ends) or ends[0] == ends[1]:
            self.findings.unknown_person = True
            return True
        (label,), (anchor,) = ends
        if subject.name and anchor == USER and label not in self._stored:
            del self.known[label]  # "Ann is my sister" may name a sister who is already known.
            (label,) = self._resolve(Mention(subject.first, subject.last, description.role, subject.name))
        self._relate(label, description.role, anchor)
        self.keep(anchor, clause.text, lasting=True)
        self.keep(label, clause.text, lasting=True)
        clause.subjects, clause.names_subject = [label], True
        self._mention([label, *([] if anchor == USER else [anchor])])
        return True

    def _read_subjects(self, clause: Clause, last: Clause | None, resolved: list[tuple[Mention, list[str]]]) -> None:
        verbs = clause.find(TASTE, "fear rules_out condition diet") or clause.find("needs want search has travel habit")
        verb = verbs[0] if verbs else clause.tokens[-1]
        selves = [token for token in clause.find("self") if not owns_stranger(clause, token)]
        selves = [token for token in selves if not token.has("object") or clause.has(_STATEMENTS)]
        speaker = any(token.start <= verb.start for token in selves)
        subjects = [
            (mention, labels)
            for mention, labels in resolved
            if mention.first.start <= verb.start and not _is_company(clause, mention, jointly=clause.has(TASTE))
        ]
        if is_strangers_taste(clause) and not any(mention.name for mention, _ in subjects):
            clause.names_subject = True
        elif subjects:
            clause.names_subject = True
            clause.subjects = [USER] if speaker and clause.has("and") else []
            for mention, labels in subjects:
                is_clear = len(labels) == 1 or mention.pronoun == "plural" or mention.role in MEMBERS
                clause.subjects += labels if is_clear else []
                unsure = not (labels and is_clear) and mention.pronoun != "plural" and not clause.has("fact")
                self.findings.unknown_person |= unsure and clause.is_stated and clause.has(_STATEMENTS)
        elif speaker or (selves and not clause.has("others")):
            clause.subjects, clause.names_subject = [USER], True
        elif verbs and not clause.searches and has_stranger(clause, verb):
            clause.names_subject = True
        else:
            inherits = last and not clause.searches and (clause.previous or not clause.text.isascii())
            clause.subjects = list(last.subjects) if last and inherits else [USER]
        self.findings.about_someone_else |= USER not in clause.subjects and clause.is_stated and clause.has(TASTE)

    def _read_company(self, clause: Clause, mention: Mention, labels: list[str]) -> None:
        joined = _is_company(clause, mention, jointly=False)
        comes = clause.has("comes travel") and (joined or clause.names_subject)
        if clause.past or (clause.question and clause.has("it") and not clause.searches):
            return
        is_had = clause.follows(mention.first, "has", skip="article age amount count")
        introduced = (mention.name and mention.role) or (is_had and mention.role not in ACQUAINTANCES)
        is_anyones = not mention.first.has("self") and clause.follows(mention.first, "suitable", skip="with")
        if is_anyones and clause.scope == "lasting" and mention.role in CHILDREN:  # "Always suitable for children"
            self.findings.lasting.append(Edit(key="special_requirements", value="child_friendly", quote=clause.text))
            return
        habitual = clause.scope == "lasting" and not clause.has(TASTE) and (joined or comes)
        always = habitual or (comes and clause.scope is None and _is_timeless(clause))
        stays_home = (
            clause.has("not refuse absent")
            and not clause.has(TASTE, "fear")
            and (joined or comes or clause.has("go refuse absent"))
        )
        if clause.is_stated and not stays_home and (introduced or always):
            for label in labels:
                self.keep(label, clause.text, lasting=not clause.this_time)
            if habitual and mention.role in CHILDREN:
                self.findings.lasting.append(
                    Edit(key="special_requirements", value="child_friendly", quote=clause.text)
                )
        if stays_home and _is_left_behind(clause, mention):
            self.findings.staying_home += labels
        elif not always and (joined or comes or (clause.scope == "trip" and not is_quoted(clause, mention))):
            self.findings.coming += labels
        for label in labels:
            self.keep(label, clause.text, lasting=False)

    def _read_age(self, clause: Clause, resolved: list[tuple[Mention, list[str]]]) -> None:
        for age in find_ages(clause, self.context):
            token = age.token
            labels = owner_of_age(clause, token, resolved)
            if not labels and not resolved:
                labels = self.recent if is_afterthought(clause) else clause.subjects if clause.names_subject else []
            labels = [label for label in labels if age.years >= _YOUNGEST_ADULT or not self._is_grown(label)]
            clause.spent.add(token)
            if (len(labels) == 1 or clause.has("these")) and not (clause.past or clause.guess):
                for label in labels:
                    self._write_age(clause, label, age)

    def _write_age(self, clause: Clause, label: str, age: Age) -> None:
        """A rough age is not stored as if it were exact. Only the need that follows from it can last."""
        lasting = self.is_kept(label) and not clause.question and (clause.scope != "trip" or label in self._stored)
        if age.is_rough and age.years >= SENIOR_FROM:
            edit = Edit(owner=label, key="special_requirements", value="senior_friendly", quote=clause.text)
            lasting &= label != USER
        elif label == USER or (age.is_rough and not self._belies_role(label, age.years)):
            return
        else:
            edit = Edit(owner=label, key=AGE, value=age.years, quote=clause.text)
            lasting &= not age.is_rough
        self.keep(label, clause.text, lasting=lasting)
        (self.findings.lasting if lasting else self.findings.wishes).append(edit)

    def _is_grown(self, label: str) -> bool:
        return label != USER and self.known[label].role in ADULTS

    def _belies_role(self, label: str, years: int) -> bool:
        """With no age, a son counts as a child and a niece does not."""
        return (years < CHILD_UNDER) != (self.known[label].role in CHILDREN)


def _relation_edit(relation: dict[str, str], quote: str) -> Edit:
    return Edit(owner=relation["a"], key=RELATION, value={"b": relation["b"], "label": relation["label"]}, quote=quote)


def _is_company(clause: Clause, mention: Mention, *, jointly: bool) -> bool:
    """ "With my wife". In 我和我老婆都喜欢, which is said `jointly`, she is a subject instead."""
    skip = "article count amount age role self and party"
    if jointly and clause.follows(mention.first, "and") and not clause.has("go comes"):
        return False
    has_with_us = clause.follows(mention.first, "has", skip=skip) and clause.has("comes")
    return has_with_us or clause.follows(mention.first, "with", skip=skip)


def _is_timeless(clause: Clause) -> bool:
    """ "Ann travels with me" holds in general; "Ann is coming" and 她也去 are about this trip."""
    verbs = [token.text.split()[0] for token in clause.find("comes travel")]
    return any(verb in ("travel", "travels", "comes", "joins", "tags") for verb in verbs)


def _is_left_behind(clause: Clause, mention: Mention) -> bool:
    """ "Without the kids", 我妈这次不去了."""
    return clause.follows(mention.first, "not", skip="with self want") or clause.precedes(
        mention.last, "not refuse absent", skip="this_time is aux"
    )
