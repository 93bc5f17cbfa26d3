"""The families of task. Each plays the user, who sees the table as it is, to write an instruction."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product

from pydantic import ValidationError

from i2a_ros.bench.tabletop.layouts import COLORS, SOLIDS, SYMMETRY, TABLES, Layout, NoRoom, words
from i2a_ros.bench.tabletop.scoring import AnyOf, At, Expectation, In, On
from i2a_ros.core.errors import BadInput
from i2a_ros.core.geometry import Vec2, Vec3, Workspace, rotated
from i2a_ros.core.profile import Profile
from i2a_ros.sim.forms import FLOOR
from i2a_ros.sim.scene import Scene, SceneItem

_STACKABLE = ("block", "cylinder")
_TURNABLE = tuple(shape for shape in SOLIDS if SYMMETRY[shape])
_OUTBOX = (0.1, 0.6, 0.0)  # beside the arm, where the camera does not look
_DRAWS, _SHRINKING = 25, (1.0, 0.85, 0.7, 0.55)  # after so many draws that found no room, things get smaller


@dataclass(frozen=True)
class Task:
    instruction: str
    expected: tuple[Expectation, ...]
    photos: Mapping[str, SceneItem] = field(default_factory=dict)
    goals: Mapping[str, Scene] = field(default_factory=dict)  # pictured by the robot's camera
    clicks: Mapping[str, SceneItem | Vec2] = field(default_factory=dict)
    places: Mapping[str, Vec3] = field(default_factory=dict)
    must_name: str = ""  # if set, the right answer is to refuse, move nothing, and name this
    moves: int = 1  # at least


FAMILIES: dict[str, Callable[[Layout], Task]] = {}


def _family(make: Callable[[Layout], Task]) -> Callable[[Layout], Task]:
    FAMILIES[make.__name__] = make
    return make


def draw(family: str, seed: int, profile: Profile | None = None) -> tuple[Scene, Task]:
    """Inside the profile's workspace, or else the default one."""
    rng = random.Random(f"{family} {seed}")
    area, places = (profile.workspace, profile.places) if profile else (Workspace(), {})
    for shrunk, _ in product(_SHRINKING, range(_DRAWS)):
        layout = Layout(rng, rng.choice(TABLES), area, places.get("outbox", _OUTBOX)[:2], shrunk)
        with suppress(NoRoom, ValidationError):
            task = FAMILIES[family](layout)
            return layout.scene(), task
    raise BadInput(f"The workspace, {area}, has no room on the simulated table for the task {family!r}.")


def _stay(item: SceneItem) -> At:
    return At(item, item.at, item.yaw, SYMMETRY[item.shape])


@_family
def put(layout: Layout) -> Task:
    container, thing = layout.add(("bowl", "tray")), layout.add(SOLIDS)
    layout.fill()
    form = layout.rng.choice(("Put the {} into the {}.", "Place the {} in the {}.", "Move the {} to the {}."))
    return Task(form.format(words(thing), words(container)), (In(thing, container),))


@_family
def stack(layout: Layout) -> Task:
    base, top = layout.add(_STACKABLE), layout.add(_STACKABLE)
    layout.fill()
    form = layout.rng.choice(("Stack the {} on the {}.", "Put the {} on top of the {}."))
    return Task(form.format(words(top), words(base)), (On(top, base),))


@_family
def rotate(layout: Layout) -> Task:
    thing, degrees = layout.add(_TURNABLE), layout.rng.randrange(15, 166, 5)
    layout.fill()
    way, sign = layout.rng.choice((("", -1), (" clockwise", -1), (" counterclockwise", 1)))
    return Task(
        f"Rotate the {words(thing)} {degrees} degrees{way}.", (At(thing, thing.at, thing.yaw + sign * degrees),)
    )


@_family
def tower(layout: Layout) -> Task:
    a, b, c = (layout.add("block", size=size) for size in (0.05, 0.042, 0.035))
    layout.fill()
    text = f"Put the {words(b)} on the {words(a)}, then stack the {words(c)} on the {words(b)}."
    return Task(text, (On(b, a), On(c, b)))


@_family
def pictures(layout: Layout) -> Task:
    container, thing = layout.add(("bowl", "tray")), layout.add(SOLIDS)
    layout.fill()
    shown = {"thing": thing, "container": container}
    photos = {name: item.model_copy(update={"yaw": layout.rng.uniform(-180, 180)}) for name, item in shown.items()}
    return Task("Put {thing} into {container}.", (In(thing, container),), photos=photos)


@_family
def pointing(layout: Layout) -> Task:
    """Twins, which only a click can tell apart, and a bare spot."""
    thing = layout.add(("block", "cylinder", "star", "heart"))
    layout.add(thing.shape, thing.color, size=(thing.size or 0) / layout.scale)
    spot = layout.reserve(thing).at
    layout.fill()
    return Task("Put {this} {there}.", (At(thing, spot),), clicks={"this": thing, "there": spot})


@_family
def spatial(layout: Layout) -> Task:
    bowl, color = layout.add("bowl"), layout.rng.choice(COLORS)
    blocks = [layout.add("block", color, size=size) for size in (0.03, 0.04, 0.05)]
    layout.fill(SOLIDS[1:])
    scores: dict[str, Callable[[SceneItem], float]] = {
        "leftmost block": lambda item: item.at[1],
        "rightmost block": lambda item: -item.at[1],
        "smallest block": lambda item: 3 * (item.size or 0),
        "largest block": lambda item: -3 * (item.size or 0),
        "block nearest to the bowl": lambda item: math.dist(item.at, bowl.at),
    }
    phrase, score = layout.rng.choice(list(scores.items()))
    first, second, _ = sorted(blocks, key=score)
    if score(second) - score(first) < 0.02 * layout.scale:  # a user would not call that a difference
        raise NoRoom
    return Task(f"Put the {phrase} into the bowl.", (In(first, bowl),))


@_family
def definition(layout: Layout) -> Task:
    bowl, thing = layout.add("bowl"), layout.add(SOLIDS)
    layout.fill()
    word = layout.rng.choice(("dax", "blicket", "wug", "zup"))
    photo = thing.model_copy(update={"yaw": layout.rng.uniform(-180, 180)})
    text = f"This is a {word} {{example}}. Put the {word} into the {words(bowl)}."
    return Task(text, (In(thing, bowl),), photos={"example": photo})


@_family
def swap(layout: Layout) -> Task:
    a, b = layout.add(_STACKABLE), layout.add(_STACKABLE)
    layout.fill()
    return Task(f"Swap the {words(a)} and the {words(b)}.", (At(a, b.at), At(b, a.at)))


@_family
def sort(layout: Layout) -> Task:
    bins = [layout.add("bin", height=0.05), layout.add("bin", height=0.05)]
    homes = [*bins, *layout.rng.choices(bins, k=2)]
    expected = tuple(In(layout.add("block", home.color), home) for home in homes)
    layout.add(("star", "heart"))
    return Task("Sort the blocks into the bins by colour.", expected)


@_family
def clear_pile(layout: Layout) -> Task:
    """The top block hides the one beneath it, and the bin is out of view."""
    under = layout.add("block", size=0.036)
    over = layout.add("block", size=0.044, at=under.at, yaw=under.yaw, on=under.name)
    left = layout.add("block", size=0.05)
    x, y = left.at
    pile = [
        under,
        over,
        left,
        layout.add("block", size=0.035, at=(x + 0.006 * layout.scale, y - 0.005 * layout.scale), on=left.name),
    ]
    layout.add(("star", "heart"))
    box = layout.add("bin", at=layout.outbox, yaw=0, size=0.22, height=0.12)
    expected = tuple(In(item, box) for item in pile)
    return Task(
        "Clear all the blocks into the outbox.", expected, places={"outbox": (*layout.outbox, 0.13 * layout.scale)}
    )


def _kit(layout: Layout, short: bool) -> Task:
    """The goal picture shows the tray somewhere else, and two of its parts are identical."""
    rng = layout.rng
    tray = layout.add("tray", size=0.16, length=0.22, yaw=round(rng.uniform(-40, 40), 1))
    twin = layout.add("cylinder", size=0.035, height=0.025)
    twins = [twin, *(layout.add("cylinder", twin.color, size=0.035, height=0.025) for _ in range(0 if short else 2))]
    other = layout.add(("triangle", "heart", "cross"), size=0.05)
    layout.add("block")
    pictured = tray.model_copy(update={"at": layout.mapped(0.5, rng.uniform(-0.15, 0.15)), "yaw": 0.0})
    offsets = rng.sample([(x * layout.scale, y * layout.scale) for x in (-0.055, 0.055) for y in (-0.035, 0.035)], 3)
    parts: list[SceneItem] = []
    expected: list[Expectation] = []
    for offset, kind in zip(offsets, (twins, twins, [other]), strict=True):
        yaw = round(rng.uniform(-180, 180), 1)
        at = (pictured.at[0] + offset[0], pictured.at[1] + offset[1])
        parts.append(kind[0].model_copy(update={"name": f"part{len(parts)}", "at": at, "yaw": yaw}))
        x, y = (rotated(offset, math.radians(tray.yaw)) + tray.at).tolist()
        expected.append(AnyOf(tuple(At(one, (x, y), yaw + tray.yaw, SYMMETRY[one.shape], FLOOR) for one in kind)))
    goals = {"kit": layout.scene([pictured, *parts])}
    text = "Fill the tray as in {kit}."
    return Task(text, (), goals=goals, must_name=words(twin)) if short else Task(text, tuple(expected), goals=goals)


@_family
def kit(layout: Layout) -> Task:
    return _kit(layout, short=False)


@_family
def kit_missing(layout: Layout) -> Task:
    return _kit(layout, short=True)


@_family
def rearrange(layout: Layout) -> Task:
    """One object's place is taken by another of them."""
    a, b, c = layout.add(_TURNABLE), layout.add("block"), layout.add(SOLIDS)
    goal = [layout.reserve(a), b.model_copy(update={"at": a.at}), layout.reserve(c)]
    layout.fill(SOLIDS)
    return Task("Rearrange the objects to match {goal}.", tuple(map(_stay, goal)), goals={"goal": layout.scene(goal)})


@_family
def restore(layout: Layout) -> Task:
    bowl, a, b = layout.add("bowl"), layout.add(_TURNABLE), layout.add(_TURNABLE)
    layout.fill()
    text = f"Put the {words(a)} into the {words(bowl)}, rotate the {words(b)} 40 degrees, then restore everything."
    return Task(text, (_stay(a), _stay(b)), moves=4)


@_family
def push(layout: Layout) -> Task:
    at = layout.mapped(layout.rng.uniform(0.42, 0.58), layout.rng.uniform(-0.22, 0.22))
    thing, centimetres = layout.add(_STACKABLE, at=at), round(layout.rng.randint(6, 12) * layout.scale)
    way, sign = layout.rng.choice((("left", -1), ("right", 1)))
    # The lane, from where the tool comes down to where the object ends.
    lane = [(at[0], at[1] + sign * centimetres * share / 100) for share in (-0.5, 0.5, 1)]
    if not all(layout.area.contains(spot) for spot in lane):
        raise NoRoom
    layout.reserved += [thing.model_copy(update={"at": spot}) for spot in lane]
    layout.fill()
    return Task(f"Push the {words(thing)} {centimetres} cm to the {way}.", (At(thing, lane[-1], within=0.015),))
