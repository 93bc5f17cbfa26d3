from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image
from support.truth import cell_with, thing

from i2a_ros.core.errors import BadInput
from i2a_ros.core.yaml_files import validate
from i2a_ros.sim import convex_parts
from i2a_ros.sim.photos import photograph
from i2a_ros.sim.scene import SceneItem

FIXTURES = Path(__file__).parents[1] / "fixtures"
RED, BLUE = (220, 20, 20), (20, 20, 220)


def item(mesh, **more):
    return validate(SceneItem, {"name": "a", "mesh": mesh, "at": (0.5, 0), **more}, "scene")


def painted_box():
    """Red where y is positive, and blue elsewhere."""
    box = trimesh.creation.box((0.06, 0.06, 0.03)).subdivide_to_size(0.01)
    picture = Image.fromarray(np.array([[RED] * 16] * 8 + [[BLUE] * 16] * 8, np.uint8))
    box.visual = trimesh.visual.TextureVisuals(uv=box.vertices[:, :2] / 0.07 + 0.5, image=picture)
    return box


def urdf(path, collision="", links=1):
    link = f"""<link name="b"><inertial><mass value="0.3"/></inertial>{collision}
        <visual><geometry><mesh filename="package://parts/{path.name}"/></geometry></visual></link>"""
    path.with_suffix(".urdf").write_text(f"<robot name='r'>{link * links}</robot>")
    return path.with_suffix(".urdf")


def open_cup():
    """One sheet, 10 cm wide, far from its file's origin."""
    return trimesh.creation.revolve([(0, 0), (0.04, 0), (0.05, 0.05)], sections=12).apply_translation((1, 2, 3))


def height_of_block_in(container):
    with cell_with(container, thing("b", "block", 0.5, 0, size=0.02, on="a")) as cell:
        return cell.tabletop.truth()["b"].position[2]


@pytest.mark.parametrize("kind", ["obj", "glb", "ply", "urdf"])
def test_a_mesh_keeps_its_look_unless_it_is_given_a_colour(kind, tmp_path):
    box, path = painted_box(), tmp_path / f"box.{kind.replace('urdf', 'obj')}"
    if kind == "ply":
        box.visual = box.visual.to_color()
    if kind == "glb":
        box.apply_transform(trimesh.transformations.rotation_matrix(-np.pi / 2, (1, 0, 0)))
    box.export(path)
    path = urdf(path) if kind == "urdf" else path
    picture = photograph(item(path), 64)
    assert picture[32, 42] == pytest.approx(RED, abs=25) and picture[32, 22] == pytest.approx(BLUE, abs=25)
    assert photograph(item(path, color="green"), 64)[32, 42].argmax() == 1
    assert item(path).weight == pytest.approx(0.3 if kind == "urdf" else 0.065, abs=0.001)


def test_a_gltf_file_has_y_up():
    can = item(FIXTURES / "can_y_up.glb")
    with cell_with(can) as cell:
        assert cell.tabletop.physics.form_poses()["a"].tilt < 0.01
    left, _, right, _ = can.form.footprint.bounds
    assert can.form.height > right - left and can.form.footprint.area == pytest.approx(
        (right - left) ** 2 * 0.785, rel=0.05
    )


def test_a_bowl_that_lacks_a_triangle_is_hollow():
    assert height_of_block_in(item(FIXTURES / "open_bowl.stl")) < 0.022


def test_a_wide_shallow_dish_gets_no_lid(tmp_path):
    section = [
        (0, 0),
        (0.04, 0),
        (0.08, 0.015),
        (0.11, 0.04),
        (0.108, 0.041),
        (0.079, 0.017),
        (0.04, 0.003),
        (0, 0.003),
    ]
    trimesh.creation.revolve(section, sections=24).export(tmp_path / "dish.stl")
    assert height_of_block_in(item(tmp_path / "dish.stl")) < 0.016


def test_a_single_sheet_is_hollow_and_seen_from_inside_and_its_parts_are_made_once(tmp_path, monkeypatch):
    open_cup().export(tmp_path / "cup.stl")
    cup = item(tmp_path / "cup.stl", color="red")
    assert height_of_block_in(cup) < 0.015 and photograph(cup, 64)[32, 32, 1] < 60
    monkeypatch.delattr(convex_parts, "_Part")
    assert len(convex_parts.convex_parts(cup.form.triangles)) == len(cup.form.pieces)


def test_a_lid_in_a_urdf_is_taken_off_unless_it_is_asked_for(tmp_path):
    open_cup().export(tmp_path / "cup.stl")
    lid = '<collision><origin xyz="1 2 3.025"/><geometry><cylinder radius="0.05" length="0.05"/></geometry></collision>'
    path = urdf(tmp_path / "cup.stl", lid)
    assert height_of_block_in(item(path)) < 0.015 and len(item(path, collision=path).form.pieces) == 1


def test_what_topples_is_at_rest_at_the_first_frame_and_counts_as_upright(tmp_path):
    leaning = trimesh.transformations.rotation_matrix(0.6, (1, 0, 0))
    trimesh.creation.box((0.03, 0.03, 0.1), leaning).export(tmp_path / "bar.stl")
    with cell_with(item(tmp_path / "bar.stl")) as cell:
        first = cell.tabletop.truth()["a"]
        cell.tabletop.physics.step(240)
        assert first.position == pytest.approx(cell.tabletop.truth()["a"].position, abs=0.0005)
        assert first.position[2] == pytest.approx(0.015, abs=0.001) and first.tilt < 1e-6


def test_a_mesh_that_cannot_be_used_says_why(tmp_path):
    painted_box().export(path := tmp_path / "box.obj")
    trimesh.PointCloud(np.eye(3)).export(tmp_path / "cloud.ply")
    trimesh.creation.box((1, 1, 1)).export(tmp_path / "large.stl")
    for mesh, more, cause in [
        (tmp_path / "cloud.ply", {}, "holds no faces"),
        (urdf(path, links=2), {}, "2 links"),
        (path, {"collision": tmp_path / "large.stl"}, "one frame and unit"),
        (path, {"mass": 250}, "kilograms"),
    ]:
        with pytest.raises(BadInput, match=cause):
            item(mesh, **more)


@pytest.mark.parametrize(
    ("damage", "said"), [(lambda file: file.write_text("text"), "is not a picture"), (Path.unlink, "does not exist")]
)
def test_a_mesh_that_has_lost_its_texture_opens_and_says_so(tmp_path, caplog, damage, said):
    painted_box().export(path := tmp_path / "box.obj")
    damage(next(tmp_path.glob("*.png")))
    assert item(path, color="red").form.height == pytest.approx(0.03) and not caplog.text
    assert item(path).form.height == pytest.approx(0.03) and f"png, which {said}" in caplog.text


def test_an_obj_as_windows_tools_save_it_equals_a_clean_one(tmp_path):
    painted_box().export(path := tmp_path / "box.obj")
    clean, material = photograph(item(path), 64), next(tmp_path.glob("*.mtl"))
    text = material.read_text().replace("map_Kd ", "map_Kd -s 1 1 1 C:\\scans\\")
    material.write_text(text[text.index("newmtl") :], "utf-8-sig", newline="\r\n")
    path.write_text(path.read_text(), "utf-8-sig", newline="\r\n")
    assert (photograph(item(path), 64) == clean).all()


def test_an_untextured_obj_needs_no_material_file_and_may_be_y_up(tmp_path):
    text = trimesh.creation.box((0.02, 0.08, 0.04)).export(file_type="obj")
    (path := tmp_path / "part.obj").write_text("mtllib gone.mtl\nusemtl steel\n" + text)
    assert (item(path).form.height, item(path, up="Y").form.height) == pytest.approx((0.04, 0.08))


def test_a_mesh_may_be_in_a_python_package():
    assert item("package://pybullet_data/duck.obj", size=0.1).form.skins[0].texture is not None
    with pytest.raises(BadInput, match="no Python package absent"):
        item("package://absent/duck.obj")
