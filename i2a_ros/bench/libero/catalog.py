"""The benchmark's suites, and the names of its tasks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from i2a_ros.core.errors import BadInput, Fault, suggest

if TYPE_CHECKING:
    from i2a_ros.bench.libero.remote import Remote

SUITES = tuple(f"libero_{base}_{change}" for base in ("object", "goal", "spatial") for change in ("swap", "task"))


def suite_named(text: str) -> str:
    """In any letter case, and with or without `libero_`."""
    return f"libero_{text.strip().lower().replace('-', '_').removeprefix('libero_')}"


def suite_and_number(text: str) -> tuple[str, int]:
    """Of a task that is named SUITE/N. A number alone is one of the first suite."""
    suite, _, number = text.strip().rpartition("/")
    if not number.isdecimal():
        raise BadInput(f"A task of LIBERO is its suite and its number, such as {SUITES[0]}/0, not {text!r}.")
    return suite_named(suite or SUITES[0]), int(number)


def task_named(text: str) -> str:
    return "{}/{}".format(*suite_and_number(text))


def rooms_of(remote: Remote, suite: str, tasks: list[int], last_state: int) -> dict[int, str]:
    """Where these tasks of a suite are set, or all of them. Raises `BadInput` unless each has the start state."""
    if suite not in remote.suites:
        raise BadInput(f"LIBERO has no suite {suite!r}. {suggest(suite, remote.suites)}")
    try:
        known: list[tuple[str, int]] = remote.ask("tasks", suite)
    except Fault as fault:
        raise BadInput(f"This LIBERO lists the suite {suite}, but cannot read its files. {fault}") from fault
    for task in (tasks := tasks or list(range(len(known)))):
        if task >= len(known):
            raise BadInput(f"{suite} has the tasks 0 to {len(known) - 1}, and no task {task}.")
        if last_state >= (states := known[task][1]):
            raise BadInput(f"{suite}/{task} has {states} start states, from 0, and no state {last_state}.")
    return {task: known[task][0] for task in tasks}
