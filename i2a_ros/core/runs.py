"""A run as its user sees it: the request, the progress and the result."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from i2a_ros.core.frames import Click, Picture
from i2a_ros.core.objects import Observation, SceneObject
from i2a_ros.core.skills import Cell, Skill

Status = Literal["succeeded", "refused", "ambiguous", "failed", "cancelled"]
Stage = Literal["perceive", "plan", "rehearse", "approve", "move", "check"]
PlannerChoice = Literal["auto", "llm", "grammar"]

PLACEHOLDER = re.compile(r"\{\s*([^{}]*?)\s*\}")  # how an instruction names a picture or a click


@dataclass(frozen=True)
class Request:
    instruction: str
    pictures: Mapping[str, Picture] = field(default_factory=dict)
    points: Mapping[str, Click] = field(default_factory=dict)
    dry_run: bool = False
    program: str | None = None  # runs in place of a planner's
    planner: PlannerChoice | None = None  # None leaves it to the settings
    use_cache: bool = True
    ask_approval: bool = False  # even where the settings do not


@dataclass(frozen=True)
class Rejection:
    """A program that did not pass the type check or the rehearsal."""

    program: str
    reason: str


@dataclass(frozen=True)
class Turn:
    """An earlier goal of the conversation."""

    instruction: str
    program: str
    status: Status
    message: str


@dataclass(frozen=True)
class Brief:
    """All that a planner is told."""

    request: Request
    objects: tuple[SceneObject, ...]
    cell: Cell
    rejections: tuple[Rejection, ...] = ()
    turns: tuple[Turn, ...] = ()  # the recent ones, oldest first
    own_skills: tuple[str, ...] = ()  # the stubs of the user's
    seen: Observation | None = None  # the look that `objects` come from


@dataclass(frozen=True)
class Progress:
    stage: Stage
    message: str = ""
    program: str = ""
    line: int = 0  # the program's line that is running, from 1; 0 if none is
    step: int = 0  # the skill that is running, from 1; 0 before the first
    planned: tuple[Skill, ...] = ()  # the rehearsal's moves


@dataclass(frozen=True)
class Used:
    motion: str = ""
    sam_calls: int = 0
    clip_calls: int = 0


@dataclass(frozen=True)
class Timings:
    """Seconds. `move` is arm time; the others are wall time."""

    perceive: float = 0.0
    plan: float = 0.0
    rehearse: float = 0.0
    move: float = 0.0


@dataclass(frozen=True)
class Candidate:
    """An object that an ambiguous reference may mean, with a pixel that points at it."""

    id: int
    label: str
    pixel: tuple[int, int]
    position: tuple[float, float, float]


@dataclass(frozen=True)
class Result:
    """`dataclasses.asdict` of this is the document that `--json` prints."""

    status: Status
    message: str
    planner: str = ""
    program: str = ""
    motions: int = 0  # skills that reached the arm
    used: Used = Used()
    timings: Timings = Timings()
    candidates: tuple[Candidate, ...] = ()
    notices: tuple[str, ...] = ()
    report: str = ""  # the path of the run's HTML report, if one was kept
    answer: str = ""  # what the program gave to `answer`

    def _repr_html_(self) -> str:
        """For notebooks: the report, if it is on this machine."""
        said = f"<p><b>{self.status}:</b> {html.escape(self.message)}</p>"
        if not Path(self.report).is_file():
            return said
        page = html.escape(Path(self.report).read_text(encoding="utf-8"))
        return f'{said}<iframe sandbox srcdoc="{page}" style="width: 100%; height: 40em; border: 0"></iframe>'
