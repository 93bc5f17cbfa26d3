"""Frames, objects, skills and errors.

Every number is cast: the generated C code aborts the process on an int where it expects a float.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from typing import Any, get_args

import numpy as np
from geometry_msgs.msg import Point, Quaternion
from geometry_msgs.msg import Pose as PoseMessage

from i2a_msgs import msg, srv
from i2a_ros.core import errors
from i2a_ros.core.frames import Click, Frame, Intrinsics, Picture, View
from i2a_ros.core.geometry import Vec3, Workspace, as_polygon
from i2a_ros.core.objects import Answer, Aspect, Cavity, ModelUse, Observation, Query, SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.skills import Cell, PickPlace, Push, Skill
from i2a_ros.ros.convert import images

_ERRORS = {kind.__name__: kind for kind in errors.I2AError.__subclasses__() if kind.__module__ == errors.__name__}
_MEASURES = ("height", "yaw", "length", "width", "floor", "brightness")
_WORDS = ("color", "pattern", "shape", "picture", "name")
_MOST_VIEWS = 8  # of one picture


def text(value: str) -> str:
    """What a ROS string can carry: it must be UTF-8, and would silently end at a NUL."""
    return value.encode(errors="replace").decode().replace("\0", "\N{REPLACEMENT CHARACTER}")


def floats(values: Any) -> list[float]:
    return np.asarray(values, dtype=float).ravel().tolist()


def ints(values: Iterable[int]) -> list[int]:
    return [int(value) for value in values]


def point_to_ros(point: Sequence[float]) -> Point:
    return Point(**dict(zip("xyz", floats(point), strict=False)))


def point_from_ros(point: Point) -> Vec3:
    return (point.x, point.y, point.z)


def error_to_ros(error: errors.I2AError) -> msg.Error:
    kind = next((name for name, known in _ERRORS.items() if isinstance(error, known)), "Fault")
    return msg.Error(kind=kind, message=text(str(error)), candidates=ints(getattr(error, "candidates", ())))


def raise_from_ros(error: msg.Error) -> None:
    if error.kind == "Ambiguous":
        raise errors.Ambiguous(error.message, error.candidates)
    if error.kind:
        raise _ERRORS.get(error.kind, errors.Fault)(error.message)


def intrinsics_from_ros(values: Sequence[float]) -> Intrinsics | None:
    if not values:
        return None
    if len(values) != 4 or not np.isfinite(values).all() or min(values[:2]) <= 0:
        raise errors.BadInput(f"Intrinsics are fx, fy, cx and cy, with fx and fy above 0, not {list(values)}.")
    return Intrinsics(*values)


def pose_to_ros(pose: Pose) -> PoseMessage:
    x, y, z, w = floats(pose.quaternion)
    return PoseMessage(position=point_to_ros(floats(pose.translation)), orientation=Quaternion(x=x, y=y, z=z, w=w))


def pose_from_ros(pose: PoseMessage) -> Pose:
    turn, position = [getattr(pose.orientation, part) for part in "xyzw"], point_from_ros(pose.position)
    if not (np.isfinite([*turn, *position]).all() and any(turn)):
        raise errors.BadInput(f"A pose takes finite numbers and a unit quaternion, not {position} and {turn}.")
    return Pose.of_quaternion(position, turn)


def view_to_ros(view: View) -> msg.View:
    lens = view.intrinsics
    return msg.View(
        name=text(view.name),
        rgb=images.rgb_to_ros(view.rgb),
        depth=images.depth_to_ros(view.depth),
        intrinsics=floats((lens.fx, lens.fy, lens.cx, lens.cy) if lens else ()),
        pose=[pose_to_ros(view.pose)] if view.pose else [],
    )


def view_from_ros(view: msg.View) -> View:
    rgb, depth = images.rgb_from_ros(view.rgb), images.depth_from_ros(view.depth)
    if depth is not None and depth.shape != rgb.shape[:2]:
        raise errors.BadInput("The depth image and the colour image differ in size. Align depth to colour.")
    pose = pose_from_ros(view.pose[0]) if view.pose else None
    return View(view.name, rgb, depth, intrinsics_from_ros(view.intrinsics), pose)


def frame_to_ros(frame: Frame) -> msg.Frame:
    return msg.Frame(views=[view_to_ros(view) for view in frame.views], stamp=float(frame.stamp))


def frame_from_ros(frame: msg.Frame) -> Frame:
    return Frame(tuple(map(view_from_ros, frame.views)), frame.stamp)


def picture_to_ros(picture: Picture) -> msg.Picture:
    return msg.Picture(name=text(picture.name), views=[view_to_ros(view) for view in picture.views])


def picture_from_ros(picture: msg.Picture) -> Picture:
    if not 0 < (views := len(picture.views)) <= _MOST_VIEWS:
        raise errors.BadInput(f"The picture {picture.name!r} has {views} views; it takes from 1 to {_MOST_VIEWS}.")
    return Picture(picture.name, tuple(map(view_from_ros, picture.views)))


def object_to_ros(thing: SceneObject) -> msg.SceneObject:
    return msg.SceneObject(
        id=int(thing.id),
        center=point_to_ros(thing.center),
        grasp=point_to_ros(thing.grasp),
        outline=floats(thing.outline),
        opening=floats(thing.opening),
        symmetry=int(thing.symmetry),
        support=int(thing.support),
        box=ints(thing.box),
        pixel=ints(thing.pixel),
        metric=bool(thing.metric),
        cavities=[msg.Cavity(opening=floats(one.opening), floor=float(one.floor)) for one in thing.cavities],
        points=array("f", thing.points.astype(np.float32).tobytes()),
        **{name: float(getattr(thing, name)) for name in _MEASURES},
        **{name: text(getattr(thing, name)) for name in _WORDS},
    )


def object_from_ros(thing: msg.SceneObject) -> SceneObject:
    return SceneObject(
        center=point_from_ros(thing.center),
        grasp=point_from_ros(thing.grasp),
        outline=as_polygon(thing.outline),
        opening=as_polygon(thing.opening),
        box=tuple(thing.box.tolist()),
        pixel=tuple(thing.pixel.tolist()),
        cavities=tuple(Cavity(as_polygon(one.opening), one.floor) for one in thing.cavities),
        points=np.array(thing.points, np.float32).reshape(-1, 3),
        **{name: getattr(thing, name) for name in ("id", "symmetry", "support", "metric", *_MEASURES, *_WORDS)},
    )


def objects_to_ros(things: Iterable[SceneObject]) -> list[msg.SceneObject]:
    return [object_to_ros(thing) for thing in things]


def objects_from_ros(things: Iterable[msg.SceneObject]) -> tuple[SceneObject, ...]:
    return tuple(map(object_from_ros, things))


def observation_to_ros(seen: Observation) -> srv.Look.Response:
    return srv.Look.Response(
        frame=frame_to_ros(seen.frame),
        objects=objects_to_ros(seen.objects),
        labels=images.labels_to_ros(seen.labels),
        obstacles=objects_to_ros(seen.obstacles),
    )


def observation_from_ros(seen: srv.Look.Response) -> Observation:
    return Observation(
        frame_from_ros(seen.frame),
        objects_from_ros(seen.objects),
        images.labels_from_ros(seen.labels),
        objects_from_ros(seen.obstacles),
    )


def query_to_ros(query: Query) -> srv.Find.Request:
    request = srv.Find.Request(aspect=query.aspect)
    match query.what:
        case str(words):
            request.words = text(words)
        case Picture() as picture:
            request.picture = [picture_to_ros(picture)]
        case Click(u, v):
            request.click = floats((u, v))
        case known:
            request.like = [int(known)]
    return request


def query_from_ros(request: srv.Find.Request) -> Query:
    aspect: Any = request.aspect or "all"
    if aspect not in get_args(Aspect):
        raise errors.BadInput(f"There is no aspect {aspect!r}. {errors.suggest(aspect, get_args(Aspect))}")
    if request.picture:
        return Query(picture_from_ros(request.picture[0]), aspect)
    if request.click:
        return Query(Click(*request.click), aspect)
    return Query(request.like[0] if request.like else request.words, aspect)


def answer_to_ros(answer: Answer) -> srv.Find.Response:
    return srv.Find.Response(
        fitting=ints(answer.fitting),
        best=ints(answer.best),
        scores=floats(answer.scores),
        doubtful=ints(answer.doubtful),
        unclear=ints(answer.unclear),
    )


def answer_from_ros(answer: srv.Find.Response) -> Answer:
    return Answer(*map(tuple, (answer.fitting, answer.best, answer.scores, answer.doubtful, answer.unclear)))


def use_to_ros(use: ModelUse) -> srv.ModelUse.Response:
    notices = [text(notice) for notice in use.notices]
    return srv.ModelUse.Response(sam_calls=int(use.sam_calls), clip_calls=int(use.clip_calls), notices=notices)


def use_from_ros(use: srv.ModelUse.Response) -> ModelUse:
    return ModelUse(use.sam_calls, use.clip_calls, tuple(use.notices))


def skill_to_ros(skill: Skill) -> msg.Skill:
    message = msg.Skill(kind=msg.Skill.PUSH, source=object_to_ros(skill.source), to=point_to_ros(skill.to))
    if isinstance(skill, PickPlace):
        message.kind, message.turn, message.onto = msg.Skill.PICK_PLACE, float(skill.turn), int(skill.onto)
        message.attempt = int(skill.attempt)
    return message


def skill_from_ros(skill: msg.Skill) -> Skill:
    source, to = object_from_ros(skill.source), point_from_ros(skill.to)
    if skill.kind == msg.Skill.PICK_PLACE:
        return PickPlace(source, to, skill.turn, skill.onto, skill.attempt)
    if skill.kind == msg.Skill.PUSH:
        return Push(source, to[:2])
    raise errors.BadInput(f"A skill is {msg.Skill.PICK_PLACE!r} or {msg.Skill.PUSH!r}, not {skill.kind!r}.")


def cell_to_ros(cell: Cell) -> msg.Cell:
    return msg.Cell(
        workspace_x=floats(cell.workspace.x),
        workspace_y=floats(cell.workspace.y),
        tool=cell.tool,
        motion=cell.motion,
        retries=[] if cell.retries is None else [int(cell.retries)],
        place_names=[text(name) for name in cell.places],
        places=[point_to_ros(place) for place in cell.places.values()],
        avoids_objects=cell.avoids_objects,
        looks_closer=cell.looks_closer,
    )


def cell_from_ros(cell: msg.Cell) -> Cell:
    return Cell(
        Workspace(tuple(cell.workspace_x.tolist()), tuple(cell.workspace_y.tolist())),
        cell.tool,
        cell.motion,
        cell.retries[0] if cell.retries else None,
        dict(zip(cell.place_names, map(point_from_ros, cell.places), strict=True)),
        cell.avoids_objects,
        cell.looks_closer,
    )
