"""Reading the picture files that users bring."""

from __future__ import annotations

import base64
import io
import warnings
from pathlib import Path

import numpy as np
from pi_heif import register_heif_opener
from PIL import Image, ImageOps, UnidentifiedImageError

from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Picture, Rgb, View
from i2a_ros.core.limits import MAX_PIXELS

_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".heic", ".heif", ".bmp", ".gif", ".tif", ".tiff"}
_LONGEST_SIDE = 2048  # pixels; no model here sees more, and a phone photo must fit in a ROS goal

register_heif_opener()


def open_image(path: Path) -> Image.Image:
    """The image, decoded and upright, in the file's own mode."""
    too_large = f"{path} has more than the limit of {MAX_PIXELS:,} pixels. Scale it down."
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise BadInput(too_large)
            return ImageOps.exif_transpose(image)
    except Image.DecompressionBombError as error:
        raise BadInput(too_large) from error
    except UnidentifiedImageError as error:
        raise BadInput(f"{path} is not a picture. Use PNG, JPEG, WebP or HEIC.") from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise BadInput(f"Cannot read the picture {path}: {getattr(error, 'strerror', None) or error}.") from error


def read_rgb(path: Path) -> Rgb:
    return viewed(open_image(path))


def viewed(image: Image.Image) -> Rgb:
    """The picture as a viewer shows it, with white behind what is transparent."""
    if image.mode.startswith("I"):  # Pillow clips 16-bit grey where it should scale
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image.convert("RGB"))


def read_picture(name: str, path: Path) -> Picture:
    return as_picture(name, read_rgb(path))


def as_picture(name: str, rgb: Rgb) -> Picture:
    image = Image.fromarray(rgb)
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return Picture(name, (View("picture", np.array(image)),))


def pictures_in(folder: Path | None) -> dict[str, Path]:
    """A folder's pictures by lower-case name. Names are looked up here, never joined to a path."""
    if folder is None:
        return {}
    if not folder.is_dir():
        raise BadInput(f"The picture folder {folder} does not exist.")
    return {path.stem.lower(): path for path in sorted(folder.iterdir()) if path.suffix.lower() in _SUFFIXES}


def jpeg_url(rgb: Rgb, longest_side: int = 960) -> str:
    """The picture as a page or a language model takes it."""
    return data_url("jpeg", jpeg(rgb, longest_side))


def jpeg(rgb: Rgb, longest_side: int) -> bytes:
    image, buffer = Image.fromarray(rgb), io.BytesIO()
    image.thumbnail((longest_side, longest_side))
    image.save(buffer, "JPEG", quality=88)
    return buffer.getvalue()


def data_url(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
