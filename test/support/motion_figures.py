"""The figures of docs/robots.md: seeded moves in the simulator, planned from the true scene.

Run it from the checkout: PYTHONPATH=test python -m support.motion_figures [EPISODES [FIRST_SEED]]
"""

import math
import sys
import time
from dataclasses import replace

import numpy as np

from i2a_ros.core.errors import I2AError
from i2a_ros.core.skills import Push
from i2a_ros.sim.scene import SceneItem
from support.truth import cell_with, thing

SHAPES = ["block", "cylinder", "triangle", "star", "ring", "heart", "cross", "hexagon", "L", "T", "E", "A", "S"]


def layout(random, shapes):
    items = []
    for number, shape in enumerate(shapes):
        while True:
            at = random.uniform((0.3, -0.35), (0.7, 0.35))
            item = SceneItem(**thing(str(number), shape, *at, yaw=random.uniform(-180, 180)))
            if all(item.footprint.distance(other.footprint) > 0.03 for other in items):
                items.append(item)
                break
    return items


def episode(robot, kind, seed, height_error):
    """Metres and degrees of error, arm seconds, and the CPU seconds of the check and of the skill."""
    random = np.random.default_rng(seed)
    shapes = [random.choice(SHAPES), *([] if kind == "push" else ["bowl", "block", *random.choice(SHAPES, 3)])]
    with cell_with(*layout(random, shapes), robot=robot) as cell:
        source, turn = cell["0"], 0.0 if kind == "push" else random.uniform(-math.pi, math.pi)
        yaw = cell.tabletop.truth()["0"].yaw + turn
        if kind == "push":
            heading = math.atan2(-source.center[1], 0.5 - source.center[0]) + random.uniform(-0.5, 0.5)
            skill = Push(source, tuple(source.position + 0.15 * np.array([math.cos(heading), math.sin(heading)])))
        else:
            skill = cell.onto("0", "12"[seed % 2], turn) if seed % 3 else cell.to("0", *source.position, turn)
        goal = skill.to
        if height_error:
            top, place = random.choice([-height_error, height_error], 2)
            measured = replace(source, grasp=(*source.grasp[:2], source.grasp[2] + top))
            skill = replace(skill, source=measured, to=(*goal[:2], goal[2] + place))
        scene, began = cell.objects(), time.process_time()
        cell.arm.check(skill, scene)
        checked = time.process_time()
        seconds, _ = cell.do(skill)
        return *cell.error("0", goal, yaw), seconds, checked - began, time.process_time() - checked


def main(episodes=40, first=0):
    rows = [("place", "holding", 0.0), ("place", "holding", 0.002), ("push", "holding", 0.0), ("push", "behind", 0.0)]
    for profile in ("ur5e", "fr3"):
        for kind, push, height_error in rows:
            results = []
            for seed in range(first, first + episodes):
                try:
                    results.append(episode({"profile": profile, "push": push}, kind, seed, height_error))
                except I2AError as error:
                    print(f"  seed {seed}: {error}")
            metres, degrees, seconds, check, skill = np.transpose(results)
            print(
                f"{profile} {kind} ({push if kind == 'push' else f'heights {height_error * 1000:g} mm off'}): "
                f"{len(results)}/{episodes} done, median {np.median(metres) * 1000:.2f} mm {np.median(degrees):.2f} deg, "
                f"worst {metres.max() * 1000:.1f} mm {degrees.max():.1f} deg, arm {np.median(seconds):.1f} s "
                f"(most {seconds.max():.1f}), CPU check {check.mean():.3f} s, skill {skill.mean():.2f} s"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
