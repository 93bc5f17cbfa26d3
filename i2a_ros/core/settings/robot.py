"""Settings for the arm and its motion."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from i2a_ros.core.yaml_files import AnyCase, Section

_LARGEST_CELL = 3.0  # metres; a larger figure was typed in millimetres or centimetres


def _in_metres(value: float) -> float:
    if abs(value) > _LARGEST_CELL:
        raise ValueError(f"{value:g} is too large: lengths are in metres ({value:g} mm is {value / 1000:g})")
    return value


Metres = Annotated[float, AfterValidator(_in_metres)]
Point = tuple[Metres, Metres, Metres]


class RobotSettings(Section):
    profile: str = "ur5e"  # the name of a shipped profile, or the path of a YAML file
    places: dict[str, Point] = Field(default_factory=dict)  # named surfaces, beside the profile's
    speed_scale: float | None = Field(None, gt=0, le=1)  # None: the profile's on a real arm, 1 in the simulator
    # "holding" slides an object with the tool's hold on it where there is one, and else pushes from behind.
    push: Annotated[Literal["holding", "behind"], AnyCase] = "holding"

    @field_validator("profile")
    @classmethod
    def _name_or_path(cls, value: str, info: ValidationInfo) -> str:
        path = Path(value.strip())
        if not path.suffix and len(path.parts) <= 1:
            return value.strip().lower()
        return str(((info.context or Path()) / path.expanduser()).absolute())
