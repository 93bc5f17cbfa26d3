import string

import numpy as np
import pytest
from PIL import Image
from support.looking import Watcher, item, photo

from i2a_ros.core.errors import NotFound
from i2a_ros.core.frames import Click
from i2a_ros.core.geometry import planar_distance
from i2a_ros.core.runs import Request
from i2a_ros.session import SimulatedSession
from i2a_ros.sim.outlines import FLAT
from i2a_ros.sim.scene import COLORS, PATTERNS, Scene

THINGS = {
    "small": item("red block", 0.33, -0.3, size=0.03),
    "large": item("red block", 0.33, -0.15, size=0.055, height=0.02),
    "orange": item("orange block", 0.33, 0.0),
    "disc": item("yellow cylinder", 0.33, 0.15),
    "striped": item("blue block", 0.33, 0.3, pattern="striped", size=0.06, height=0.02),
    "plain": item("blue block", 0.48, -0.3),
    "dotted": item("green hexagon", 0.48, -0.15, pattern="dotted", size=0.07),
    "L": item("purple L", 0.48, 0.0, yaw=40),
    "A": item("pink A", 0.48, 0.15, yaw=-100),
    "star": item("yellow star", 0.48, 0.3),
    "bowl": item("green bowl", 0.65, -0.25),
    "tray": item("cyan tray", 0.65, 0.0),
    "ring": item("black ring", 0.65, 0.25),
}


@pytest.fixture(scope="module")
def table():
    return Watcher(*THINGS.values())


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("orange block", "orange"),
        ("The ORANGE Cube", "orange"),
        ("red block", "small large"),
        ("red blocks", "small large"),
        ("little red block", "small"),
        ("big red one", "large"),
        ("tall red block", "small"),
        ("yellow block", ""),
        ("orange cylinder", ""),
        ("brown thing", ""),
        ("blue block", "plain"),
        ("blue and white striped block", "striped"),
        ("block with white stripes", "striped"),
        ("white block", ""),
        ("checked block", ""),
        ("polka-dot object", "dotted"),
        ("yellow round thing", "disc"),
        ("star-shaped block", "star"),
        ("letter L", "L"),
        ("l", "L"),
        ("L-shaped block", "L"),
        ("the letter a", "A"),
        ("pink A", "A"),
        ("a letter", "L A"),
        ("letter T", ""),
        ("containers", "bowl tray"),
        ("square container", "tray"),
        ("teal tray", "tray"),
        ("donut", "ring"),
        ("light black ring", ""),
    ],
)
def test_words(table, words, meant):
    assert table.best(words) == table.ids_of(*(THINGS[name] for name in meant.split()))


def test_a_loose_fit_is_listed_but_is_not_the_best(table):
    assert table.find("blue block").fitting == (table.of(THINGS["plain"]).id, table.of(THINGS["striped"]).id)


@pytest.mark.parametrize(
    ("words", "said"), [("red banana", "'banana'"), ("purpel block", "'purple'"), ("?", "nothing")]
)
def test_an_unknown_word_is_named(table, words, said):
    with pytest.raises(NotFound, match=said):
        table.find(words)


def test_clicks(table):
    star, ring = table.of(THINGS["star"]), table.of(THINGS["ring"])
    assert table.best(Click(*star.pixel)) == {star.id}
    assert table.best(Click((ring.box[0] + ring.box[2]) / 2, (ring.box[1] + ring.box[3]) / 2)) == {ring.id}
    assert table.best(Click(3, 3)) == set()
    with pytest.raises(NotFound, match="outside"):
        table.find(Click(900, 10))


def test_a_taught_word(table):
    table.perceiver.teach("Dax", photo(item("yellow star", yaw=33)))
    assert table.best("daxes") == table.best("yellow dax") == table.ids_of(THINGS["star"])
    assert table.best("red dax") == set()
    table.perceiver.forget()
    with pytest.raises(NotFound, match="'dax'"):
        table.find("dax")


def test_a_word_that_a_program_teaches_lasts_for_its_run():
    scene = Scene(objects=(item("red block", 0.4, 0.1), item("green bowl", 0.6, -0.1)))
    move = 'pick_place(find("dax"), find("bowl"))'
    with SimulatedSession(scene, Watcher.settings_with(), record=False) as simulation:
        first, second = (
            simulation.submit(Request("do it", program=program, dry_run=True))
            for program in (f'teach("dax", find("block"))\n{move}', move)
        )
    assert (first.status, second.status) == ("succeeded", "refused")
    assert "'dax'" in second.message


@pytest.mark.parametrize("ground", ["plain", "wood", "cloth"])
def test_all_that_a_scene_file_can_hold_is_found_by_its_words(ground):
    shapes = [*string.ascii_uppercase, *(shape for shape in FLAT if shape != "frame")]
    random, colors = np.random.default_rng(list(ground.encode())), list(COLORS)
    patterns = random.permutation([*PATTERNS * 4, *["plain"] * 19])
    things = [
        item(
            f"{colors[(index + len(ground)) % 12]} {shape}",
            0.3 + index // 7 * 0.1,
            -0.33 + index % 7 * 0.11,
            yaw=random.uniform(-180, 180),
            pattern=patterns[index],
        )
        for index, shape in enumerate(random.permutation(shapes))
    ]
    table = Watcher(*things, ground=ground)
    for thing in things:
        nearest = min(table.objects, key=lambda obj: planar_distance(obj.center, thing.at))
        said = f"{thing.color} {thing.pattern} {thing.shape} {thing.letter}"
        assert table.best(said) == {nearest.id}, f"{said} is seen as {nearest.label}"


def test_containers_are_told_apart():
    cup = item("red bowl", 0.35, -0.3, size=0.08, height=0.09)
    things = {"mug": cup, "bowl": item("red bowl", 0.35, 0.0), "frame": item("red frame", 0.35, 0.25)}
    things |= {"tray": item("red tray", 0.62, -0.2), "bin": item("red bin", 0.62, 0.15)}
    table = Watcher(*things.values())
    assert {word: table.best(word) for word in things} == {word: table.ids_of(it) for word, it in things.items()}


def test_a_file_teaches_its_name_unless_that_has_a_meaning(tmp_path):
    heart, block = item("pink heart", 0.4, 0.1), item("red block", 0.6, -0.1)
    for name in ("Love_Token.PNG", "red.png", "mug.png"):
        Image.fromarray(photo(heart).views[0].rgb).save(tmp_path / name)
    table = Watcher(heart, block, pictures=tmp_path)
    assert table.best("the love token") == table.best("mug") == table.ids_of(heart)
    assert table.best("red") == table.ids_of(block)
