from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from i2a_ros.core.errors import BadInput
from i2a_ros.core.pictures import pictures_in, read_picture, read_rgb

CLEAN = np.full((32, 64, 3), 255, np.uint8)
CLEAN[:16, :32] = 100


def sideways_jpeg(path):
    exif = Image.Exif()
    exif[0x0112] = 6  # Orientation: show it turned a quarter clockwise
    Image.fromarray(np.rot90(CLEAN)).save(path, "JPEG", exif=exif, quality=95)


def cut_out(path):
    Image.fromarray(np.dstack([CLEAN * (CLEAN < 255), (CLEAN[..., 0] < 255) * np.uint8(255)])).save(path, "PNG")


SAVERS = {
    "exif": sideways_jpeg,
    "alpha": cut_out,
    "palette": lambda path: Image.fromarray(CLEAN).quantize().save(path, "PNG"),
    "16 bits": lambda path: Image.fromarray(CLEAN[..., 0].astype(np.uint16) * 257).save(path, "PNG"),
    "grey": lambda path: Image.fromarray(CLEAN[..., 0]).save(path, "PNG"),
    "cmyk": lambda path: Image.fromarray(CLEAN).convert("CMYK").save(path, "JPEG", quality=95),
    "webp": lambda path: Image.fromarray(CLEAN).save(path, "WEBP", lossless=True),
}


@pytest.mark.parametrize("form", SAVERS)
def test_every_form_reads_as_the_clean_picture(tmp_path, form):
    path = tmp_path / "ma pièce (1).png"
    SAVERS[form](path)
    assert np.abs(read_rgb(path).astype(int) - CLEAN).max() <= 2


def test_a_phone_photo_is_scaled_down_for_an_instruction(tmp_path):
    Image.new("RGB", (4000, 3000), "red").save(tmp_path / "photo.jpg")
    assert read_picture("photo", tmp_path / "photo.jpg").views[0].rgb.shape == (1536, 2048, 3)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.write_text("hello"), "not a picture"),
        (lambda path: cut_out(path) or path.write_bytes(path.read_bytes()[:70]), "truncated"),
        (lambda path: Image.new("1", (10_000, 10_000)).save(path), "limit"),
        (lambda path: Image.new("1", (14_000, 14_000)).save(path), "limit"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, make, cause):
    make(tmp_path / "x.png")
    with pytest.raises(BadInput, match=cause):
        read_rgb(tmp_path / "x.png")


def test_a_folder_offers_only_its_own_pictures(tmp_path):
    (tmp_path / "inside").mkdir()
    for name in ("outside.png", "inside/Gear.PNG", "inside/notes.txt"):
        (tmp_path / name).touch()
    assert pictures_in(tmp_path / "inside") == {"gear": tmp_path / "inside/Gear.PNG"}


def test_a_phones_heic_is_read_and_offered_by_its_folder(tmp_path):
    path = pictures_in(Path(__file__).parent / "pictures")["part"]
    assert read_rgb(path).shape == (480, 640, 3)
    (tmp_path / "cut.heic").write_bytes(path.read_bytes()[:3000])
    with pytest.raises(BadInput, match=r"cut\.heic"):
        read_rgb(tmp_path / "cut.heic")
