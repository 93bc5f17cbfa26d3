"""`i2a see`."""

from __future__ import annotations

import math
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import numpy as np
from PIL import Image
from rich.table import Table
from typer import Argument, Option

from i2a_ros import assembly
from i2a_ros.cli import options, output
from i2a_ros.core.errors import BadInput, NotFound
from i2a_ros.core.frames import Intrinsics
from i2a_ros.core.limits import MAX_INSTRUCTION_CHARS
from i2a_ros.core.objects import Answer, Query, SceneObject
from i2a_ros.core.pictures import read_picture
from i2a_ros.core.protocols import Perceiver
from i2a_ros.core.settings import load_settings

_LENS = "FX,FY,CX,CY"


def command(
    image: Annotated[Path, Argument(metavar="IMAGE", help="A picture of a table.")],
    depth: Annotated[
        Path | None, Option(metavar="FILE", help="Its depth: a 16-bit PNG in millimetres, or a float .npy in metres.")
    ] = None,
    depth_scale: Annotated[
        float | None, Option(metavar="METRES", help="The length of one unit of that depth, such as 0.0001.")
    ] = None,
    intrinsics: Annotated[str | None, Option(metavar=_LENS, help="The camera's, in pixels.")] = None,
    find: Annotated[str | None, Option(metavar="TEXT", help='Find the object that fits, say, "blue mug".')] = None,
    like: Annotated[Path | None, Option(metavar="FILE", help="Find the object that this picture shows.")] = None,
    masks: Annotated[Path | None, Option(metavar="FILE.png", help="Write the ids as a label image.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE.png", help="Write the picture with outlines and names.")] = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Find and describe the objects in a picture. Nothing moves."""
    from i2a_ros.core.drawing import annotate
    from i2a_ros.perception.photos import Still, looking_for, read_frame

    if find and len(find) > MAX_INSTRUCTION_CHARS:
        raise BadInput(f"--find has {len(find):,} characters; the limit is {MAX_INSTRUCTION_CHARS:,}.")
    _check_outputs(masks, out, inputs=[image, depth, like])
    lens = None if intrinsics is None else Intrinsics(*options.numbers("--intrinsics", _LENS, intrinsics))
    queries = [Query(what) for what in (find, read_picture("like", like) if like else None) if what is not None]
    perceiver = assembly.perceiver(Still(read_frame(image, depth, lens, depth_scale)), load_settings(config))
    seen = looking_for(find, perceiver, perceiver.look())
    answer, message = _sought(perceiver, queries, seen.objects)
    best = list(answer.best)
    if masks:
        _save(seen.labels.astype(np.uint8), masks)  # there are fewer than 256 objects
    if out:
        _save(annotate(seen.frame.main.rgb, seen.labels, seen.objects, best), out)

    use = perceiver.use()
    if as_json:
        output.print_json(
            {
                "objects": [_entry(obj) for obj in seen.objects],
                "found": best[0] if len(best) == 1 else None,
                "candidates": best if len(best) > 1 else [],
                "fitting": answer.fitting,
                "doubtful": answer.doubtful,
                "message": message,
                "used": {"sam_calls": use.sam_calls, "clip_calls": use.clip_calls},
                "notices": use.notices,
            }
        )
        return
    if seen.objects:
        output.console.print(_table(seen.objects, best))
    for notice in use.notices:
        output.say(f"note: {notice}", "yellow")
    output.say(message, "bold")


def _sought(perceiver: Perceiver, queries: list[Query], objects: tuple[SceneObject, ...]) -> tuple[Answer, str]:
    if not queries:
        return Answer((), ()), f"{len(objects)} object{'' if len(objects) == 1 else 's'}."
    among, labels = [obj.id for obj in objects], {obj.id: f"{obj.id} ({obj.label})" for obj in objects}
    try:
        for query in queries:
            answer = perceiver.find(query, among)
            among = list(answer.fitting)
    except NotFound as error:
        return Answer((), ()), str(error)
    names, unsure = (", ".join(labels[id_] for id_ in ids) for ids in (answer.best, answer.doubtful))
    message = ("Nothing fits.", f"Found {names}.", f"Too close to call: {names}.")[min(len(answer.best), 2)]
    return answer, f"{message} Not sure of {unsure}." if unsure else message


def _entry(obj: SceneObject) -> dict[str, object]:
    fields = asdict(obj) | {"name": obj.name or obj.shape or "object", "label": obj.label, "yaw": math.degrees(obj.yaw)}
    del fields["picture"], fields["points"]
    return fields


def _table(objects: tuple[SceneObject, ...], best: list[int]) -> Table:
    metric = objects[0].metric
    table = Table("Id", "Object", "Pixel", "Size, mm" if metric else "Size, pixels", "On or in")
    for obj in objects:
        sides = (1e3 * obj.length, 1e3 * obj.width, 1e3 * obj.height) if metric else (obj.length, obj.width)
        cells = (obj.id, obj.label, "{},{}".format(*obj.pixel), " x ".join(f"{side:.0f}" for side in sides))
        table.add_row(*map(str, cells), str(obj.support or ""), style="bold yellow" if obj.id in best else None)
    return table


def _check_outputs(masks: Path | None, out: Path | None, inputs: list[Path | None]) -> None:
    if masks and masks.suffix.lower() != ".png":
        raise BadInput(f"--masks must name a .png file, which keeps the ids exact, not {masks}.")
    if out and Image.registered_extensions().get(out.suffix.lower()) not in ("PNG", "JPEG", "WEBP"):
        raise BadInput(f"--out must name a .png, .jpg or .webp file, not {out}.")
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, (masks, out)):
        if path.resolve() in taken:
            raise BadInput(f"{path} is named twice, and would be overwritten. Choose another name for the output.")
        taken.add(path.resolve())


def _save(pixels: np.ndarray, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(path)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror or error}.") from error
