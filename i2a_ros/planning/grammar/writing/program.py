"""The program's text as it grows, and what the instruction has spoken of so far."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import CONTAINERS
from i2a_ros.planning.grammar.tree import Link, Step, Thing


def literal(text: str) -> str:
    """The only way by which a user's words enter a program."""
    return json.dumps(text, ensure_ascii=False)


@dataclass(frozen=True)
class Value:
    """A variable of the program that holds an object, or a list of them."""

    name: str
    many: bool = False
    noun: str = ""
    seen_at: int = -1  # how many moves had been written when it was looked up

    @property
    def items(self) -> str:
        return self.name if self.many else f"[{self.name}]"


def joined(values: Iterable[Value]) -> str:
    """An expression for one list of them all, in order."""
    values = list(dict.fromkeys(values))
    if len(values) == 1:
        return values[0].items
    return "[" + ", ".join("*" * value.many + value.name for value in values) + "]"


@dataclass
class Talk:
    """What "it", "them", "the other" and "there" can refer to."""

    subjects: list[Value] = field(default_factory=list)  # of the last step
    clause_subjects: list[Value] = field(default_factory=list)
    target: Value | None = None  # the object that the last step's goal or origin named
    goal: Link | None = None
    step: Step | None = None
    held: Thing | None = None  # picked up, and not yet given a place
    mentioned: list[Value] = field(default_factory=list)
    moved: list[Value] = field(default_factory=list)  # once for each move
    turned: list[Value] = field(default_factory=list)  # once for each of those moves that only turned it
    lifted: list[Value] = field(default_factory=list)  # "pick up ..."
    kept: list[Value] = field(default_factory=list)  # to be left alone
    filled: list[Value] = field(default_factory=list)  # targets of the moves that wait to be flushed
    turn: float = 0.0  # the last one, in clockwise degrees
    summit: Value | None = None  # the top of the last stack
    nouns: list[str] = field(default_factory=list)
    subject_noun: str = ""
    shared_colors: tuple[str, ...] = ()  # what a later "one" takes over with the noun
    meanings: dict[str, Thing | Value | None] = field(default_factory=dict)  # None: taught to perception
    looked_up: dict[tuple[str, int], Value] = field(default_factory=dict)  # by expression and moves done
    recalled: list[Value] = field(default_factory=list)  # what comes from the last turn, until this one has a step
    unused_words: set[str] = field(default_factory=set)


class Program:
    """Lines that look things up, then lines that move them.

    The moves of a clause wait for `flush`, so that all its references mean the table as the speaker saw it.
    """

    def __init__(self) -> None:
        self.moves = 0  # how many times `move` was called
        self.moves_done = 0  # how many of those are flushed
        self._lines: list[str] = []
        self._waiting: list[str] = []
        self._names: Counter[str] = Counter()
        self._indent = ""
        self._if_used: dict[str, str] = {}
        self._helpers: list[str] = []
        self._last_move = 0  # how many lines it has
        self._last_move_at = 0  # where those begin, once they are flushed

    def line(self, *lines: str) -> None:
        self._lines += [self._indent + line for line in lines]

    def move(self, *lines: str) -> None:
        self._waiting += lines
        self._last_move = len(lines)
        self.moves += 1

    def flush(self) -> None:
        self.line(*self._waiting)
        if self._waiting:
            self._last_move_at = len(self._lines) - self._last_move
        self._waiting, self.moves_done = [], self.moves

    def refuse_if(self, condition: str, reason: str) -> None:
        self.line(f"if {condition}:", f"    refuse({literal(reason)})")

    def name(self, *words: str, many: bool = False) -> str:
        """A new variable's name, made only of words that the package knows."""
        known = [word for word in words if word.isalpha() and (word in vocabulary.APPEARANCE or word in CONTAINERS)]
        stem = "_".join("item" if word in ("object", "one") else word for word in known[-2:]) or "item"
        return self.unique(stem + ("" if not many else "es" if stem[-1] in "sxh" else "s"))

    def unique(self, stem: str) -> str:
        self._names[stem] += 1
        return stem if self._names[stem] == 1 else f"{stem}_{self._names[stem]}"

    def bind(self, expression: str, thing: Thing, many: bool) -> Value:
        value = Value(self.name(*thing.looks, thing.noun, many=many), many, thing.noun, self.moves_done)
        self.line(f"{value.name} = {expression}")
        return value

    def start(self) -> str:
        """The variable that holds the scene as it was before any move."""
        return self.if_used("start", "observe()")

    def if_used(self, name: str, expression: str) -> str:
        """A variable that is set before all else, if any line uses it."""
        self._if_used[name] = expression
        return name

    def before_last_move(self) -> str:
        """A variable that holds the scene as it was before the last move."""
        name, line = self.unique("before"), self._lines[self._last_move_at]
        self._lines.insert(self._last_move_at, f"{line.removesuffix(line.lstrip())}{name} = observe()")
        return name

    def helper(self, definition: str) -> None:
        if definition not in self._helpers:
            self._helpers.append(definition)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.line(header)
        self._indent += "    "
        yield
        self._indent = self._indent[:-4]

    def text(self) -> str:
        used = set(re.findall(r'"(?:\\.|[^"\\])*"|\w+', "\n".join(self._lines)))
        first = [f"{name} = {value}" for name, value in self._if_used.items() if name in used]
        return "\n".join(self._helpers + first + self._lines)
