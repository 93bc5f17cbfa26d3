import math
import re
from pathlib import Path

import pytest
from PIL import Image
from support.cli import i2a, i2a_json

from i2a_ros.sim.photos import photograph
from i2a_ros.sim.scene import SceneItem

TWINS = """
table: cloth
objects:
  - {name: a, shape: block, color: red, at: [0.45, -0.15], yaw: 20, size: 0.04}
  - {name: b, shape: block, color: red, at: [0.35, 0.05]}
  - {name: bowl, shape: bowl, color: green, at: [0.55, 0.20]}
"""


@pytest.fixture
def twins(tmp_path):
    (tmp_path / "scène 1.yaml").write_text(TWINS)
    return tmp_path / "scène 1.yaml"


def distance(world, a, b):
    return math.dist(world[a]["position"][:2], world[b]["position"][:2])


def test_an_ambiguity_is_settled_by_a_click_beside_a_picture_and_the_record_replays(twins, tmp_path):
    code, unclear = i2a_json("run", "Put the red block into the green bowl.", "--scene", twins)
    assert (code, unclear["status"], unclear["motions"], len(unclear["candidates"])) == (1, "ambiguous", 0, 2)

    u, v = min(unclear["candidates"], key=lambda candidate: candidate["position"][1])["pixel"]
    photo = tmp_path / "ma coupe é.webp"
    Image.fromarray(photograph(SceneItem(name="p", shape="bowl", color="green", at=(0.5, 0)), table="white")).save(
        photo
    )
    given = ["--point", f"this={u},{v}", "--image", f"that={photo}", "--record", tmp_path / "record"]
    code, done = i2a_json("run", "Put {this} into {that}.", "--scene", twins, *given)
    assert (code, done["status"], done["planner"], done["motions"]) == (0, "succeeded", "grammar", 1)
    assert distance(done["world"], "a", "bowl") < 0.01
    assert done["world"]["b"]["position"] == pytest.approx(unclear["world"]["b"]["position"], abs=1e-3)
    assert done["used"]["motion"] == "builtin"
    assert done["timings"]["move"] > 1
    assert "data:image/gif" in Path(done["report"]).read_text()

    code, replayed = i2a_json("replay", done["report"])
    assert (code, replayed["differences"], replayed["replayed"]["motions"]) == (0, [], 1)


def test_a_program_file_from_a_windows_editor_is_rehearsed_without_motion(twins, tmp_path):
    program = "def main():\r\n    pick_place(most(find_all('block'), 'left'), find('bowl'))\r\n"
    (tmp_path / "program.py").write_bytes(program.encode("utf-8-sig"))
    code, result = i2a_json("run", "--program", tmp_path / "program.py", "--scene", twins, "--dry-run")
    assert (code, result["status"], result["planner"], result["motions"]) == (0, "succeeded", "file", 0)
    assert result["world"]["a"] == {
        "position": pytest.approx([0.45, -0.15, 0.02], abs=1e-3),
        "yaw": pytest.approx(20, abs=0.5),
        "tilt": pytest.approx(0, abs=0.5),
    }


@pytest.mark.parametrize(
    ("arguments", "cause", "has_world"),
    [
        (["Put {a} into the bowl.", "--image", f"a={__file__}"], "is not a picture", True),
        (["Put {a} into the bowl.", "--point", "a=12;30"], "U,V", True),
        (["Do it.", "--scene", "missing.yaml"], "Cannot read missing.yaml", False),
        (["Do it.", "--seed", "many"], "--seed", False),
    ],
)
def test_bad_input_gives_one_document_too(arguments, cause, has_world):
    code, result = i2a_json("run", *arguments)
    assert code != 0
    assert (result["status"], result["motions"], "world" in result) == ("refused", 0, has_world)
    assert cause in result["message"]


def test_text_stays_text_in_the_terminal():
    done = i2a("run", "Do it.", "--scene", "[bold]a[/bold] :smile: \x1b[2J.yaml")
    assert "[bold]a[/bold] :smile:" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr


def test_pybullet_says_nothing_in_the_terminal(twins):
    done = i2a("run", "Go home.", "--scene", twins, "--dry-run")
    assert done.returncode == 0
    assert not re.search("pybullet|b3Warning|b3Printf", done.stdout + done.stderr, re.IGNORECASE)
