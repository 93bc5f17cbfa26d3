"""The skills that refer to earlier goals."""

from __future__ import annotations

from typing import NoReturn

from i2a_ros.core.errors import Infeasible, NotFound, NotUnderstood
from i2a_ros.core.geometry import planar_distance, wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.skills import placing, relations
from i2a_ros.skills.conversation import Chosen, Moved
from i2a_ros.skills.declaring import skill
from i2a_ros.skills.goals import Goal, Place
from i2a_ros.skills.robot import Pass, Robot
from i2a_ros.skills.values import Obj, Position

_LEFT_ALONE = 2.0  # times the tolerance of a move: an object that is farther from where it was left has been moved


@skill
def it(robot: Robot) -> Obj:
    """What the last goal moved or answered about."""
    subjects = _subjects(robot.run, "it")
    if len(subjects) > 1:
        raise relations.ambiguous(f'"It" could be any of {len(subjects)} objects', subjects)
    return robot.run.references.chosen("it", robot.run.snapshots(subjects)[0])


@skill
def them(robot: Robot) -> list[Obj]:
    run = robot.run
    subjects = [run.table.present(obj) for obj in run.reply] if run.reply else _subjects(run, "them")
    return run.snapshots(run.table.top_first(subjects))


@skill
def last_target(robot: Robot) -> Obj | Position | Place:
    """Where the last goal put things."""
    run = robot.run
    targets = {getattr(move.goal.target, "id", move.goal.target): move.goal.target for move in run.conversation.moves}
    if len(targets) != 1:
        raise NotFound("The last goal did not put things in one place. Say where you mean.")
    (target,) = targets.values()
    return run.table.snapshot(run.table.present(target)) if isinstance(target, SceneObject) else target


@skill
def put_back(robot: Robot, obj: Obj) -> None:
    """To where it lay before an earlier goal moved it."""
    if obj.id not in robot.run.conversation.origins:
        raise NotFound(f"I have not moved the {obj.obj.label} lately, so I do not know where it was.")
    _reverse(robot.run, robot.run.conversation.origins[obj.id])


@skill
def undo(robot: Robot) -> None:
    """Reverse the last goal."""
    run = robot.run
    if not run.conversation.moves:
        raise NotFound("There is no recent move to undo.")
    for move in run.conversation.moves:
        if move.goal.place:
            raise NotFound(f"The {move.before.label} went to {move.goal.place}, where the camera cannot see it.")
        if (left := run.conversation.left.get(move.before.id)) is None or not _still_there(run, left):
            raise NotFound(f"The {move.before.label} is no longer where the last goal left it.")
    for move in reversed(run.conversation.moves):
        _reverse(run, move)


@skill
def candidates(robot: Robot) -> list[Obj]:
    """The objects that the last turn asked "which one?" about."""
    question, table = robot.run.conversation.question, robot.run.table
    if question is None:
        raise NotUnderstood("No question is open. Give the whole instruction.")
    return robot.run.snapshots([table.objects[key] for key in question.candidates if key in table.objects])


@skill
def choose(robot: Robot, reply: Obj | list[Obj]) -> NoReturn:
    """Answer that question; the turn that asked it then runs again."""
    chosen, offered = reply if isinstance(reply, list) else [reply], candidates(robot)
    question = robot.run.conversation.question
    assert question is not None
    if strangers := [item.obj for item in chosen if item not in offered]:
        raise NotFound(f"I did not ask about the {strangers[0].label}. Give the whole instruction again.")
    if question.call.number and len(chosen) != 1:
        raise NotUnderstood(f"The instruction was about one object, and that reply names {len(chosen)}. Give it again.")
    raise Chosen(question, tuple(item.obj for item in chosen))


def _subjects(run: Pass, word: str) -> list[SceneObject]:
    subjects = run.conversation.subjects
    if subjects and all(_still_there(run, obj) for obj in subjects):
        return [run.table.present(obj) for obj in subjects]
    gone = next((obj for obj in subjects if not _still_there(run, obj)), None)
    why = f"The {gone.label} is no longer where the last goal left it" if gone else f'I do not know what "{word}" means'
    if not run.table.scene:
        raise NotFound(f"{why}, and I see nothing on the table.")
    raise relations.ambiguous(why, run.table.scene)


def _still_there(run: Pass, left: SceneObject) -> bool:
    now = run.start.objects.get(left.id)
    if now is None or left.id in run.start.unseen:
        return False
    return planar_distance(now.position, left.position) <= _LEFT_ALONE * run.mover.tolerance.distance


def _reverse(run: Pass, move: Moved) -> None:
    before, table = move.before, run.table
    source = table.present(before)
    under = table.objects.get(before.support)
    there = source.moved(before.center, -move.turn)
    for other in placing.in_the_way(there, table.scene):
        if other is not under and other.top > before.bottom + placing.FLAT and not (under and under.opening):
            raise Infeasible(f"The {other.label} is where the {before.label} was. Move that one first.")
    if under and under.opening:  # anywhere in it is back
        run.mover.achieve(Goal(source, under))
    else:
        run.mover.achieve(Goal(source, before.position, wrapped(-move.turn)))
