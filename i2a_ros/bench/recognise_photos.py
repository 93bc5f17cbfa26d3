"""Whether a crop of one real frame finds the same object in another, and nothing in a frame that lacks it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from i2a_ros import assembly
from i2a_ros.bench.recognise import Trial, judged
from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Intrinsics, Picture, View
from i2a_ros.core.objects import Query
from i2a_ros.core.pictures import read_rgb
from i2a_ros.core.settings import Settings
from i2a_ros.perception.perceiver import TablePerceiver
from i2a_ros.perception.photos import Still, read_frame

# Model-labelled boxes (u0, v0, u1, v1) around the nine objects that two demo frames of UnseenObjectClustering share.
_BOXES = {
    "ucn/000000-color.png": {
        "yellow bottle": (252, 42, 318, 160),
        "orange drill": (308, 92, 425, 224),
        "dark mug": (170, 143, 238, 239),
        "red box": (413, 151, 591, 328),
        "small can": (151, 229, 198, 297),
        "meat tin": (25, 261, 121, 354),
        "teal bowl": (164, 308, 303, 438),
        "white bowl": (357, 316, 487, 433),
        "soup can": (499, 315, 585, 411),
    },
    "ucn/000002-color.png": {
        "yellow bottle": (146, 68, 236, 211),
        "orange drill": (333, 98, 445, 202),
        "dark mug": (418, 82, 519, 187),
        "red box": (197, 0, 329, 147),
        "small can": (290, 171, 332, 246),
        "meat tin": (102, 215, 203, 300),
        "teal bowl": (247, 158, 380, 267),
        "white bowl": (400, 205, 537, 309),
        "soup can": (104, 130, 192, 238),
    },
}
FRAMES = tuple(_BOXES)
_ELSEWHERE = "ucn/000004-color.png"  # another table, with none of the nine


def crop_trials(folder: Path, source: str, settings: Settings, thorough: bool = True) -> Iterator[Trial]:
    """`thorough` also asks with the crop on its side, with its object left out, and of another table."""
    rgb = read_rgb(folder / source)
    perceiver, ids, named = _look(folder, next(frame for frame in FRAMES if frame != source), settings)
    elsewhere, strangers, _ = _look(folder, _ELSEWHERE, settings) if thorough else (None, [], {})
    for name, (u0, v0, u1, v1) in _BOXES[source].items():
        crop, meant, about = rgb[v0:v1, u0:u1], named[name], f"{name} of {source}"
        yield judged(f"crop of {source}", about, perceiver.find(_like(crop), ids).best, meant or -1)
        if elsewhere:
            yield judged("real crop, turned", about, perceiver.find(_like(np.rot90(crop)), ids).best, meant or -1)
            others = [id_ for id_ in ids if id_ != meant]
            yield judged("real crop, left out", about, perceiver.find(_like(crop), others).best, 0)
            yield judged("real crop, other table", about, elsewhere.find(_like(crop), strangers).best, 0)


def _like(rgb: np.ndarray) -> Query:
    return Query(Picture("it", (View("it", rgb.copy()),)))


def _look(folder: Path, frame: str, settings: Settings) -> tuple[TablePerceiver, list[int], dict[str, int]]:
    """A perceiver that has seen the frame, its ids, and the id of each labelled object that has a mask of its own."""
    try:
        entry = next(entry for entry in json.loads((folder / "labels.json").read_bytes()) if entry["color"] == frame)
    except (OSError, ValueError, LookupError, TypeError, StopIteration) as error:
        raise BadInput(f"{folder} needs a labels.json with an entry for {frame}.") from error
    camera = Still(read_frame(folder / frame, folder / entry["depth"], Intrinsics(*entry["intrinsics"])))
    perceiver = assembly.perceiver(camera, settings)
    seen = perceiver.look()
    hits = {name: int(seen.labels[v, u]) for name, (u, v) in entry["objects"].items()}
    own = {name: id_ if list(hits.values()).count(id_) == 1 else 0 for name, id_ in hits.items()}
    return perceiver, [obj.id for obj in seen.objects], own
