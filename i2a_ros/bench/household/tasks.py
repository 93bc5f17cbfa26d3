"""The household suite's episodes. A seed's arm alternates, and its destination goes round."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from i2a_ros.bench.harness.judging import Want
from i2a_ros.bench.harness.trials import ARMS, Goal, Job, Trial, profile_of
from i2a_ros.bench.household.holding import can_hold, has_room
from i2a_ros.bench.household.scans import Scan, read_scans
from i2a_ros.bench.household.tables import DESTINATIONS, destination, fits, lay, movable, words
from i2a_ros.core.errors import BadInput

KINDS = ("name", "click", "absent", "group")
_TRIES = 100


def draw(job: Job, folder: Path, arms: Sequence[str] = ARMS) -> Trial:
    scans, random = read_scans(folder), np.random.default_rng([job.seed, KINDS.index(job.kind)])
    pool = movable(scans)
    for attempt in range(2 * _TRIES if pool else 0):
        arm = arms[(job.seed + attempt // _TRIES) % len(arms)]  # the other, if nothing in the folder suits this one
        said, chosen, others = (_group if job.kind == "group" else _single)(pool, arm, random)
        items = [scan.item() for scan in chosen]
        if not items or not all(can_hold(arm, item) for item in items):
            continue
        turns = (destination(scans, DESTINATIONS[(job.seed // 2 + turn) % 3], random) for turn in range(3))
        into = next((container for container in turns if has_room(container, items)), None)
        shown = [] if job.kind == "absent" else chosen
        if into is None or not (scene := lay(into, shown, others, random, profile_of(arm).workspace)):
            continue
        where = "on" if into.name == "plate" else "in"
        wants = () if job.kind == "absent" else (Want(tuple(scan.key for scan in chosen), into.name),)
        if job.kind == "click":
            goal = Goal(f"Put {{this}} {where} {{that}}.", wants, {"this": chosen[0].key, "that": into.name})
        else:
            goal = Goal(f"Put {said} {where} the {into.name}.", wants)
        return Trial(scene, arm, (goal,))
    lack = "two objects with one of the `groups` of index.json" if job.kind == "group" else "object"
    raise BadInput(
        f"{folder} has no {lack} that a tool can hold and a container can take, or the workspace has no room for "
        "a table of them. Choose another --kind, or a larger arm."
    )


def _single(pool: list[Scan], arm: str, random: np.random.Generator) -> tuple[str, list[Scan], list[Scan]]:
    """The words for an object, itself, and the others that those words do not fit."""
    one = pool[random.integers(len(pool))]
    return f"the {one.name}", [one], [scan for scan in pool if not fits(one.name, scan) and not fits(scan.name, one)]


def _group(pool: list[Scan], arm: str, random: np.random.Generator) -> tuple[str, list[Scan], list[Scan]]:
    """Two or three of a group. What shares a noun with it, as a toy drill with the tools, stays off the table."""
    groups = sorted({group for scan in pool for group in scan.groups})
    if not groups:
        return "", [], []
    group = groups[random.integers(len(groups))]
    members = [scan for scan in pool if group in scan.groups]
    held = [scan for scan in members if can_hold(arm, scan.item())]
    chosen = [held[index] for index in random.permutation(len(held))[: random.integers(2, 4)]]
    nouns = words(" ".join([group, *(scan.name.split()[-1] for scan in members)]))
    others = [scan for scan in pool if scan not in members and not words(scan.name.split()[-1]) & nouns]
    return f"all the {_plural(group)}", chosen if len(chosen) > 1 else [], others


def _plural(noun: str) -> str:
    if noun.endswith(("s", "fruit", "food", "ware", "ery", "ing", "ment", "furniture")) and not noun.endswith("ss"):
        return noun
    return noun + ("es" if noun.endswith(("x", "ch", "sh", "ss")) else "s")
