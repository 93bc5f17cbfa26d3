"""The calibration marker: a ChArUco board. Sheets that users have printed must stay valid, so it never changes."""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from i2a_ros.core.errors import BadInput

_SQUARES, _SQUARE, _TAG = 5, 0.032, 0.025  # squares a side; metres of one, and of the tag in it
_MARGIN = 0.02  # metres of white round the board
CARD = _SQUARES * _SQUARE + 2 * _MARGIN  # metres a side
STANDOFF = 0.165  # metres from the tool's axis to the board's middle, when the sheet is fixed by its blank end
_PAGE = (0.21, 0.279)  # metres: fits both A4 and Letter
_PRINT_PIXELS = 10_000  # a metre: 254 dpi
_CAPTION = (
    "i2a calibrate\n\nGlue this sheet to stiff, flat card. With the tool pointing down, fix this end to its tip:\n"
    "level, the print facing up, and the pattern away from the arm's base.\n\n"
    "For a camera on the arm, lay the sheet on the table, under the resting tool."
)


def board() -> cv2.aruco.CharucoBoard:
    tags = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    return cv2.aruco.CharucoBoard((_SQUARES, _SQUARES), _SQUARE, _TAG, tags)


def card_image(pixels_per_metre: int) -> NDArray[np.uint8]:
    side, margin = round(CARD * pixels_per_metre), round(_MARGIN * pixels_per_metre)
    return np.asarray(board().generateImage((side, side), marginSize=margin), np.uint8)


def save_sheet(path: Path) -> None:
    if path.suffix.lower() not in (".pdf", ".png"):
        raise BadInput(f"The marker is written as .pdf or .png, not as {path.name!r}.")
    width, height = (round(side * _PRINT_PIXELS) for side in _PAGE)
    page, card = Image.new("L", (width, height), 255), Image.fromarray(card_image(_PRINT_PIXELS))
    page.paste(card, ((width - card.width) // 2, 0))
    ImageDraw.Draw(page).multiline_text((250, card.height + 200), _CAPTION, 0, ImageFont.load_default(40), spacing=16)
    try:
        page.convert("1", dither=Image.Dither.NONE).save(path, dpi=(_PRINT_PIXELS * 0.0254,) * 2)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from error
