"""The benchmark's tasks and levels, as its paper numbers them."""

from __future__ import annotations

from typing import Literal

from i2a_ros.core.errors import BadInput, suggest

Form = Literal["pictures", "words", "clicks"]  # how a prompt names an object
PerceiverChoice = Literal["specialised", "robot"]
# What the cell calls its motion. A record keeps that, and so is replayed by the perceiver that made it.
MOTIONS = {"specialised": "vimabench", "robot": "vimabench-robot"}

TASKS = (
    "visual_manipulation",
    "scene_understanding",
    "rotate",
    "rearrange",
    "rearrange_then_restore",
    "novel_adj",
    "novel_noun",
    "novel_adj_and_noun",
    "twist",
    "follow_motion",
    "follow_order",
    "sweep_without_exceeding",
    "sweep_without_touching",
    "same_texture",
    "same_shape",
    "manipulate_old_neighbor",
    "pick_in_order_then_restore",
)
PARTITIONS = {
    1: "placement_generalization",
    2: "combinatorial_generalization",
    3: "novel_object_generalization",
    4: "novel_task_generalization",
}
_NOVEL = (8, 10, 13, 14)
_USUAL = tuple(number for number in range(1, len(TASKS) + 1) if number not in _NOVEL)
_NUMBERS = {1: _USUAL, 2: _USUAL, 3: tuple(number for number in _USUAL if number != 12), 4: _NOVEL}


def number_of(task: str) -> int:
    return TASKS.index(task) + 1


def tasks_of(level: int) -> tuple[str, ...]:
    if level not in _NUMBERS:
        raise BadInput(f"VIMABench has the levels 1 to 4, and no level {level}.")
    return tuple(TASKS[number - 1] for number in _NUMBERS[level])


def task_named(text: str) -> str:
    """A task by its name, in any letter case, or by its number."""
    name = text.strip().lower().replace("-", "_")
    if name.isdecimal() and 1 <= int(name) <= len(TASKS):
        return TASKS[int(name) - 1]
    if name not in TASKS:
        raise BadInput(f"VIMABench has no task {text!r}. {suggest(name, TASKS)}")
    return name


def levels_of(task: str) -> tuple[int, ...]:
    return tuple(level for level in PARTITIONS if task in tasks_of(level))
