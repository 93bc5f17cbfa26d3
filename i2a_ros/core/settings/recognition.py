"""Settings for telling which object is meant."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from i2a_ros.core.yaml_files import AnyCase, Section


class RecognitionSettings(Section):
    # auto: measure the words that can be measured, and ask CLIP about the rest. clip: the paper's method.
    words: Annotated[Literal["auto", "measured", "clip"], AnyCase] = "auto"
    # Each model is a name on the Hugging Face hub, a folder, or a plug-in as module:Class.
    clip: str = Field("laion/CLIP-ViT-B-32-DataComp.XL-s13B-b90K", min_length=1)
    encoder: str = Field("facebook/dinov2-small", min_length=1)  # for pictures; or "clip", or "none"
