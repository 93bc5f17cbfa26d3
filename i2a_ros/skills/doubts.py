"""What the camera shows and perception cannot judge, and which "all", "the smallest" or "empty" may leave out."""

from __future__ import annotations

from collections.abc import Sequence

from i2a_ros.core.errors import Ambiguous
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.objects import SceneObject
from i2a_ros.skills import space
from i2a_ros.skills.relations import Measure, measured
from i2a_ros.skills.table import Table

_LIKE = 2.0  # a thing this many times larger than any that was found is of another kind
_NAMED = 3  # things that one notice gives the place of


def beside_all(found: Sequence[SceneObject], table: Table, workspace: Workspace) -> str:
    """A notice of the things that may belong with those found; empty if there are none."""
    largest = max((max(obj.length, obj.height) for obj in found or table.scene), default=0.0)
    things = [thing for thing in _apart(table) if max(thing.length, thing.top) <= _LIKE * largest]
    return f"Left out of account: {_listed(things, workspace)}." if things else ""


def left_in(container: SceneObject, table: Table, workspace: Workspace) -> str:
    """A notice of what a container holds beside its objects; empty if it holds nothing else."""
    things = [thing for thing in _apart(table) if space.lies_in(thing, container)]
    return (
        f"The {container.label} may not be empty without its objects: it also holds {_listed(things, workspace)}."
        if things
        else ""
    )


def check_least(winner: SceneObject, measure: Measure, table: Table, workspace: Workspace) -> None:
    """Raise if a speck may be the smallest, the lowest or the shortest in the winner's place."""
    specks = [thing for thing in _apart(table) if workspace.contains(thing.center) and thing.size < winner.size]
    if measure in ("size", "height", "length"):
        specks = [thing for thing in specks if measured(thing, measure) < measured(winner, measure)]
        if specks:
            raise Ambiguous(
                f"Of what I can judge, the {winner.label} has the least {measure}. But there is "
                f"{_listed(specks, workspace)}. Take that away, or point at the one that you mean.",
                [winner.id],
            )


def _apart(table: Table) -> list[SceneObject]:
    """The obstacles that are no fringe of an object."""
    walls = [space.footprint(obj) - space.opening(obj) for obj in table.scene]
    return [thing for thing in table.things if all(space.share_within(thing, wall) < 0.25 for wall in walls)]


def _listed(things: Sequence[SceneObject], workspace: Workspace) -> str:
    def described(thing: SceneObject) -> str:
        why = "too small or unclear to judge" if workspace.contains(thing.center) else "out of reach"
        return f"something at ({thing.position[0]:.2f}, {thing.position[1]:.2f}) that is {why}"

    more = [f"{len(things) - _NAMED} more"] if len(things) > _NAMED else []
    return " and ".join([*map(described, things[:_NAMED]), *more])
