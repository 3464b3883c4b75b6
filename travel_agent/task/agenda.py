"""What one turn has still to do."""

from dataclasses import dataclass, field

from travel_agent.commands.vocabulary.base import Proposal, Query

MAX_MODEL_CALLS = 8


@dataclass
class Agenda:
    writes: list[Proposal] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)
    taken: list[Query] = field(default_factory=list)
    # Guesses that wait while a model reads the message. They stand only if it neither answers nor corrects them.
    held: list[Proposal] = field(default_factory=list)
    wants_model: bool = False
    model_calls: int = 0
    has_written: bool = False  # The model has made its change for the latest message.
    failed: bool = False
    failure: str = ""  # The id of the text that says why the model failed.
    resumed: str = ""  # The interrupted request that this turn takes up.

    @property
    def is_empty(self) -> bool:
        return not (self.writes or self.queries)

    def look_up(self, query: Query) -> None:
        self.queries = [*(other for other in self.queries if other.purpose != query.purpose), query]
