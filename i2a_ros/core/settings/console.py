"""Settings for the operator's web page."""

from __future__ import annotations

from pydantic import Field

from i2a_ros.core.yaml_files import Section


class ConsoleSettings(Section):
    host: str = Field("127.0.0.1", min_length=1)  # any other lets other machines ask, and with the key move the arm
    port: int = Field(8642, ge=0, le=65535)  # 0: any that is free
