"""`ros2 launch i2a_ros sim.launch.py` with real MoveIt, judged by the simulator's truth."""

import math
import os
import signal
import time
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import JointState
from support.graph import SCENE
from support.launched import PATIENT, QUICK, launched, needs_moveit, result_of
from support.ros import SECONDS, alive, descendants, until

from i2a_ros.bench.harness.judging import Judge
from i2a_ros.bench.harness.trials import Job, click_on
from i2a_ros.bench.household.tasks import draw
from i2a_ros.core.settings import Settings
from i2a_ros.sim.tabletop import Tabletop

pytestmark = [pytest.mark.slow, needs_moveit]

PUT = "Put the red block into the green bowl."
SLOW_ARM = {**QUICK, "robot": {"speed_scale": 0.15}}
LATCHED_BY_SEVERAL = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def in_bowl(graph):
    truth = graph.truth()
    return math.dist(truth["red"].position[:2], truth["bowl"].position[:2]) < 0.04


def under_way(graph):
    """A goal's command, once the arm is well into its first move."""
    rest, command = graph.joints(), graph.start(PUT)
    until(lambda: command.poll() is not None or np.abs(graph.joints() - rest).max() > 0.05, "the arm to move")
    assert command.poll() is None, result_of(command)
    return command


def is_still(graph):
    before = graph.joints()
    time.sleep(0.5)
    return np.abs(graph.joints() - before).max() < 1e-3


def moveit_of(graph):
    family = descendants(graph.process.pid)
    return next(pid for pid in family if b"i2a_ros.motion.moveit" in Path(f"/proc/{pid}/cmdline").read_bytes())


def by_click(folder, trial, seed):
    """The result of a household trial in a launch of its own, and the benchmark's verdict on the launch's table."""
    (goal,), scene = trial.goals, trial.scene.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    settings = {**PATIENT, "runtime": {"animation": False}, "robot": {"profile": trial.arm}}
    folder.mkdir()
    # A twin of the table shows where to click, and how the scans' forms lie in their true poses.
    with (
        Tabletop(trial.scene, Settings.model_validate(settings), seed) as twin,
        launched(folder, scene, settings, seed=seed) as graph,
    ):
        points = [{"name": name, **asdict(click_on(target, twin))} for name, target in goal.clicks.items()]
        forms = {name: twin.truth()[name].inverse() @ pose for name, pose in twin.physics.form_poses().items()}
        twin.physics.form_poses = lambda: {name: pose @ forms[name] for name, pose in graph.truth().items()}
        judge = Judge(twin)
        return graph.send(goal.instruction, points=points), judge.verdict(goal.wants)


@pytest.mark.timeout(7200)
def test_twenty_household_tasks_by_click(tmp_path, scans):
    """With the default models and motion settings. `-s` shows the episodes."""
    right, untrue = [], []
    for seed in range(1000, 1020):
        trial = draw(Job("click", seed), scans)
        result, verdict = by_click(tmp_path / str(seed), trial, seed)
        faults = [*verdict.unmet, *(f"{name} moved" for name in verdict.disturbed)]
        print(seed, trial.arm, *trial.goals[0].clicks.values(), result.status, result.message, faults, flush=True)
        assert result.used.motion == "moveit"
        if result.status == "succeeded":
            (untrue if faults else right).append(seed)
    print(f"{len(right)} of 20 are right, and {len(untrue)} untrue")
    assert len(right) >= 17 and not untrue


@pytest.mark.parametrize("robot", ["ur5e", "fr3"])
def test_the_arm_carries_a_block_round_a_tall_obstacle(tmp_path, robot):
    """The camera alone knows of it, and it stands on the direct way."""
    tower = {"name": "tower", "shape": "block", "color": "blue", "at": [0.52, 0.0], "size": 0.07, "height": 0.28}
    block = {"name": "red", "shape": "block", "color": "red", "at": [0.45, -0.25]}
    bowl = {"name": "bowl", "shape": "bowl", "color": "green", "at": [0.45, 0.25]}
    settings = {**QUICK, "robot": {"profile": robot}}
    with launched(tmp_path, {"objects": [block, tower, bowl]}, settings, namespace="cell") as graph:
        from tf2_msgs.msg import TFMessage

        fixed = []
        graph.link.node.create_subscription(
            TFMessage, "tf_static", lambda m: fixed.extend(m.transforms), LATCHED_BY_SEVERAL
        )
        before, command, carried = graph.truth()["tower"], graph.start(PUT), []
        while command.poll() is None:
            carried.append(graph.truth()["red"].position)
            time.sleep(0.03)
        result = result_of(command)
        assert (result.status, result.used.motion) == ("succeeded", "moveit"), result.message
        assert in_bowl(graph) and math.dist(graph.truth()["tower"].position, before.position) < 0.0005
        x, _, z = min(carried, key=lambda at: abs(at[1]))
        assert abs(x - 0.52) > 0.055 or z > 0.3
        assert {"camera_color_optical_frame", "tool_tip"} <= {one.child_frame_id for one in fixed}


def test_a_cancel_stops_the_arm_and_a_stop_is_heard_while_moveit_is_busy(tmp_path):
    with launched(tmp_path, SCENE, SLOW_ARM) as graph:
        from action_msgs.srv import CancelGoal

        cancel = graph.link.node.create_client(CancelGoal, "instruct/_action/cancel_goal")

        # Frozen, MoveIt is as deaf as in its longest plan. This comes first: from mid-move, a goal would
        # plan its way to the rest pose before any rehearsal.
        stopped, moveit = graph.joints(), moveit_of(graph)
        os.kill(moveit, signal.SIGSTOP)
        try:
            command = graph.start(PUT, "--feedback")
            assert any(line.strip() == "stage: rehearse" for line in command.stdout)
            time.sleep(2)
            assert "success=True" in graph.call("stop", "std_srvs/srv/Trigger")
            assert result_of(command).status == "cancelled"
        finally:
            os.kill(moveit, signal.SIGCONT)
        assert np.abs(graph.joints() - stopped).max() < 1e-3
        assert "success=True" in graph.call("reset", "std_srvs/srv/Trigger")

        command = under_way(graph)
        asked = graph.state().time
        cancel.call_async(CancelGoal.Request())
        assert result_of(command).status == "cancelled" and is_still(graph)
        print(f"At rest {graph.state().last_motion - asked:.2f} s after the cancel")
        assert graph.state().last_motion - asked < 1.0  # simulated seconds; the move had about 7 to go


@pytest.mark.parametrize(
    ("arguments", "words"), [({"motion": "movit"}, "'builtin' or 'moveit'"), ({"nodes": "bridge"}, "shape")]
)
def test_a_bad_argument_or_scene_ends_the_launch_with_its_cause(tmp_path, arguments, words):
    scene = {"objects": [{"name": "a", "shape": "blok", "color": "red", "at": [0.5, 0]}]}
    with launched(tmp_path, scene, QUICK, ready=False, **arguments) as graph:
        assert graph.process.wait(SECONDS) == 1
    assert words in graph.log.read_text() and "Traceback" not in graph.log.read_text()


def test_ctrl_c_stops_the_arm_and_leaves_no_process(tmp_path):
    with launched(tmp_path, SCENE, SLOW_ARM) as graph:
        command, family, states = under_way(graph), descendants(graph.process.pid), []
        graph.link.node.create_subscription(JointState, "joint_states", states.append, qos_profile_sensor_data)
        graph.link.wait(lambda: states, SECONDS)
        assert moveit_of(graph) in family and np.abs(states[-1].velocity).max() > 0.1
        assert graph.interrupt() == 0
        graph.link.drain(20)
        assert np.abs(states[-1].velocity).max() < 0.01
        assert result_of(command).status == "cancelled"
        until(lambda: not any(map(alive, family)), "every process to end", 5)
        log = graph.log.read_text()
        assert "Traceback" not in log and "process has died" not in log and "escalating" not in log, log
