"""The paper's three forms of prompt. For words and clicks the harness plays the user, and reads the truth."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np

from i2a_ros.bench.vima.adapter.world import VimaWorld
from i2a_ros.bench.vima.catalog import Form
from i2a_ros.core.frames import Click
from i2a_ros.core.runs import Request

# What a person calls the benchmark's objects, where its own name is none that they would use.
_NOUNS = {
    "container": "tray",
    "three-sided rectangle": "frame",
    "square": "frame",
    "small block": "block",
    "shorter block": "block",
    "round": "cylinder",
    "line": "bar",
    "L-shaped block": "letter L",
}


def request_in(form: Form, world: VimaWorld) -> Request:
    """Only a picture of one particular object on the table is replaced. Scenes and examples stay pictures."""
    request = world.request
    if form == "pictures":
        return request
    truth = world.env.meta_info["obj_id_to_info"]
    text, pictures, points = request.instruction, dict(request.pictures), {}
    for theirs, ours in world.names.items():
        asset = world.env.prompt_assets[theirs]
        if asset["placeholder_type"] != "object" or theirs.startswith("demo"):
            continue
        name, texture = asset["segm"]["obj_info"]["obj_name"], asset["segm"]["obj_info"]["obj_color"]
        painted = [key for key, info in truth.items() if info["texture_name"] == texture]
        meant = [key for key in painted if truth[key]["obj_name"] == name]
        if len(meant) != 1 or "novel" in world.task:  # a made-up word is taught by its pictures
            continue
        del pictures[ours]
        if form == "clicks":
            points[ours] = _middle_of(world.first["segm"]["top"] == meant[0])
        else:
            words = f"{texture} {'object' if painted == meant else _NOUNS.get(name, name)}"
            text = _replaced(text, f"{{{ours}}}", words)
    return Request(text, pictures, points)


def _replaced(text: str, mark: str, words: str) -> str:
    for determiner in ("the", "same", "any", "one", "all"):
        text = text.replace(f" {determiner} {mark}", f" {determiner} {words}")
    return text.replace(mark, f"the {words}")


def _middle_of(mask: Any) -> Click:
    u, v = cv2.minMaxLoc(cv2.distanceTransform(np.pad(mask, 1).astype(np.uint8), cv2.DIST_L2, 3))[3]
    return Click(u - 1, v - 1)
