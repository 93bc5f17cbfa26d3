"""Options that several commands share, and the request that they add up to."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Click
from i2a_ros.core.limits import MAX_PICTURES
from i2a_ros.core.pictures import read_picture
from i2a_ros.core.runs import PlannerChoice, Request
from i2a_ros.core.yaml_files import read_small_file

Text = Annotated[str, Argument(metavar="TEXT", help="The instruction. It names pictures and clicks as {name}.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]
Config = Annotated[Path | None, Option("--config", metavar="FILE", help="A settings file.")]
Scene = Annotated[Path | None, Option("--scene", metavar="FILE", help="A scene file.")]
Seed = Annotated[int | None, Option("--seed", min=0, help="Seeds the camera noise and, without --scene, the layout.")]
Gui = Annotated[bool, Option("--gui", help="Open PyBullet's window.")]
Images = Annotated[list[str] | None, Option("--image", metavar="NAME=FILE", help="A picture for {NAME}.")]
Points = Annotated[list[str] | None, Option("--point", metavar="NAME=U,V", help="A camera pixel for {NAME}.")]
Planner = Annotated[PlannerChoice | None, Option("--planner", case_sensitive=False, help="Who writes the program.")]
Program = Annotated[Path | None, Option("--program", metavar="FILE", help="Run this file in place of a planner.")]
NoCache = Annotated[bool, Option("--no-cache", help="Do not reuse a program that worked before.")]
DryRun = Annotated[bool, Option("--dry-run", help="Rehearse only; the arm does not move.")]


def make_request(
    text: str,
    images: list[str] | None,
    points: list[str] | None,
    planner: PlannerChoice | None,
    program: Path | None,
    no_cache: bool,
    dry_run: bool,
) -> Request:
    files, pixels = _named("--image", "NAME=FILE", images), _named("--point", "NAME=U,V", points)
    return Request(
        instruction=text,
        pictures={name: read_picture(name, Path(file).expanduser()) for name, file in files.items()},
        points={name: Click(*numbers(f"--point {name}", "U,V", pixel)) for name, pixel in pixels.items()},
        dry_run=dry_run,
        program=None if program is None else _program_text(program),
        planner=planner,
        use_cache=not no_cache,
    )


def numbers(option: str, form: str, text: str) -> list[float]:
    """The numbers of a value whose `form` is, say, "U,V"."""
    try:
        values = [float(part) for part in text.strip("()[] ").split(",")]
    except ValueError:
        values = []
    if len(values) != len(form.split(",")) or not all(map(math.isfinite, values)):
        raise BadInput(f"{option} takes the numbers {form}, not {text!r}.")
    return values


def seed_range(text: str, option: str = "--seeds") -> range:
    """The seeds of `--seeds FIRST:END`, END excluded."""
    first, _, end = (part.strip() for part in text.partition(":"))
    if not (first.isdecimal() and end.isdecimal() and int(first) < int(end)):
        raise BadInput(f"{option} takes FIRST:END, whole numbers with FIRST below END, not {text!r}.")
    return range(int(first), int(end))


def _named(option: str, form: str, pairs: list[str] | None) -> dict[str, str]:
    named: dict[str, str] = {}
    for pair in pairs or ():
        name, _, value = pair.partition("=")
        name = name.strip("{} ")
        if not name or not value:
            raise BadInput(f"{option} takes {form}, not {pair!r}.")
        if name in named:
            raise BadInput(f"{option} names {name!r} twice.")
        named[name] = value
    if len(named) > MAX_PICTURES:
        raise BadInput(f"{option} is given {len(named)} times; the limit is {MAX_PICTURES}.")
    return named


def _program_text(path: Path) -> str:
    try:
        return read_small_file(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
