"""The skills that find objects, pictures, clicks and places."""

from __future__ import annotations

from i2a_ros.core.errors import NotFound, suggest
from i2a_ros.core.frames import Picture
from i2a_ros.core.objects import Aspect
from i2a_ros.skills import doubts, relations
from i2a_ros.skills.declaring import skill
from i2a_ros.skills.goals import Place
from i2a_ros.skills.robot import Robot
from i2a_ros.skills.values import Obj, Point, Text


@skill
def observe(robot: Robot) -> list[Obj]:
    """Every object in view now, the top of a pile first."""
    run = robot.run
    run.references.notice(doubts.beside_all(run.start.scene, run.start, run.mover.cell.workspace))
    return run.snapshots(run.table.top_first(run.table.scene))


@skill
def picture(robot: Robot, name: Text) -> Picture:
    """The picture that the instruction calls {name}."""
    return robot.run.references.picture(name)


@skill
def point(robot: Robot, name: Text) -> Point:
    """The click that the instruction calls {name}."""
    return robot.run.references.point(name)


@skill
def place(robot: Robot, name: Text) -> Place:
    """One of the listed Places, in view or not."""
    places = {key.lower(): Place(key, at) for key, at in robot.run.mover.cell.places.items()}
    if name.lower() not in places:
        raise NotFound(f"There is no place named {name!r}. {suggest(name, places)}")
    return places[name.lower()]


@skill
def find(robot: Robot, what: Text | Picture | Point | Obj, among: list[Obj] | None = None, by: Aspect = "all") -> Obj:
    """The one object that fits a name or description ("kettle", "small red block"), a picture or a click, or
    that looks like another object. "texture" is colour and pattern. Raises if none or several do."""
    pool = robot.run.pool(among)
    return pool[robot.run.references.one(what, by, [item.obj for item in pool.values()]).id]


@skill
def find_all(
    robot: Robot, what: Text | Picture | Point | Obj, among: list[Obj] | None = None, by: Aspect = "all"
) -> list[Obj]:
    """All that fit, maybe none; a group ("vegetable") too. Given an Obj: the others like it."""
    run, pool = robot.run, robot.run.pool(among)
    found = run.references.all(what, by, [item.obj for item in pool.values()], run.reply)
    if among is None:
        run.references.notice(doubts.beside_all(found, run.start, run.mover.cell.workspace))
    return [pool[obj.id] for obj in run.table.top_first(found)]


@skill
def numbered(robot: Robot, number: int) -> Obj:
    """The object with that number in the camera's picture."""
    table = robot.run.table
    if number not in table.objects:
        raise NotFound(f"No object has the number {number}. The numbers are {sorted(table.objects)}.")
    return robot.run.references.chosen(f"number {number}", table.snapshot(table.objects[number]))


@skill
def only(robot: Robot, objects: list[Obj], description: Text = "object") -> Obj:
    """The single item. Raises if there are none or several."""
    pool = robot.run.pool(objects)
    if not pool:
        raise NotFound(f"I see no {description}.")
    if len(pool) > 1:
        raise relations.ambiguous(f"{len(pool)} objects fit {description!r}", [item.obj for item in pool.values()])
    return robot.run.references.chosen(description, objects[0])


@skill
def objects_in(robot: Robot, scene: Picture) -> list[Obj]:
    """The one or many objects that a picture shows. They can be measured, searched with `among` and
    be targets, but not be moved: find(shown) gives the real one."""
    return [Obj(obj) for obj in robot.run.references.read(scene)]


@skill
def match(robot: Robot, wanted: list[Obj], among: list[Obj] | None = None) -> list[Obj]:
    """Each wanted object's own look-alike on the table, in order. Raises, naming any missing."""
    pool = robot.run.pool(among)
    return [pool[key] for key in robot.run.references.match([item.obj for item in wanted], list(pool))]


@skill
def teach(robot: Robot, word: Text, example: Picture | Obj) -> None:
    """Let find understand a new word."""
    robot.run.references.teach(word, example if isinstance(example, Picture) else example.id)
