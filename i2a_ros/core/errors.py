"""Every error that a user, a program or a language model is meant to read."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class I2AError(Exception):
    """Base class. The message says what was wrong and what to try."""


class BadInput(I2AError):
    """A file, setting or argument cannot be used."""


class NotUnderstood(I2AError):
    """A planner cannot write a program for the instruction."""


class ProgramError(I2AError):
    """A program is invalid, crashed, or went past a limit."""


class NotFound(I2AError, LookupError):
    """Nothing on the table fits a reference."""


class Ambiguous(I2AError, LookupError):
    """Several objects fit a reference equally well."""

    def __init__(self, message: str, candidates: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.candidates = tuple(candidates)


class Infeasible(I2AError):
    """A move is out of reach, would collide, or is barred by a guard. It was not started."""


class Fault(I2AError):
    """A device, model, server or other node failed or fell silent."""


class Cancelled(I2AError):
    """The run was stopped on request."""


class EpisodeOver(I2AError):
    """A benchmark's world takes no more skills. This says nothing of success."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest valid choice, or else all of them."""
    valid = sorted(choices)
    if near := difflib.get_close_matches(word.lower(), valid, n=1):
        return f"Did you mean {near[0]!r}?"
    return f"The choices are: {', '.join(valid)}." if valid else "There are none to choose from."
