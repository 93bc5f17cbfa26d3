"""Settings for finding objects in a frame."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator, model_validator

from i2a_ros.core.settings.robot import Metres
from i2a_ros.core.yaml_files import AnyCase, Section

_WEIGHT_FILES = (".pth", ".pt", ".safetensors")


class PerceptionSettings(Section):
    sam: Annotated[Literal["always", "needed", "never"], AnyCase] = "needed"
    sam_size: Annotated[Literal["vit_b", "vit_l", "vit_h"], AnyCase] = "vit_b"
    sam_weights: str | None = None  # a hub name, a file or a folder; None: Meta's own for `sam_size`
    sam_precision: Annotated[Literal["auto", "float32", "bfloat16"], AnyCase] = "auto"
    device: Annotated[str, AnyCase] = Field("auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    segmenter: str | None = None  # module:Class, which takes SAM's place

    shadow_suppression: bool = True
    closing: bool = True
    opening: bool = True
    size_filter: bool = True
    nms: bool = True

    min_size: Metres = Field(0.012, gt=0)  # metres: the side of a square with the smallest object's area
    max_size: Metres = Field(0.6, gt=0)  # metres, across
    min_height: Metres = Field(0.004, gt=0)  # metres; what is flatter is found by colour alone
    max_height: Metres = Field(0.6, gt=0)  # metres; what reaches higher is an obstacle, and no object

    @field_validator("sam_weights")
    @classmethod
    def _file_beside_settings(cls, weights: str | None, info: ValidationInfo) -> str | None:
        if weights is None:
            return None
        path = ((info.context or Path()) / Path(weights).expanduser()).absolute()
        is_local = path.exists() or weights.lower().endswith(_WEIGHT_FILES) or weights.startswith((".", "/", "~"))
        return str(path) if is_local else weights

    @model_validator(mode="after")
    def _ranges_are_open(self) -> PerceptionSettings:
        if self.min_size >= self.max_size or self.min_height >= self.max_height:
            raise ValueError("min_size and min_height must be below max_size and max_height (all are metres)")
        return self
