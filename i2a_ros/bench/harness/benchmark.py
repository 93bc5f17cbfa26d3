"""What a suite of episodes gives the harness. The harness does the rest: workers, resuming, comparing, reporting."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import KW_ONLY, asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

from i2a_ros.bench.harness.rates import Rate
from i2a_ros.core.protocols import Arm, Camera
from i2a_ros.core.runs import Request
from i2a_ros.core.settings import Settings
from i2a_ros.planning.llm.client import configured


@dataclass(frozen=True)
class Outcome:
    """How an episode ended. A suite's `Episode` derives from this and from its job, and has defaults for its own."""

    success: bool
    status: str  # the policy's own; "crashed" if the simulator or the worker did
    message: str
    _: KW_ONLY
    instruction: str = ""
    cause: str = ""  # of what went wrong, where the suite can tell more than the status does
    cpu_seconds: float = 0.0  # of the whole episode, the simulator's included
    report: str = ""  # of its record, from the run's folder

    @classmethod
    def crashed(cls, job: Any, message: str) -> Self:
        return cls(**asdict(job), success=False, status="crashed", message=message, cause="crashed")

    @property
    def job(self) -> Any:
        """A frozen dataclass that says which episode this is. As text, it names the folder of its record."""
        raise NotImplementedError

    @property
    def untrue(self) -> bool:
        return self.status == "succeeded" and not self.success

    @property
    def facts(self) -> tuple[str, ...]:
        """What the judge saw."""
        return ()

    def __str__(self) -> str:
        facts = f" [{'; '.join(self.facts)}]" if self.facts else ""
        return f"{self.job}: {self.instruction}\n    {self.status}: {self.message}{facts}"


Episode = TypeVar("Episode", bound=Outcome)


@dataclass(frozen=True)
class Line:
    """Of a suite's table."""

    name: str
    rate: Rate
    columns: Mapping[str, object] = field(default_factory=dict)  # the suite's own, by heading
    published: Mapping[str, float] = field(default_factory=dict)  # percent, by who reached it
    mean: bool = False  # over other lines


class World(Protocol):
    """One episode of an outside benchmark, as far as a policy may know it."""

    @property
    def camera(self) -> Camera: ...

    @property
    def arm(self) -> Arm: ...

    @property
    def request(self) -> Request: ...


class Benchmark(Protocol[Episode]):
    """It is pickled, for the workers."""

    name: str  # of the folder that its runs go to
    kind: type[Episode]

    def run(self, job: Any, settings: Settings, folder: Path) -> Episode:
        """A failure leaves its record in `folder`. `BadInput` ends the run, and any other error this episode."""

    def lines(self, episodes: Sequence[Episode]) -> list[Line]: ...

    def setup(self, settings: Settings) -> dict[str, object]:
        """All that decides how a job goes. A run is resumed only with the same."""
        return {"settings": settings.model_dump(mode="json", exclude_defaults=True), "llm": asks_llm(settings)}

    def serving(self, settings: Settings) -> AbstractContextManager[Settings]:
        """Keeps up what all the episodes need on this machine, and gives the settings that lead there."""
        return nullcontext(settings)

    def document(self, episodes: Sequence[Episode]) -> dict[str, object]:
        """The suite's own fields of `--json`."""
        return {}

    def remarks(self, episodes: Sequence[Episode]) -> list[str]:
        """Sentences for under the table."""
        return []


def asks_llm(settings: Settings) -> bool:
    return settings.planning.planner != "grammar" and configured(settings.planning)
