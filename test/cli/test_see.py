import json

import numpy as np
import pytest
from PIL import Image
from support.cli import i2a, i2a_json
from support.looking import Watcher, item, photo

from i2a_ros.cli import output
from i2a_ros.cli.commands import see
from i2a_ros.core.errors import BadInput

STAR = item("yellow star", 0.4, 0.2)
THINGS = (STAR, item("red block", 0.4, -0.2), item("red block", 0.6, 0.0), item("green bowl", 0.6, 0.25))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, view = tmp_path_factory.mktemp("ma pièce"), Watcher(*THINGS).frame.main
    Image.fromarray(view.rgb).save(folder / "table.png")
    Image.fromarray(np.round(view.depth * 1000).astype(np.uint16)).save(folder / "depth.png")
    Image.fromarray(photo(STAR.model_copy(update={"yaw": 50})).views[0].rgb).save(folder / "star.jpg")
    (folder / "lean.yaml").write_text("perception: {sam: never}\nrecognition: {words: measured, encoder: none}")
    return folder, view


@pytest.fixture
def run(files, monkeypatch):
    """The command in this process, which saves the second that Python takes to start."""
    folder, view = files
    documents, lens = [], ",".join(map(str, vars(view.intrinsics).values()))
    monkeypatch.setattr(output, "print_json", lambda document: documents.append(json.loads(json.dumps(document))))

    def call(image=folder / "table.png", **options):
        see.command(image, **{"config": folder / "lean.yaml", "intrinsics": lens, "as_json": True} | options)
        return documents[-1]

    return call


def found(document):
    return next((entry["label"] for entry in document["objects"] if entry["id"] == document["found"]), None)


def test_the_document_the_masks_and_the_drawing(files, tmp_path):
    folder, view = files
    outputs = ("--masks", tmp_path / "ids.png", "--out", tmp_path / "new" / "seen.jpg")
    inputs = (folder / "table.png", "--depth", folder / "depth.png", "--config", folder / "lean.yaml")
    code, document = i2a_json("see", *inputs, "--find", "The Green Bowls", *outputs)
    assert (code, found(document), len(document["objects"])) == (0, "green bowl", 4)
    labels = np.array(Image.open(tmp_path / "ids.png"))
    assert set(np.unique(labels)) == {0, *(entry["id"] for entry in document["objects"])}
    for entry in document["objects"]:
        rows, columns = np.nonzero(labels == entry["id"])
        assert entry["box"] == [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
    assert np.array(Image.open(tmp_path / "new" / "seen.jpg")).shape == view.rgb.shape


def test_a_refusal_is_a_document_too(tmp_path):
    (tmp_path / "notes.png").write_text("no picture")
    code, document = i2a_json("see", tmp_path / "notes.png")
    assert (code, document["status"]) == (1, "refused")
    assert "not a picture" in document["message"]


def test_the_table_for_people_shows_text_as_text(files):
    done = i2a("see", files[0] / "table.png", "--config", files[0] / "lean.yaml", "--find", "[bold]banana")
    assert "yellow star" in done.stdout
    assert "cannot judge 'bold' or 'banana'" in done.stdout


def test_the_three_answers(run, files):
    assert found(run(like=files[0] / "star.jpg")) == "yellow star"
    none, several = run(find="blue block"), run(find="red block")
    assert (none["found"], none["candidates"]) == (None, [])
    assert (several["found"], len(several["candidates"])) == (None, 2)
    assert (none["fitting"], several["fitting"]) == ([], several["candidates"])
    assert sorted(entry["name"] for entry in none["objects"]) == ["block", "block", "bowl", "star"]


def sideways(image, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    image.rotate(90, expand=True).save(path, "JPEG", exif=exif, quality=92)


@pytest.mark.parametrize(
    "save",
    [
        sideways,
        lambda image, path: image.convert("RGBA").save(path, "PNG"),
        lambda image, path: image.quantize().save(path, "PNG"),
        lambda image, path: image.save(path, "WEBP", quality=90),
        lambda image, path: image.resize((4000, 3000)).save(path, "JPEG"),
    ],
    ids=["exif", "alpha", "palette", "webp", "12 megapixels"],
)
def test_a_picture_in_any_form_gives_the_same_objects(run, files, tmp_path, save):
    save(Image.open(files[0] / "table.png"), tmp_path / "x.img")
    document = run(tmp_path / "x.img", intrinsics=None, find="yellow star")
    assert (found(document), len(document["objects"])) == ("yellow star", 4)


@pytest.mark.parametrize(
    "form",
    [
        lambda depth: depth[..., None],
        lambda depth: np.where(depth > 0, depth, np.nan).astype(">f8"),
        lambda depth: np.round(depth * 1000).astype(np.uint16),
    ],
    ids=["with a third axis", "with NaN", "millimetres"],
)
def test_depth_in_any_form_gives_metres(run, files, tmp_path, form):
    np.save(tmp_path / "depth.npy", form(files[1].depth))
    document = run(depth=tmp_path / "depth.npy", find="red block")
    block = next(entry for entry in document["objects"] if entry["id"] == document["candidates"][0])
    assert (block["height"], block["width"]) == pytest.approx((0.04, 0.04), abs=0.003)


@pytest.mark.parametrize(
    ("depth", "cause"),
    [
        (np.full((480, 640), 900.0), "millimetres"),
        (np.zeros((480, 640)), "no depth"),
        (np.ones((480, 640), np.uint8), "16-bit"),
        (np.ones((240, 320)), "aligned"),
        (np.array([{}]), "Cannot read"),
    ],
)
def test_depth_that_cannot_be_used_says_why(run, tmp_path, depth, cause):
    np.save(tmp_path / "depth.npy", depth)
    with pytest.raises(BadInput, match=cause):
        run(depth=tmp_path / "depth.npy")


@pytest.mark.parametrize("lens", ["600,600,320", "600,600,960,540", "0.9,1.2,0.5,0.5", "nan,1,2,3", "320,240,600,600"])
def test_intrinsics_that_cannot_be_right_are_refused(run, lens):
    with pytest.raises(BadInput, match="FX,FY,CX,CY"):
        run(intrinsics=lens)


def test_an_input_is_never_overwritten(run, files):
    with pytest.raises(BadInput, match="overwritten"):
        run(out=files[0] / "table.png")
