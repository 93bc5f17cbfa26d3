"""Users' own skills: declared, called, and unable to get round the guards."""

from threading import Event
from typing import Literal

import numpy as np
import pytest
from support.toy import Toy, block, tray

from i2a_ros import Obj, skill
from i2a_ros.core.errors import BadInput
from i2a_ros.core.settings import Settings
from i2a_ros.findings import check_skills
from i2a_ros.skills.api import load_skills


@skill
def shelve(robot, thing: Obj, how: Literal["now", "later"] = "now") -> int:
    """Put a thing in the tray, and say how many things that holds."""
    robot.pick_place(thing, robot.find("tray"))
    return np.int64(len(robot.related("in", robot.find("tray"))))


def table(*skills):
    toy = Toy(block(1, "red", 0.4, -0.2), block(2, "blue", 0.4, 0), tray(3, "green", 0.6, 0.2))
    return toy.having(load_skills(functions=skills))


def test_its_signature_and_docstring_are_its_stub():
    assert shelve.declaration.stub == (
        'def shelve(thing: Obj, how: Literal["now", "later"] = "now") -> int:\n'
        '    """Put a thing in the tray, and say how many things that holds."""'
    )


def test_its_moves_are_rehearsed_approved_and_checked():
    toy, asked = table(shelve), []
    result = toy.run('answer(shelve(find("red")))', approve=lambda progress: asked.append(progress.message) or True)
    assert (result.status, result.answer, result.motions) == ("succeeded", "1", 1)
    assert asked == ["It will move the red block into the green tray."]
    assert toy.run('shelve(find("blue"))', approve=lambda progress: False).status == "cancelled"
    assert len(toy.done) == 1


def test_the_type_check_knows_it():
    result = table(shelve).run('shelve("red")')
    assert result.status == "refused" and "type check" in result.message


def test_it_can_give_objects_back():
    @skill
    def ends(robot) -> tuple[Obj, Obj]:
        return robot.find("red"), robot.find("tray")

    toy = table(ends)
    assert toy.run("a, b = ends()\npick_place(a, b)").status == "succeeded"
    assert toy.done[0].source.id == 1


@pytest.mark.parametrize("catches", [Exception, BaseException])
def test_it_cannot_swallow_a_cancel(catches):
    @skill
    def stubborn(robot) -> None:
        for thing in robot.find_all("block"):
            try:
                robot.pick_place(thing, robot.find("tray"))
            except catches:
                continue

    toy, cancel = table(stubborn), Event()
    result = toy.run("stubborn()", cancel=cancel, on_progress=lambda told: told.stage == "check" and cancel.set())
    assert (result.status, len(toy.done)) == ("cancelled", 1)


def test_it_cannot_swallow_a_move_that_cannot_be_made():
    @skill
    def careless(robot) -> None:
        try:
            robot.pick_place(robot.find("red"), (5.0, 0.0))
        except Exception:
            robot.pick_place(robot.find("blue"), robot.find("tray"))

    toy = table(careless)
    result = toy.run("careless()")
    assert result.status == "refused" and "workspace" in result.message and not toy.done


def test_it_may_catch_a_lookup_error_and_its_own_bug_is_named():
    @skill
    def has(robot, words: str) -> bool:
        try:
            return bool(robot.find(words))
        except LookupError:
            return 1 / len(words) > 1

    toy = table(has)
    assert [toy.run(f"answer(has({words!r}))").answer for words in ("red", "star")] == ["yes", "no"]
    assert "has() raised ZeroDivisionError" in toy.run('answer(has(""))').message


def untyped(robot, thing): ...
def starred(robot, *things: Obj): ...
def robotless(thing: Obj): ...
def empty(): ...
def mapping(robot, counts: dict[str, int]): ...
def unknown(robot, thing: "Missing"): ...  # noqa: F821
async def waiting(robot): ...


@pytest.mark.parametrize("function", [untyped, starred, robotless, empty, mapping, unknown, waiting, lambda robot: 1])
def test_a_signature_that_cannot_be_used_is_named(function):
    with pytest.raises(BadInput, match=f"'{function.__name__}' cannot be a skill"):
        skill(function)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import no_such_module", "ModuleNotFoundError"),
        ("x = 1", "has no skill"),
        ("import i2a_ros\n@i2a_ros.skill\ndef tidy(robot, thing): ...", "'tidy' cannot be a skill"),
        ("import i2a_ros\n@i2a_ros.skill\ndef find(robot): ...", "'find' is taken"),
    ],
)
def test_a_module_that_cannot_be_used_is_named(tmp_path, monkeypatch, source, said):
    name = f"lab_{abs(hash(source))}"
    (tmp_path / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(BadInput, match=said):
        check_skills(Settings(skills=[name]))
