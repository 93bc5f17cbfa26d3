"""On stock ROS 2, rosdep and pip between them must bring all that the source imports."""

import ast
import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).parents[1]
ROS_PACKAGE_OF = {"moveit": "moveit_py", "tf2_ros": "tf2_ros_py"}
ONLY_WITHOUT_CV_BRIDGE = {"rosbags"}
OF_AN_EXTRA = {"distributed"}
OF_ANOTHER_PYTHON = {"libero", "robosuite"}


def imported():
    for path in [*ROOT.glob("i2a_ros/**/*.py"), *ROOT.glob("launch/*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_import_is_declared_to_rosdep_or_to_pip():
    rosdep = {one.text for one in ElementTree.parse(ROOT / "package.xml").iter("exec_depend")}
    required = re.search(r"REQUIRED = \[(.*?)\n\]", (ROOT / "setup.py").read_text(), re.DOTALL)[1]
    pip, distributions = set(re.findall(r'"([\w-]+)', required)), packages_distributions()
    elsewhere = ONLY_WITHOUT_CV_BRIDGE | OF_AN_EXTRA | OF_ANOTHER_PYTHON | {"i2a_ros"}
    undeclared = {
        name
        for name in set(imported()) - sys.stdlib_module_names - elsewhere
        if ROS_PACKAGE_OF.get(name, name) not in rosdep
        and not pip & {one.lower().replace("_", "-") for one in [name, *distributions.get(name, ())]}
    }
    assert not undeclared


def test_a_benchmark_is_named_only_by_its_folder_its_command_and_its_settings():
    for name in (path.parent.name for path in ROOT.glob("i2a_ros/bench/*/graph.py")):
        own = (f"bench/{name}/", f"cli/suites/{name}.py", "core/settings/")
        files = [path for path in ROOT.glob("i2a_ros/**/*.py") if not any(part in str(path) for part in own)]
        files += ROOT.glob("launch/*.py")
        assert not [path for path in files if re.search(rf"\b{name}", path.read_text("utf-8"), re.IGNORECASE)]
