"""How well objects are measured, named, recognised and followed, against the simulator's truth."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from shapely import affinity

from i2a_ros import assembly
from i2a_ros.bench.recognise_scenes import look_alike, scene_for, shape_word, shuffled
from i2a_ros.core.frames import Frame, Labels, Mask, Picture, Rgb, View
from i2a_ros.core.geometry import Workspace, planar_distance, wrapped
from i2a_ros.core.objects import Observation, Query, SceneObject
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings import Settings
from i2a_ros.perception.photos import Still
from i2a_ros.sim.photos import photograph
from i2a_ros.sim.scene import Scene, SceneItem
from i2a_ros.sim.tabletop import Tabletop

_GROUNDS = ("white", "plain", "wood", "cloth")


@dataclass(frozen=True)
class Trial:
    """One question. It has an `error` if its answer is a number, and else is right or not."""

    measure: str
    about: str
    right: bool = True
    wrong_guess: bool = False  # it named one object, and not the one that was meant
    error: float | None = None


@dataclass(frozen=True)
class Row:
    measure: str
    trials: int
    right: int | None
    wrong_guesses: int | None
    median: float | None
    p95: float | None


def judged(measure: str, about: str, best: Sequence[int], meant: int) -> Trial:
    """`meant` is 0 where the right answer is "none"."""
    right = list(best) == ([meant] if meant else [])
    return Trial(measure, about, right, wrong_guess=not right and len(best) == 1)


def shoot(scene: Scene, settings: Settings, seed: int) -> tuple[Frame, Labels]:
    with Tabletop(scene, settings, seed) as table:
        return table.camera.capture(), table.true_labels()


def trials(seed: int, settings: Settings) -> Iterator[Trial]:
    """Looks at a scene and asks about it, then at the same objects elsewhere: as a goal picture, and live."""
    first = scene_for(seed)
    second = shuffled(first, seed)
    (frame, labels), (later, later_labels) = shoot(first, settings, seed), shoot(second, settings, seed + 1)
    camera = Still(frame)
    perceiver = assembly.perceiver(camera, settings, _workspace(settings))
    before = _by_name(first, labels, perceiver.look())
    ids, undersides = [obj.id for obj in before.values()], first.undersides()
    pictured = perceiver.read(_picture(later.main.rgb))
    partners = dict(zip(perceiver.match([obj.id for obj in pictured], ids), pictured, strict=True))

    def asked(measure: str, about: str, what: str | Picture, meant: int) -> Trial:
        return judged(measure, about, perceiver.find(Query(what), ids).best, meant)

    for index, (item, goal) in enumerate(zip(first.objects, second.objects, strict=True)):
        obj, about = before.get(item.name), f"seed {seed}: {item.color} {item.pattern} {shape_word(item)}"
        yield Trial("segmented", about, obj is not None)
        if obj is None:
            continue
        about += f", seen as {obj.label}"
        yield Trial("centre, mm", about, error=1e3 * planar_distance(obj.center, item.at))
        yield Trial("top, mm", about, error=1e3 * abs(obj.top - undersides[item.name] - item.form.height))
        holder = before.get("holder") if item.name == "inside" else None
        yield Trial("support", about, obj.support == (holder.id if holder else 0))
        pattern = "" if item.pattern == "plain" else item.pattern
        yield asked("words", about, f"{item.color} {pattern} {shape_word(item)}", obj.id)
        ground = _GROUNDS[(seed + index) % 4]
        yield asked("picture", f"{about}, on {ground}", _picture(_photo(goal, ground)), obj.id)
        yield asked("crop of a frame", about, _picture(_crop(later, later_labels == index + 1, index)), obj.id)
        other = first.objects[index - 1].model_copy(update={"color": item.color, "pattern": item.pattern})
        if not look_alike(other, item):
            instead = f"{about}, asked as {shape_word(other)}"
            yield asked("words, absent", instead, f"{item.color} {shape_word(other)}", 0)
            yield asked("picture, absent", instead, _picture(_photo(other, ground)), 0)
        slot = partners.get(obj.id)
        off = math.inf if slot is None else planar_distance(slot.center, goal.at)
        yield Trial("scene match", about, off < 0.03, wrong_guess=0.03 <= off < math.inf)
        if slot is not None and off < 0.03:
            yield Trial("pictured centre, mm", about, error=1e3 * off)
            yield from _turned("pictured angle, degrees", about, item, goal, perceiver.angle(obj.id, slot.id))

    camera.frame = later
    after = _by_name(second, later_labels, perceiver.look())
    for item, goal in zip(first.objects, second.objects, strict=True):
        if (old := before.get(item.name)) and (new := after.get(item.name)):
            about = f"seed {seed}: {item.color} {item.pattern} {shape_word(item)}, {old.label}, then {new.label}"
            yield Trial("same id", about, old.id == new.id)
            yield from _turned("change of yaw, degrees", about, item, goal, new.yaw - old.yaw)


def summary(all_trials: Sequence[Trial]) -> list[Row]:
    groups = defaultdict(list)
    for trial in all_trials:
        groups[trial.measure].append(trial)
    rows = []
    for measure, group in groups.items():
        if errors := [trial.error for trial in group if trial.error is not None]:
            median, p95 = np.round(np.percentile(errors, (50, 95)), 2).tolist()
            rows.append(Row(measure, len(group), None, None, median, p95))
        else:
            right, wrong = sum(trial.right for trial in group), sum(trial.wrong_guess for trial in group)
            rows.append(Row(measure, len(group), right, wrong, None, None))
    return rows


def _workspace(settings: Settings) -> Workspace:
    return load_profile(settings.robot).workspace


def _picture(rgb: Rgb) -> Picture:
    return Picture("it", (View("it", rgb),))


def _crop(frame: Frame, mask: Mask, margin: int) -> Rgb:
    rows, columns = np.nonzero(mask)
    top, left = max(rows.min() - margin, 0), max(columns.min() - margin, 0)
    return frame.main.rgb[top : rows.max() + 1 + margin, left : columns.max() + 1 + margin].copy()


def _photo(item: SceneItem, ground: str) -> Rgb:
    return photograph(item, table="wood" if (ground, item.color) == ("white", "white") else ground)


def _by_name(scene: Scene, truth: Labels, seen: Observation) -> dict[str, SceneObject]:
    found = {}
    for obj in seen.objects:
        mask = seen.labels == obj.id
        number = int(np.bincount(truth[mask]).argmax())
        if number and (mask & (truth == number)).sum() > 0.5 * (mask | (truth == number)).sum():
            found[scene.objects[number - 1].name] = obj
    return found


def _turned(measure: str, about: str, start: SceneItem, end: SceneItem, turn: float) -> Iterator[Trial]:
    """The error of a turn, modulo the true outline's symmetry. A round thing has none."""
    outline = start.form.footprint

    def repeats(degrees: float) -> bool:
        return bool(outline.symmetric_difference(affinity.rotate(outline, degrees, (0, 0))).area < 0.01 * outline.area)

    if not repeats(17):
        order = next(n for n in (6, 5, 4, 3, 2, 1) if repeats(360 / n))
        yield Trial(measure, about, error=abs(math.degrees(wrapped(turn - math.radians(end.yaw - start.yaw), order))))
