"""Decides how long a statement holds, and writes it down.

When it is unclear whether something lasts, it is kept for this conversation only.
"""

from dataclasses import dataclass
from typing import Any

from travel_agent.memory.profile import USER, Edit
from travel_agent.readers.context import Context
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.findings import Findings
from travel_agent.readers.rules.people import People


@dataclass
class Recorder:
    context: Context
    findings: Findings
    people: People
    searching: bool  # Some clause of the message asks for places.
    requesting: bool  # Some clause is about a particular outing.

    def lasts(self, clause: Clause) -> bool:
        if not clause.is_stated:
            return False
        if clause.scope or clause.has("want"):
            return clause.scope == "lasting"
        return self.follows_lasting(clause) or not (self.requesting or (self.context.city and not clause.has("travel")))

    def follows_lasting(self, clause: Clause) -> bool:
        """In 我喜欢博物馆，预算200, the budget goes on with what the sentence began."""
        earlier = clause.previous
        while earlier and earlier.scope is None:
            earlier = earlier.previous
        if earlier is None or clause.scope:
            return False
        return earlier.scope == "lasting" and earlier.is_stated and earlier.subjects == clause.subjects

    def write_for(
        self, clause: Clause, key: str, value: Any, *, lasting: bool, remove: bool = False, quote: str = ""
    ) -> None:
        """For whoever the clause is about."""
        for owner in clause.subjects:
            lasts = lasting and self.people.is_kept(owner)
            if not remove:
                self.people.keep(owner, clause.text, lasting=lasts)
            self.write(key, value, quote or clause.text, lasting=lasts, remove=remove, owner=owner)

    def write(
        self, key: str, value: Any, quote: str, *, lasting: bool, remove: bool = False, owner: str = USER
    ) -> None:
        edits = self.findings.lasting if lasting else self.findings.wishes
        edits.append(Edit(owner=owner, key=key, value=value, quote=quote, remove=remove))
