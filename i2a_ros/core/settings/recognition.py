"""Settings for telling which object is meant."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from i2a_ros.core.yaml_files import AnyCase, Section

_Noun = Annotated[str, Field(max_length=200, pattern=r"^[^/]*[\p{L}\d]")]


class RecognitionSettings(Section):
    # auto: measure plain figures, and ask CLIP about all else. clip: the paper's method.
    words: Annotated[Literal["auto", "measured", "clip"], AnyCase] = "auto"
    # Each model is a name on the Hugging Face hub, a folder, or a plug-in as module:Class.
    clip: str = Field("timm/ViT-B-16-SigLIP2", min_length=1)
    encoder: str = Field("facebook/dinov2-small", min_length=1)  # for pictures; or "clip", or "none"
    # More things for objects to be named as: a list, or lists by kind, such as {tool: [torque wrench]}.
    nouns: tuple[_Noun, ...] | dict[_Noun, tuple[_Noun, ...]] = ()
    guess: bool = False  # take the likeliest object for words, rather than ask which or say that there is none

    @field_validator("clip", "encoder")
    @classmethod
    def _folder_beside_settings(cls, name: str, info: ValidationInfo) -> str:
        path = ((info.context or Path()) / Path(name).expanduser()).absolute()
        if name.lower() in ("clip", "none") or not (path.is_dir() or name.startswith((".", "/", "~"))):
            return name
        if not path.is_dir():
            raise ValueError(f"{path} is not a folder. Name the folder that holds the model's files")
        return str(path)
