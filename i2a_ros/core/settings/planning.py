"""Settings for the planners. The API key is never one of them: settings are logged and recorded."""

from __future__ import annotations

import re
from typing import Annotated, Literal

from pydantic import Field, field_serializer

from i2a_ros.core.runs import PlannerChoice
from i2a_ros.core.yaml_files import AnyCase, FilePath, Section


def without_secrets(url: str) -> str:
    """A password or a token may be part of an address."""
    return re.sub(r"(?<=//)[^/]*@|\?.*", "", url)


class PlanningSettings(Section):
    planner: Annotated[PlannerChoice, AnyCase] = "auto"
    model: str | None = None  # I2A_LLM_MODEL takes precedence
    base_url: str | None = None  # OPENAI_BASE_URL takes precedence
    timeout_seconds: float = Field(120.0, gt=0)  # for one whole reply
    repairs: int = Field(2, ge=0, le=10)  # how often a rejected program goes back to the model
    temperature: float | None = Field(None, ge=0, le=2)  # sent only if set: newer models reject it
    max_tokens: int | None = Field(None, ge=1)  # likewise
    prompt_tokens: int = Field(3000, ge=2500)  # leaves room for a reply in a window of 4,096
    examples: Annotated[Literal["all", "picked"], AnyCase] = "all"
    examples_folder: FilePath | None = None  # the user's own `*.txt` examples
    cache: bool = True
    vision: bool = False  # sends the camera's picture, and the instruction's, to the server

    @field_serializer("base_url", when_used="json-unless-none")
    def _as_recorded(self, url: str) -> str:
        return without_secrets(url)
