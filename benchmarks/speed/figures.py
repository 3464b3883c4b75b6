"""A measured figure beside its target, and how much is measured."""

from dataclasses import dataclass
from statistics import quantiles

from travel_agent.common.texts import LANGS, Lang


@dataclass(frozen=True)
class Effort:
    langs: tuple[Lang, ...]
    starts: int
    sessions: int
    planner_rounds: int
    races: int
    history_turns: int
    chat_turns: int
    model_seconds: float
    tool_seconds: float
    idle_seconds: float


FULL = Effort(
    langs=LANGS, starts=15, sessions=2, planner_rounds=20, races=5, history_turns=20_000, chat_turns=1000,
    model_seconds=1.0, tool_seconds=0.3, idle_seconds=3.0,
)  # fmt: skip
QUICK = Effort(
    langs=("zh",), starts=1, sessions=1, planner_rounds=1, races=1, history_turns=300, chat_turns=10,
    model_seconds=0.05, tool_seconds=0.015, idle_seconds=0.0,
)  # fmt: skip


@dataclass(frozen=True)
class Figure:
    """With no `limit`, it is there to be known and has no target."""

    name: str
    value: float
    unit: str
    limit: float | None = None
    detail: str = ""

    @property
    def misses(self) -> bool:
        return self.limit is not None and not self.value <= self.limit

    def as_row(self) -> str:
        value = f"{self.value:.2f}×" if self.unit == "×" else f"{self.value:.1f} {self.unit}"
        target = "" if self.limit is None else f"{self.limit:g} {self.unit}".replace(" ×", "×")
        verdict = "misses" if self.misses else target and "holds"
        return f"| {self.name} | {value} | {target} | {verdict} | {self.detail} |"


def compare(name: str, value: float, base: float, unit: str, limit: float | None) -> Figure:
    digits = 0 if min(value, base) >= 100 else 1
    return Figure(name, value / base, "×", limit, f"{value:,.{digits}f} against {base:,.{digits}f} {unit}")


def p95(values: list[float]) -> float:
    return quantiles(values, n=20, method="inclusive")[-1]
