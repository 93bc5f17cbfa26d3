"""Objects, planned moves and the state of a run as RViz markers, in the base frame."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from geometry_msgs.msg import Pose, Vector3
from numpy.typing import ArrayLike
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from i2a_ros.core.geometry import Floats, Workspace
from i2a_ros.core.objects import Observation, SceneObject
from i2a_ros.core.profile import Profile
from i2a_ros.core.runs import Progress, Result
from i2a_ros.core.skills import PickPlace, Skill
from i2a_ros.motion.moveit.meshes import mesh_of
from i2a_ros.motion.solids import solids_of
from i2a_ros.ros.convert.values import point_to_ros

Color = tuple[float, float, float, float]

_WHITE, _YELLOW, _RED, _GREEN = (1, 1, 1, 1), (1, 0.88, 0, 1), (1, 0.45, 0.4, 1), (0.5, 1, 0.55, 1)
_TABLE, _OBSTACLE, _PLANNED = (0.36, 0.38, 0.42, 1), (1, 0.6, 0.25, 0.6), (0.35, 0.8, 1, 1)
_LABEL_HEIGHT, _STATUS_HEIGHT = 0.02, 0.028  # metres
_ARCH, _ARCH_POINTS, _HEAD = 0.14, 24, 0.03  # metres, a count, metres
_COLUMNS, _ROWS = 64, 3  # of each paragraph of the status
_PLACE_WIDTH = 0.12  # metres


def cell_markers(profile: Profile) -> Iterator[Marker]:
    """The table top is also what a click on a bare spot lands on."""
    area, thickness = profile.workspace, 0.004
    size = (area.x[1] - area.x[0], area.y[1] - area.y[0], thickness)
    yield _marker("table", Marker.CUBE, _TABLE, size, (*area.center, -thickness / 2))
    for box in profile.obstacles:
        yield _marker("obstacles", Marker.CUBE, _OBSTACLE, box.size, box.center)
    for name, (x, y, z) in profile.places.items():
        yield _marker("places", Marker.CYLINDER, _TABLE, (_PLACE_WIDTH, _PLACE_WIDTH, thickness), (x, y, z))
        yield _text("places", name, _WHITE, _LABEL_HEIGHT, (x, y, z + 2 * _LABEL_HEIGHT))


def object_markers(seen: Observation, chosen: Collection[int]) -> Iterator[Marker]:
    for thing in seen.objects:
        pixels = seen.frame.main.rgb[seen.labels == thing.id]
        red, green, blue = np.median(pixels, axis=0) / 255 if len(pixels) else _TABLE[:3]
        yield from _body("objects", thing, (red, green, blue, 1))
        above = (*thing.position, thing.top + 2 * _LABEL_HEIGHT)
        yield _text(
            "labels", f"{thing.id} {thing.label}", _YELLOW if thing.id in chosen else _WHITE, _LABEL_HEIGHT, above
        )
    for marker in (marker for thing in seen.obstacles for marker in _body("obstacles", thing, _OBSTACLE)):
        marker.colors = [marker.color] * len(marker.points)  # so that it is not lit, which leaves a wall nearly black
        yield marker


def plan_markers(planned: Sequence[Skill], step: int) -> Iterator[Marker]:
    """For each move that is still to come, an arrow and the object's ghost. The running one is yellow."""
    for number, skill in enumerate(planned, 1):
        if number < step:
            continue
        color, source, outcome = _YELLOW if number == step else _PLANNED, skill.source, skill.outcome
        share = np.linspace(0, 1, _ARCH_POINTS)
        way = np.linspace((*source.position, source.top), (*outcome.position, outcome.top), _ARCH_POINTS)
        way[:, 2] += _ARCH * np.sin(math.pi * share) if isinstance(skill, PickPlace) else _LABEL_HEIGHT / 2
        heading = way[-1] - way[-2]
        neck = way[-1] - _HEAD * heading / (np.linalg.norm(heading) or 1.0)
        yield _marker("moves", Marker.LINE_STRIP, color, (0.004, 0, 0), points=way[:-1])
        yield _marker("moves", Marker.ARROW, color, (0.004, 0.016, _HEAD), points=np.array([neck, way[-1]]))
        turn = round(math.degrees(skill.turn)) if isinstance(skill, PickPlace) else 0
        words = f"{number}: {abs(turn)} deg {'ccw' if turn > 0 else 'cw'}" if turn else str(number)
        yield _text("steps", words, color, _LABEL_HEIGHT, np.add(way[_ARCH_POINTS // 2], (0, 0, _LABEL_HEIGHT)))
        yield from _body("targets", outcome, (color[0], color[1], color[2], 0.45))


def status_markers(instruction: str, state: Progress | Result | None, area: Workspace) -> Iterator[Marker]:
    paragraphs = ["ready"]
    color: tuple[float, float, float, float] = _WHITE
    if isinstance(state, Result):
        paragraphs = [instruction, f"{state.status}: {state.message}"]
        color = {"succeeded": _GREEN, "ambiguous": _YELLOW}.get(state.status, _RED)
        if state.candidates:
            paragraphs.append("Click it with Publish Point, and call it {this} in the next goal.")
    elif state:
        paragraphs = [instruction, f"{state.stage}: {state.message}".rstrip(": ")]
        if 0 < state.line <= len(lines := state.program.splitlines()):
            paragraphs.append(f"line {state.line}: {lines[state.line - 1].strip()}")
    rows = [row for words in paragraphs for row in textwrap.wrap(words, _COLUMNS, max_lines=_ROWS, placeholder="...")]
    at = (area.x[1] + _STATUS_HEIGHT * (2 + len(rows) / 1.5), area.center[1], 0.0)  # at the table's near edge
    yield _text("status", "\n".join(rows), color, _STATUS_HEIGHT, at)


def _body(group: str, thing: SceneObject, color: Color) -> Iterator[Marker]:
    for mesh in map(mesh_of, solids_of(thing)):
        yield _marker(group, Marker.TRIANGLE_LIST, color, (1, 1, 1), points=mesh.vertices[mesh.triangles.ravel()])


def _text(group: str, words: str, color: Color, height: float, at: ArrayLike) -> Marker:
    marker = _marker(group, Marker.TEXT_VIEW_FACING, color, (height / 3, 0, height), at)  # x: the width of a space
    marker.text = words.encode("ascii", "replace").decode()  # RViz's font has no other letters
    return marker


def _marker(
    group: str, kind: int, color: Color, size: ArrayLike, at: ArrayLike = (0, 0, 0), points: Floats | None = None
) -> Marker:
    (r, g, b, a), (x, y, z) = map(float, color), np.asarray(size, float).tolist()
    return Marker(
        ns=group,
        type=kind,
        pose=Pose(position=point_to_ros(np.asarray(at).tolist())),
        scale=Vector3(x=x, y=y, z=z),
        color=ColorRGBA(r=r, g=g, b=b, a=a),
        points=[] if points is None else [point_to_ros(point) for point in points.tolist()],
    )
