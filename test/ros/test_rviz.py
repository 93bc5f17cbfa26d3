"""Real RViz, opened by the launch file on a virtual screen, and judged by its pixels."""

import math
import os
import shutil
import subprocess
import time

import numpy as np
import pytest
from PIL import ImageGrab
from support.graph import SCENE
from support.launched import QUICK, launched, needs_moveit, result_of
from support.ros import until

pytestmark = [
    pytest.mark.slow,
    needs_moveit,
    pytest.mark.skipif(not all(map(shutil.which, ["rviz2", "Xvfb", "xdotool"])), reason="needs RViz, Xvfb and xdotool"),
]
PUBLISH_POINT = (170, 38)  # the tool's button
# Parts of the window, as left, top, right and bottom.
CAMERA, ROBOT, TABLE = (0, 85, 480, 440), (505, 65, 1380, 340), (505, 420, 1380, 630)
MID_TABLE, BESIDE_TABLE, STATUS = (880, 420, 930, 520), (1130, 340, 1380, 630), (505, 640, 1380, 815)
POST = {"name": "post", "shape": "cylinder", "color": "gray", "at": [0.6, 0.46], "size": 0.03, "height": 0.12}
WITH_POST = SCENE | {"objects": [*SCENE["objects"], POST]}  # the picture cuts it, so it may be of any height
HUES = {"red": 0, "orange": 28, "yellow": 53, "green": 128}


@pytest.fixture
def screen(monkeypatch):
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x850x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield
        server.terminate()


def shot():
    return ImageGrab.grab(xdisplay=os.environ["DISPLAY"])


def pixels(picture, color, box):
    """The (u, v) of those in the box that have this colour."""
    hue, saturation, value = np.moveaxis(np.asarray(picture.crop(box).convert("HSV"), float) / 255, -1, 0)
    if color == "white":
        return np.argwhere((saturation < 0.1) & (value > 0.6))[:, ::-1] + box[:2]
    apart = np.abs((hue * 360 - HUES[color] + 180) % 360 - 180)
    return np.argwhere((apart < 12) & (saturation > 0.4) & (value > 0.3))[:, ::-1] + box[:2]


def click(u, v):
    for action in (
        ["mousemove", str(int(u) - 1), str(int(v))],
        ["mousemove", str(int(u)), str(int(v))],
        ["click", "1"],
    ):
        subprocess.run(["xdotool", *action], check=True)
        time.sleep(1)


@pytest.mark.timeout(1200)
def test_a_click_settles_an_ambiguous_goal_and_every_display_is_alive_in_mid_run(screen, tmp_path):
    with launched(
        tmp_path, WITH_POST, {**QUICK, "robot": {"speed_scale": 0.3}}, rviz="true", namespace="cell"
    ) as graph:
        assert graph.send("Put the block into the green bowl.").status == "ambiguous"
        until(lambda: time.sleep(1) or len(pixels(shot(), "red", TABLE)) > 200, "RViz to draw the red block")
        before = shot()
        click(*PUBLISH_POINT)
        click(*np.median(pixels(before, "red", TABLE), axis=0))

        command = graph.start("Put {this} into the green bowl.")
        until(
            lambda: time.sleep(0.1) or command.poll() is not None or graph.truth()["red"].position[2] > 0.07, "a lift"
        )
        (during := shot()).save(tmp_path / "mid_run.png")
        result, truth = result_of(command), graph.truth()
        assert result.status == "succeeded", result.message
        assert math.dist(truth["red"].position[:2], truth["bowl"].position[:2]) < 0.04
        assert len(pixels(during, "green", CAMERA)) > 2000 and len(pixels(during, "white", STATUS)) > 500
        assert len(pixels(during, "yellow", MID_TABLE)) > 40 > len(pixels(before, "yellow", MID_TABLE)), "no arrow"
        assert len(pixels(during, "orange", BESIDE_TABLE)) > 200, "no obstacle"
        assert math.dist(*(pixels(one, "white", ROBOT).mean(axis=0) for one in (before, during))) > 50, "no motion"
        assert graph.interrupt() == 0
