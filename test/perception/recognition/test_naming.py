"""With the pretrained model."""

from dataclasses import replace

import numpy as np
import pytest
from support.labelled import carton
from support.looking import Watcher, item

from i2a_ros import assembly
from i2a_ros.core.frames import Frame
from i2a_ros.core.geometry import Workspace, planar_distance
from i2a_ros.core.resources import share
from i2a_ros.sim.scene import demo_scene, load_scene

AUTO = {"words": "auto"}
BLOCK = item("green block", 0.3, 0.33)


@pytest.fixture(scope="module")
def things():
    return {thing.name: thing for thing in load_scene(share() / "config" / "scenes" / "everyday.yaml").objects}


@pytest.fixture(scope="module")
def table(things):
    return Watcher(*things.values(), BLOCK, recognition=AUTO, perception={"sam": "needed"})


def at(table, thing):
    return min(table.objects, key=lambda obj: planar_distance(obj.center, thing.at))


@pytest.mark.parametrize("sim", [{}, {"depth": False}, {"camera_tilt": 40}, {"color_noise": 6}], ids=str)
def test_plain_figures_need_no_model(sim):
    table = Watcher(*demo_scene(3).objects, sim=sim, recognition=AUTO | {"clip": "no.such:Model"})
    assert len(table.best("red block")) == 1
    assert table.best("purple bowl") == set()
    assert not any(obj.name for obj in table.objects)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("banana", "banana"),
        ("the Rubber Duck", "duck"),
        ("football", "ball"),
        ("blue mug", "mug"),
        ("cup", "mug"),
        ("bowl", "bowl"),
        ("plate", "plate"),
        ("fruit", "apple banana"),
        ("yellow fruit", "banana"),
        ("pieces of fruit", "apple banana"),
        ("red mug", ""),
        ("lime", ""),
        ("tools", ""),
        ("remote control", ""),
        ("blue block", ""),
    ],
)
def test_names_groups_and_descriptions(table, things, words, meant):
    answer = table.find(words)
    assert set(answer.fitting) == {at(table, things[name]).id for name in meant.split()}
    assert not answer.doubtful


@pytest.fixture
def seeming(table, things, monkeypatch):
    """Sets the shares that phrases have of the duck and of the banana. What the phrases mean is left to the model."""
    naming, ids = table.perceiver._naming, [at(table, things[name]).id for name in ("duck", "banana")]

    def seem(*shares):
        def logits(among, phrases):
            own = [dict(zip(ids, shares, strict=True)).get(seen.obj.id, {"sock": 1}) for seen in among]
            return np.log([[one.get(phrase, 1e-6) for phrase in phrases] for one in own])

        monkeypatch.setattr(naming, "logits", logits)
        monkeypatch.setattr(naming, "noun_logits", lambda among: logits(among, naming.nouns.things))
        return ids

    return seem


@pytest.mark.slow
def test_an_unlisted_name_that_only_may_fit_takes_a_thing_of_its_kind_and_asks_about_any_other(table, seeming):
    first, _ = seeming({"cupboard": 0.6, "chest of drawers": 0.4, "trumpet": 0.05, "armoire": 0.05}, {"plate": 1})
    assert table.best("armoire") == {first}
    assert (table.find("trumpet").fitting, table.find("trumpet").doubtful) == ((), (first,))


@pytest.mark.slow
def test_what_clearly_is_a_golf_ball_is_meant_before_a_ball_that_may_be_one(table, seeming):
    vague, clear = {"ball": 0.78, "golf ball": 0.2, "egg": 0.02}, {"ball": 0.08, "golf ball": 0.9, "egg": 0.02}
    first, second = seeming(vague, clear)
    assert (table.find("golf ball").fitting, table.find("golf ball").doubtful) == ((second,), (first,))
    seeming(vague, {"plate": 1})
    assert table.best("golf ball") == {first}
    seeming(clear, clear)
    assert table.best("golf ball") == {first, second}


@pytest.mark.slow
def test_everyday_things_are_named_and_figures_keep_their_labels(table, things):
    assert len(table.objects) == len(things) + 1  # the mug has its handle
    assert [at(table, things[name]).label for name in ("banana", "plate")] == ["banana", "plate"]
    assert at(table, BLOCK).label == "green block"
    assert table.best("blocks") == table.best("green block") == {at(table, BLOCK).id}


@pytest.mark.slow
def test_a_colours_namesake_is_no_block():
    table = Watcher(BLOCK, item("orange block", 0.5, 0.0), item("red bowl", 0.55, -0.2), recognition=AUTO)
    assert len(table.best("orange")) == len(table.best("lime block")) == 1
    assert table.perceiver.use().clip_calls == 0
    assert [table.find(words).fitting for words in ("lime", "the orange", "sponge")] == [(), (), ()]


@pytest.mark.slow
def test_an_object_is_embedded_once_and_keeps_its_name_in_a_bowl_that_keeps_its_own(things):
    bowl, apple = item("white bowl", 0.45, 0.2, size=0.18), things["apple"].model_copy(update={"at": (0.5, -0.1)})
    table = Watcher(bowl, apple, recognition=AUTO, perception={"sam": "needed"})
    before, calls = at(table, apple), table.perceiver.use().clip_calls
    held = apple.model_copy(update={"at": bowl.at})
    vessel = at(table, bowl)
    table.look(bowl, held, expected=[vessel, before.moved((*bowl.at, before.center[2]))])
    assert table.best("apple") == {before.id}
    assert {obj.id: obj.label for obj in table.objects} == {before.id: "apple", vessel.id: "white bowl"}
    assert table.perceiver.use().clip_calls == calls

    fresh = Watcher(bowl, held, recognition=AUTO, perception={"sam": "needed"})
    (fruit,) = fresh.find("fruit").fitting
    assert fresh.best("bowl") == set(fresh.ids) - {fruit} != set()


@pytest.mark.slow
def test_a_thing_that_is_swapped_between_runs_is_named_anew(things):
    apple = things["apple"].model_copy(update={"at": (0.5, 0.0)})
    table = Watcher(apple, recognition=AUTO)
    table.perceiver.forget()
    table.look(things["ball"].model_copy(update={"at": apple.at, "color": "red"}))
    assert table.best("apple") == set()


@pytest.mark.slow
def test_clip_alone_judges_figures_too():
    star, bowl = item("yellow star", 0.4, 0.2), item("red bowl", 0.55, -0.2)
    table = Watcher(BLOCK, star, bowl, recognition={"words": "clip"})
    assert table.best("yellow star") == table.ids_of(star)
    assert table.best("blue star") == set()
    assert table.perceiver.use().clip_calls > 0


@pytest.mark.slow
def test_a_second_camera_reads_what_the_first_cannot_see(tmp_path):
    cartons = [carton("TEA", -0.08, tmp_path), carton("SUGAR", 0.08, tmp_path)]
    above, side = (Watcher(*cartons, sim={"camera_tilt": tilt}).frame.main for tilt in (0, 55))
    table = Watcher(*cartons, recognition=AUTO)
    assert table.best("sugar") == set()
    table.perceiver = assembly.perceiver(table, table.settings, Workspace())
    table.look_at(Frame((above, replace(side, name="side"))))
    assert [table.best(thing.name.lower()) for thing in cartons] == [{at(table, thing).id} for thing in cartons]


@pytest.mark.slow
def test_a_guess_is_made_only_on_request_and_is_told_of(table, things):
    twins = [item("green block", 0.3, 0.33), item("green block", 0.3, 0.15)]
    assert table.best("boomerang") == set()
    guessing = Watcher(things["banana"], things["mug"], *twins, recognition=AUTO | {"guess": True})
    assert guessing.best("mug") == {at(guessing, things["mug"]).id} and not guessing.perceiver.use().notices
    assert guessing.best("boomerang") == {at(guessing, things["banana"]).id}
    assert (len(guessing.best("green block")), len(guessing.find("green block").fitting)) == (1, 2)
    assert "'boomerang'" in guessing.perceiver.use().notices[0]
    guessing.perceiver.forget()
    assert not guessing.perceiver.use().notices
