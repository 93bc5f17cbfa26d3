"""What the page sends, and what it is shown of each goal."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from i2a_ros import BadInput, Obj, Seen
from i2a_ros.core.limits import MAX_INSTRUCTION_CHARS, MAX_PICTURES
from i2a_ros.core.runs import Candidate, Status
from i2a_ros.session.seen import Pixels

Id = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{32}$")]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120)]


class Mark(BaseModel, allow_inf_nan=False):
    """A click. If it was on an object, the goal runs only while one of that name lies there."""

    u: float
    v: float
    label: str = Field("", max_length=200)

    def object_in(self, seen: Seen) -> Obj:
        if (obj := seen.at(self.u, self.v)) is None or obj.obj.label != self.label:
            raise BadInput(f"The {self.label or 'object'} is no longer where it was clicked. Click it again.")
        return obj


class Sentence(BaseModel):
    instruction: str = Field(min_length=1, max_length=MAX_INSTRUCTION_CHARS)
    points: dict[Name, Mark] = Field({}, max_length=MAX_PICTURES)
    pictures: dict[Name, Id] = Field({}, max_length=MAX_PICTURES)  # as they were uploaded


class Job(Sentence):
    version: Literal[1] = 1
    name: Name


class Goal(Sentence):
    id: Id  # the page makes it, so that a goal that arrives twice is done once
    ask: bool = True  # for approval
    rehearse: bool = False
    queued: bool = False  # it follows another goal, and does not start by itself if that has ended
    answers: Id | None = None  # the goal whose "which one?" its one click answers


class Route(BaseModel):
    way: Pixels
    outline: Pixels


class Entry(BaseModel):
    """One turn of the conversation. Without a goal, it is a note."""

    id: Id
    goal: Goal | None = None
    started: str = Field(default_factory=lambda: datetime.now().astimezone().isoformat(timespec="seconds"))
    stage: str = "wait"
    status: Status | None = None  # None until it has ended
    message: str = ""
    program: str = ""
    line: int = 0
    step: int = 0
    routes: list[Route] = []
    question: int = 0  # counts the requests for approval; an answer names the one that it saw
    candidates: tuple[Candidate, ...] = ()
    notices: tuple[str, ...] = ()
    has_report: bool = False
    photos: list[str] = []  # the names of those in `jpegs`
    jpegs: dict[str, bytes] = Field({}, exclude=True)
    called_off: bool = Field(False, exclude=True)


class Run(BaseModel):
    """A line of the history."""

    version: Literal[1] = 1
    id: Id
    started: str
    instruction: str
    rehearsal: bool
    status: Status | None = None  # None while it runs, or if the console was killed
    message: str = ""
    motions: int = 0
    seconds: float = 0.0
    report: str = ""
