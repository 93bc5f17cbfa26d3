"""The benchmark's side. The user's Python, of 3.8 or later, runs this file, which so imports nothing of ours.

It is the only module that touches the benchmark, and answers in Python's own types, since the two numpys may differ.
"""

from __future__ import annotations

import os
import re
import sys
import time
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

_SEED = 0  # places the furniture, which a start state leaves open
_CAMERAS = {"front": "agentview", "wrist": "robot0_eye_in_hand"}


class Server:
    def __init__(self) -> None:
        from libero.libero import benchmark

        self._suites = benchmark.get_benchmark_dict()
        self._reached = False

    def suites(self) -> list[str]:
        return list(self._suites)

    def tasks(self, suite: str) -> list[tuple[str, int]]:
        """For each, the name of its room and how many start states it has."""
        tasks = self._suites[suite]()
        texts = (Path(tasks.get_task_bddl_file_path(number)).read_text() for number in range(tasks.n_tasks))
        rooms = (re.findall(r"\(problem\s+(\w+)", text)[0].lower() for text in texts)
        return [(room, len(tasks.get_task_init_states(number))) for number, room in enumerate(rooms)]

    def load(self) -> None:
        """Fails where a library or OpenGL is missing, and so sets that apart from one task's fault."""
        import libero.libero.envs  # noqa: F401

    def start(self, suite: str, task: int, state: int, controller: dict[str, Any], hertz: int) -> str:
        """Returns the instruction: the task file's, since the suite's list keeps the one from before it was changed."""
        import numpy as np
        from libero.libero.envs import TASK_MAPPING, bddl_utils
        from robosuite import load_controller_config

        tasks = self._suites[suite]()
        file = tasks.get_task_bddl_file_path(task)
        problem = bddl_utils.get_problem_info(file)
        np.random.seed(_SEED)
        self._env = env = TASK_MAPPING[problem["problem_name"]](
            file,
            robots=["Panda"],
            controller_configs={**load_controller_config(default_controller="JOINT_POSITION"), **controller},
            control_freq=hertz,
            initialization_noise=None,
            use_camera_obs=False,
            ignore_done=True,
            hard_reset=False,
        )
        env.reset()
        env.sim.set_state_from_flattened(tasks.get_task_init_states(task)[state])
        env.sim.forward()
        return problem["language_instruction"]

    def joints(self) -> tuple[list[float], list[float]]:
        """Positions and velocities: the arm's, then each finger's from the middle."""
        robot, data = self._env.robots[0], self._env.sim.data
        names, signs = [*robot.robot_joints, *robot.gripper.joints], [1] * 8 + [-1]
        return (
            [float(data.get_joint_qpos(name)) * signs[index] for index, name in enumerate(names)],
            [float(data.get_joint_qvel(name)) * signs[index] for index, name in enumerate(names)],
        )

    def step(self, action: list[float]) -> tuple[list[float], list[float]]:
        self._reached |= bool(self._env.step(action)[2])
        return self.joints()

    def view(self, camera: str, width: int, height: int) -> tuple[bytes, bytes, float, list[list[float]]]:
        """RGB, depth in metres, the focal length, and the camera's pose from the foot of the arm."""
        from robosuite.utils import camera_utils

        sim, name = self._env.sim, _CAMERAS[camera]
        rgb, depth = sim.render(camera_name=name, width=width, height=height, depth=True)  # upside down
        metres = camera_utils.get_real_depth_map(sim, depth).astype("float32")
        focal = float(camera_utils.get_camera_intrinsic_matrix(sim, name, height, width)[0, 0])
        pose = camera_utils.get_camera_extrinsic_matrix(sim, name)
        pose[:3, 3] -= sim.data.get_body_xpos("robot0_base")
        return rgb[::-1].tobytes(), metres[::-1].tobytes(), focal, pose.tolist()

    def verdict(self) -> tuple[bool, bool, float]:
        """Whether the goal holds, whether it did after any step, and this process's CPU seconds."""
        return bool(self._env._check_success()), self._reached, time.process_time()


def serve(pipe: Connection) -> None:
    """Until the pipe ends, as it does with the parent. An error ends the process, and is its last line."""
    os.environ.setdefault("MUJOCO_GL", "osmesa")
    server = Server()
    while True:
        name, arguments = pipe.recv()
        pipe.send(getattr(server, name)(*arguments))


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
