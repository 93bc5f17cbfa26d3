"""Checking a request against the limits, and finding the pictures that it names."""

from __future__ import annotations

import math
from dataclasses import replace
from pathlib import Path

from i2a_ros.core.errors import BadInput
from i2a_ros.core.limits import MAX_INSTRUCTION_CHARS, MAX_PICTURES, MAX_PIXELS
from i2a_ros.core.pictures import pictures_in, read_picture
from i2a_ros.core.runs import PLACEHOLDER, Request


def completed(request: Request, folder: Path | None) -> Request:
    """The request with a picture or click under each `{name}` of its instruction, spelt as it is there."""
    text = request.instruction
    if len(text) > MAX_INSTRUCTION_CHARS:
        raise BadInput(f"The instruction has {len(text):,} characters; the limit is {MAX_INSTRUCTION_CHARS:,}.")
    if not text.strip() and request.program is None:
        raise BadInput('The instruction is empty. Try "Put the red block into the green bowl."')
    names = list(dict.fromkeys(PLACEHOLDER.findall(text)))
    if max(len(names), len(request.pictures), len(request.points)) > MAX_PICTURES:
        raise BadInput(f"An instruction can have at most {MAX_PICTURES} pictures and clicks.")
    if both := sorted(request.pictures.keys() & request.points.keys()):
        raise BadInput(f"{{{both[0]}}} is given both as a picture and as a click.")
    for name, picture in request.pictures.items():
        if not picture.views or not all(0 < view.rgb.size <= 3 * MAX_PIXELS for view in picture.views):
            raise BadInput(f"The picture {{{name}}} is empty, or has more than the limit of {MAX_PIXELS:,} pixels.")
    for name, click in request.points.items():
        if not math.isfinite(click.u + click.v):
            raise BadInput(f"The click {{{name}}} is not a pixel.")

    pictures, points = dict(request.pictures), dict(request.points)
    for name in names:
        if name in pictures or name in points:
            continue
        if key := next((key for key in pictures if key.lower() == name.lower()), None):
            pictures[name] = replace(pictures[key], name=name)
        elif key := next((key for key in points if key.lower() == name.lower()), None):
            points[name] = points[key]
        elif path := pictures_in(folder).get(name.lower()):
            pictures[name] = read_picture(name, path)
        else:
            raise BadInput(
                f"The instruction names {{{name}}}, but no picture or click has that name. "
                f"Give one with --image {name}=FILE or --point {name}=U,V, or in the goal."
            )
    return replace(request, pictures=pictures, points=points)
