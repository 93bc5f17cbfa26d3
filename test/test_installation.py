"""What pip installs does the main job far from the checkout, with this environment's libraries and no ROS."""

import json
import math
import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PIL import Image

from i2a_ros.sim.photos import photograph
from i2a_ros.sim.scene import SceneItem

ROOT = Path(__file__).parents[1]
PACKAGED = ["i2a_ros", "config", "launch", "urdf", "resource"]
# These come with stock ROS 2, which has no place in setup.py.
OF_ROS = re.compile(r"rclpy|.*_(msgs|srvs|interfaces|ros)|launch|moveit|cv_bridge|ament_.*")
EVERYDAY = {"bowl": [0.5, 0.24], "banana": [0.55, -0.2]}
OWN_SKILL = """
import i2a_ros

@i2a_ros.skill
def shelve(robot, thing: i2a_ros.Obj) -> int:
    bowl = robot.find("bowl")
    robot.pick_place(thing, bowl)
    return len(robot.related("in", bowl))

with i2a_ros.simulate(scene="table.yaml", config="settings.yaml", seed=0, skills=[shelve]) as robot:
    first = robot.run("Put {this} in the bowl.", images={"this": "photo.jpg"})
    result = robot.run(program='answer(shelve(find("banana")))')
    print(first.status, result.status, result.answer, result.motions, sorted(robot.world()))
    print(first.message, result.message)
"""


def files_under(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.slow
def test_an_installed_wheel_does_the_main_job(tmp_path):
    source, prefix = tmp_path / "source", tmp_path / "prefix"
    for folder in PACKAGED:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("setup.py", "package.xml", "pyproject.toml"):
        shutil.copy(ROOT / file, source)
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile", "--ignore-installed"]
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", *offline, "--prefix", prefix, source], check=True)
    shutil.rmtree(source)
    (package,) = prefix.glob("lib/*/site-packages/i2a_ros")
    assert files_under(package) == files_under(ROOT / "i2a_ros")

    (tmp_path / "config.yaml").write_text(
        "{perception: {sam: never}, recognition: {words: measured, encoder: none}, runtime: {animation: false}}"
    )
    environment = os.environ | {"PYTHONPATH": str(package.parent)}

    def printed(*command):
        return subprocess.run(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True).stdout

    found = printed(sys.executable, "-c", "from i2a_ros.core.resources import share; print(share())")
    assert Path(found.strip()) == prefix / "share" / "i2a_ros"
    job = ("run", "Put the red block into the green bowl.", "--config", "config.yaml", "--json")
    result = json.loads(printed(prefix / "bin" / "i2a", *job))
    assert result["status"] == "succeeded", result["message"]
    assert math.dist(*(result["world"][name]["position"][:2] for name in ("red_block", "green_bowl"))) < 0.03

    models = prefix / "share" / "i2a_ros" / "config" / "objects"
    block = {"name": "block", "shape": "block", "color": "blue", "at": [0.35, 0.0]}
    things = [{"name": name, "mesh": f"{models / name}.glb", "at": at} for name, at in EVERYDAY.items()]
    (tmp_path / "table.yaml").write_text(json.dumps({"table": "wood", "objects": [block, *things]}))
    (tmp_path / "settings.yaml").write_text("runtime: {animation: false}")
    Image.fromarray(photograph(SceneItem(**block))).save(tmp_path / "photo.jpg")
    said = printed(sys.executable, "-c", OWN_SKILL)
    assert "succeeded succeeded 2 1 ['banana', 'block', 'bowl']" in said, said


def test_every_library_that_is_imported_is_declared():
    listed = re.findall(r'(?:^    |^DASK = \[)"([\w-]+)', (ROOT / "setup.py").read_text(), re.MULTILINE)
    declared = set(map(canonicalize_name, listed))
    foreign = ROOT / "i2a_ros" / "bench" / "libero" / "server.py"  # it runs in the benchmark's own Python
    source = "\n".join(path.read_text() for path in (ROOT / "i2a_ros").rglob("*.py") if path != foreign)
    imported = set(
        re.findall(r"^ *(?:import (?=[\w.]+(?: as \w+)?$)|from (?=[\w.]+ import ))(\w+)", source, re.MULTILINE)
    )
    makers = packages_distributions() | {"rosbags": ["rosbags-image"], "pydantic_monty": ["pydantic-monty"]}
    for name in imported - sys.stdlib_module_names:
        assert OF_ROS.fullmatch(name) or declared & set(map(canonicalize_name, makers.get(name, ()))), name


def test_every_requirement_is_pinned_to_a_version_and_to_no_place():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []
    pins = {canonicalize_name(name): version for name, version in (line.split("==") for line in lines)}
    for requirement in map(Requirement, distribution("i2a_ros").requires):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier
