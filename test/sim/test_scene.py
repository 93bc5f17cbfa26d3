import pytest
import shapely
import trimesh

from i2a_ros.core.errors import BadInput
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.settings import Settings
from i2a_ros.sim.outlines import FLAT, LETTERS
from i2a_ros.sim.scene import SceneItem, demo_scene, load_scene
from i2a_ros.sim.tabletop import Tabletop

BLOCK = "{name: a, shape: block, color: red, at: [0.45, -0.15]}"


@pytest.fixture
def scene_of(tmp_path):
    def read(*objects):
        path = tmp_path / "scene.yaml"
        path.write_text("objects:\n" + "".join(f"  - {line}\n" for line in objects))
        return load_scene(path)

    return read


def test_a_file_as_people_save_it_equals_a_clean_one(tmp_path):
    clean, saved = tmp_path / "clean.yaml", tmp_path / "as saved é.yaml"
    clean.write_text("table: wood\nobjects:\n- {name: a, shape: block, color: gray, at: [0.5, 0.0], size: 0.04}\n")
    saved.write_bytes(
        b"\xef\xbb\xbftable: Wood\r\nobjects:\r\n- {name: a, shape: BLOCK, color: Grey, at: [5e-1, 0], size: 4e-2}\r\n"
    )
    assert load_scene(saved) == load_scene(clean)


@pytest.mark.parametrize("spelling", ["letter, letter: l", "L", "l", "letter-L", "letter_l", "Letter L"])
def test_a_letter_has_several_spellings(scene_of, spelling):
    (item,) = scene_of(f"{{name: a, at: [0.5, 0], shape: {spelling}}}").objects
    assert (item.shape, item.letter) == ("letter", "L")


@pytest.mark.parametrize(
    ("objects", "cause"),
    [
        (["{name: a, shape: block, at: [450, -150]}"], "450 mm is 0.45"),
        (["{name: a, shape: block, at: [0.5, 0], size: 40}"], "40 mm is 0.04"),
        (["{name: a, shape: block, at: [0.5, 0], size: -1}"], "smallest"),
        (["{name: a, shape: block, at: [.nan, 0]}"], "finite"),
        (["{name: a, shape: block, at: [1.5, 0]}"], "off the table"),
        (["{name: a, shape: block, at: [0, 0]}"], "foot of the arm"),
        (["{name: a, shape: blok, at: [0.5, 0]}"], "Did you mean 'block'"),
        (["{name: a, shape: block, colour: red, at: [0.5, 0]}"], "Did you mean 'color'"),
        (["{name: a, shape: block, color: gren, at: [0.5, 0]}"], "Did you mean 'green'"),
        (["{name: a, shape: letter, at: [0.5, 0]}"], "letter: L"),
        (["{name: a, shape: bowl, at: [0.5, 0], size: 0.02}"], "too small to be hollow"),
        (["{name: a, mesh: absent.obj, at: [0.5, 0]}"], "does not exist"),
        (["{name: a, mesh: scene.yaml, at: [0.5, 0]}"], "cannot be read as a mesh"),
        (["{name: a, shape: [block], at: [0.5, 0]}"], "shape"),
        (["block"], r"objects\[0\]"),
        ([BLOCK, BLOCK], "two objects are named 'a'"),
        ([BLOCK, "{name: b, shape: block, at: [0.47, -0.15]}"], "'b' and 'a' overlap"),
        ([BLOCK, "{name: b, shape: bowl, at: [0.5, -0.15]}"], "overlap"),
        ([BLOCK, "{name: b, shape: block, at: [0.6, 0], on: a}"], "not over 'a'"),
        ([BLOCK, "{name: b, shape: block, at: [0.6, 0], on: c}"], "no object"),
        (["{name: a, shape: block, at: [0.6, 0], on: a}"], "rests on itself"),
        ([BLOCK] * 201, "the limit is 200"),
    ],
)
def test_an_impossible_scene_names_the_cause(scene_of, objects, cause):
    with pytest.raises(BadInput, match=cause):
        scene_of(*objects)


def test_objects_may_touch_stack_and_nest(scene_of):
    scene = scene_of(
        BLOCK,
        "{name: beside, shape: block, at: [0.49, -0.15]}",
        "{name: top, shape: star, on: a}",
        "{name: inner, shape: block, at: [0.5, 0.2]}",
        "{name: bowl, shape: bowl, at: [0.5, 0.2]}",
        "{name: piled, shape: ring, in: bowl, size: 0.04}",
    )
    expected = {"a": 0, "beside": 0, "top": 0.04, "bowl": 0, "inner": 0.005, "piled": 0.045}
    assert scene.undersides() == pytest.approx(expected)
    with Tabletop(scene, Settings()) as tabletop:
        tabletop.physics.step(480)
        for item in scene.objects:
            centre = (*item.at, expected[item.name] + item.form.height / 2)
            assert tabletop.truth()[item.name].position == pytest.approx(centre, abs=0.001)


@pytest.mark.parametrize("shape", [*FLAT, *LETTERS])
def test_every_default_shape_is_centred_and_has_room_for_the_cup(shape):
    material = SceneItem(name="a", shape=shape, at=(0.5, 0)).form.footprint
    assert shapely.Polygon(material.exterior).centroid.coords[0] == pytest.approx((0, 0), abs=1e-9)
    assert not material.buffer(-0.005).is_empty


def test_a_concave_mesh_in_millimetres_needs_a_size_and_is_then_hollow(scene_of, tmp_path):
    trimesh.creation.annulus(35, 50, height=30).export(tmp_path / "part.stl")
    with pytest.raises(BadInput, match="Give its `size`"):
        scene_of("{name: part, shape: mesh, mesh: part.stl, at: [0.5, 0]}")
    scene = scene_of("{name: part, shape: part.stl, at: [0.5, 0], size: 0.1}", "{name: b, shape: block, at: [0.5, 0]}")
    with Tabletop(scene, Settings()) as tabletop:
        assert tabletop.truth()["part"].position == pytest.approx((0.5, 0, 0.015), abs=0.001)
        assert tabletop.truth()["b"].position == pytest.approx((0.5, 0, 0.02), abs=0.001)
        assert set(tabletop.true_labels().flat) == {0, 1, 2}


def test_a_seed_shuffles_the_demo_within_the_workspace():
    assert demo_scene(1) == demo_scene(1) != demo_scene(2)
    for seed in range(20):
        assert all(Workspace().contains(item.at, 0.05) for item in demo_scene(seed).objects)
