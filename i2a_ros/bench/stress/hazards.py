"""A stress episode: a task, with things in the arm's way, and a camera or a tool that is at fault."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import shapely
from pydantic import ValidationError

from i2a_ros.bench.harness.trials import ARMS, Goal, Job, Trial, profile_of
from i2a_ros.bench.household import tasks as household
from i2a_ros.bench.stress.tasks import TASKS, Crowded, Table
from i2a_ros.core.errors import BadInput
from i2a_ros.core.geometry import Vec2
from i2a_ros.sim.scene import Scene

KINDS = (*TASKS, "scans")
_ELBOW_ROOM = 0.11  # metres between an obstacle and all else: half the FR3's hand, so that the task stays possible
_OBSTACLES = {  # the ranges of width and height, in metres
    "column": ((0.05, 0.08), (0.25, 0.45)),
    "rod": ((0.008, 0.014), (0.1, 0.2)),
    "can": ((0.05, 0.07), (0.1, 0.16)),
    "outsider": ((0.05, 0.08), (0.15, 0.3)),
}
_FAULTS: tuple[dict[str, object], ...] = (
    {"depth_noise": 0.004},
    {"depth_artifacts": True},
    {"depth": False},
    {"camera_tilt": 30.0},
    {"grasp_failure": 0.25},
    {"drops": 0.25},
    {"drops": 0.25, "tool_signal": False},
)


def draw(job: Job, scans: Path | None = None, arms: Sequence[str] = ARMS) -> Trial:
    """Half of the episodes have a fault, and half an obstacle; all of `plain` have one."""
    random = np.random.default_rng([job.seed, KINDS.index(job.kind), 11])
    fault = _FAULTS[random.integers(len(_FAULTS))] if random.random() < 0.5 else {}
    obstacle = str(random.choice(list(_OBSTACLES))) if job.kind == "plain" or random.random() < 0.5 else ""
    profile = profile_of(arms[job.seed % len(arms)])
    if "outbox" not in profile.places:
        raise BadInput(f"The stress suite needs a place named outbox in the profile {profile.name!r}.")
    for attempt in range(500):
        with suppress(Crowded, ValidationError):
            table, arm = Table(random, profile.workspace), arms[job.seed % len(arms)]
            if job.kind == "scans" and scans:
                trial = household.draw(
                    Job("click" if attempt % 2 else "name", job.seed * 500 + attempt * 2 + job.seed % 2), scans, arms
                )
                table.items, arm, goals = list(trial.scene.objects), trial.arm, list(trial.goals)
            else:
                goals = TASKS[job.kind](table)
            if not all(table.area.contains(item.at, 0.02) for item in table.items):
                continue
            if obstacle:
                _obstruct(table, obstacle, goals[0], profile.places["outbox"][:2])
            scene = Scene.model_validate(
                {"table": str(random.choice(["plain", "wood", "cloth"])), "objects": table.items}
            )
            return Trial(scene, arm, tuple(goals), fault, table.possible)
    raise BadInput(f"The workspace of {profile.name!r} has no room for the table of {job}. Choose another --kind.")


def _obstruct(table: Table, kind: str, goal: Goal, outbox: Vec2) -> None:
    """On the straight way from the first object to its destination, or as near to that as there is room."""
    want, spots = goal.wants[0], {item.name: item.at for item in table.items}
    end = spots.get(want.into, outbox) if isinstance(want.into, str) else want.into
    way, area = shapely.LineString([spots[want.names[0]], end]), table.area
    places = table.random.uniform((area.x[0], area.y[0]), (area.x[1], area.y[1]), (200, 2))
    if kind == "outsider":  # just outside the workspace, on the outbox's side
        places[:, 1] = table.random.uniform(area.y[1] + 0.04, area.y[1] + 0.12, len(places))
    size, height = (table.between(*span) for span in _OBSTACLES[kind])
    used = {name for want in goal.wants for name in (*want.names, want.into)}
    idle = tuple(item.name for item in table.items if item.mesh and item.name not in used)
    for x, y in sorted(places.round(3).tolist(), key=lambda place: way.distance(shapely.Point(place))):
        foot = shapely.Point(x, y).buffer(size / 2)
        if table.is_clear(foot, _ELBOW_ROOM, idle) and table.is_clear(foot, 0.03):
            thing = table.thing(
                kind, "cylinder", str(table.random.choice(["gray", "brown", "black"])), size=size, height=height
            )
            table.items.append(thing.model_copy(update={"at": (x, y)}))
            return
    raise Crowded
