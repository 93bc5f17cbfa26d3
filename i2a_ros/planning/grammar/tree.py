"""What the grammar makes of a sentence."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from i2a_ros.core.errors import NotUnderstood

Verb = Literal[
    "put", "stack", "push", "sort", "rotate", "swap", "hold", "remove", "tower", "arrange", "fill",
    "restore", "undo", "define", "repeat", "follow", "mention", "keep", "amend", "if", "else",
    "release", "ask", "reply", "home", "emptied", "kit",
]  # fmt: skip
# "limit" narrows down a thing, "goal" says where it goes, "either" may do both, "manner" says how.
Role = Literal["limit", "goal", "either", "manner"]

SIDES = {"left": (1, -1), "right": (1, 1), "north": (0, -1), "south": (0, 1)}  # axis and sign
DIAGONALS = {
    "north left": "northwest",
    "north right": "northeast",
    "south left": "southwest",
    "south right": "southeast",
}


class Unclear(NotUnderstood):
    """The reason alone. The planner adds what to try."""


@dataclass(frozen=True)
class Thing:
    """A reference to objects, or to a named place."""

    kind: Literal["words", "picture", "click", "place", "pronoun"] = "words"
    name: str = ""  # the pronoun, or the token that stands for the picture, click or place
    noun: str = ""  # singular; "one" and "" borrow an earlier noun
    looks: tuple[str, ...] = ()  # the words before the noun
    colors: tuple[str, ...] = ()  # "the red and blue blocks": some of each
    amount: Literal["the", "any", "all"] = "the"
    count: int = 0  # 0 if no number is given
    other: bool = False  # none of those that were mentioned before
    limits: tuple[Link, ...] = ()
    said: str = field(default="", compare=False)

    @property
    def many(self) -> bool:
        return self.amount == "all" or self.count > 1

    def limited(self, *limits: Link) -> Thing:
        return replace(self, limits=(*self.limits, *limits))


@dataclass(frozen=True)
class Link:
    """A phrase that follows a thing: "in the bowl", "nearest the star", "by 30 degrees"."""

    relation: str
    role: Role = "limit"
    anchors: tuple[Thing, ...] = ()
    word: str = ""  # a side, measure, aspect or description, as the relation needs
    numbers: tuple[float, ...] = ()  # metres, clockwise degrees, or a rank
    negated: bool = False
    earlier: bool = False  # it held before anything moved
    paused: bool = field(default=False, compare=False)  # a comma or a bracket stands before it
    said: str = field(default="", compare=False)


@dataclass(frozen=True)
class Chain:
    """A thing and the phrases after it, before it is known what each of them belongs to."""

    head: Thing
    links: tuple[Link, ...] = ()
    after_then: bool = False


@dataclass(frozen=True)
class Clause:
    verb: Verb
    chains: tuple[Chain, ...] = ()
    word: str = ""  # the word being defined, the goal picture's token, or what is asked
    first: bool = False  # "but first ..."
    instead: bool = False  # it may take back what was said before
    verbless: bool = False


@dataclass(frozen=True)
class Step:
    """One action with every phrase attached."""

    verb: Verb
    things: tuple[Thing, ...] = ()
    goal: Link | None = None
    manner: tuple[Link, ...] = ()
    word: str = ""
    after_then: bool = False

    def how(self, relation: str) -> Link | None:
        return next((link for link in self.manner if link.relation == relation), None)


Reading = tuple[Step, ...]

IT = Thing("pronoun", "it", said="it")
IMPLIED = Thing("pronoun", "", said="it")  # "pick up the blocks and put in the bowl"
EVERYTHING = Thing(noun="object", amount="all", said="everything")


def as_limit(link: Link) -> Link:
    """The link where it cannot be a goal."""
    return replace(link, role="limit") if link.role == "either" else link
