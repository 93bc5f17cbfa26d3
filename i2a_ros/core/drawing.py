"""What perception saw, drawn on the picture that it saw it in."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from i2a_ros.core.frames import Labels, Rgb
from i2a_ros.core.objects import SceneObject

_OUTLINE, _CHOSEN, _PLATE = (255, 255, 255), (255, 224, 0), (24, 24, 28)
_Box = tuple[float, float, float, float]


def annotate(
    rgb: Rgb, labels: Labels, objects: Sequence[SceneObject], chosen: Collection[int] = (), named: bool = True
) -> Rgb:
    """A copy with each object outlined, numbered and maybe named, and the chosen ones in yellow."""
    canvas, scale = rgb.copy(), max(rgb.shape[1] / 640, 0.75)
    for obj in sorted(objects, key=lambda obj: obj.id in chosen):
        edges, _ = cv2.findContours((labels == obj.id).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        color, width = (_CHOSEN, round(2 * scale)) if obj.id in chosen else (_OUTLINE, round(scale))
        cv2.drawContours(canvas, edges, -1, _PLATE, width + 2, cv2.LINE_AA)
        cv2.drawContours(canvas, edges, -1, color, width, cv2.LINE_AA)
    image = Image.fromarray(canvas)
    draw, font = ImageDraw.Draw(image, "RGBA"), ImageFont.load_default(round((12 if named else 15) * scale))
    taken: list[_Box] = [obj.box for obj in objects]
    for obj in objects:
        text = f"{obj.id} {obj.label}" if named else str(obj.id)
        plate = _free_place(obj.box, draw.textlength(text, font) + 6 * scale, 16 * scale, image.size, taken)
        taken += [plate, plate]  # covering a name is worse than covering an object
        draw.rounded_rectangle(plate, 3 * scale, (*_PLATE, 200))
        middle = ((plate[0] + plate[2]) / 2, (plate[1] + plate[3]) / 2)
        draw.text(middle, text, _CHOSEN if obj.id in chosen else _OUTLINE, font, anchor="mm")
    return np.array(image)


def _free_place(box: _Box, width: float, height: float, size: tuple[int, int], taken: Sequence[_Box]) -> _Box:
    """The place beside a box that hides least."""
    u, v = (box[0] + box[2] - width) / 2, (box[1] + box[3] - height) / 2
    corners = np.array([(u, box[1] - height - 2), (u, box[3] + 2), (box[2] + 2, v), (box[0] - width - 2, v)])
    corners = np.clip(corners, 0, np.maximum(np.subtract(size, (width, height)), 0))
    others = np.array(taken)
    shared = np.minimum(corners[:, None] + (width, height), others[:, 2:]) - np.maximum(corners[:, None], others[:, :2])
    left, top = corners[np.clip(shared, 0, None).prod(axis=2).sum(axis=1).argmin()].tolist()
    return left, top, left + width, top + height
