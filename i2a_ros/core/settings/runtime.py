"""Settings for running programs and keeping their records."""

from __future__ import annotations

from pydantic import Field

from i2a_ros.core.yaml_files import FilePath, Section


class RuntimeSettings(Section):
    retries: int = Field(3, ge=0, le=20)  # repeats of one skill that the camera did not confirm
    approval: bool | None = None  # None: real arms ask, simulated ones do not
    conversation_seconds: float = Field(300.0, ge=0)  # for which the next goal may refer to the last
    max_moves: int = Field(100, ge=1)
    program_seconds: float = Field(5.0, gt=0)  # of the program's own computing
    program_megabytes: int = Field(100, ge=1)
    records: FilePath | None = None  # None: the user's data folder
    animation: bool = True  # of the simulated arm, in the report; drawing it takes seconds
    records_megabytes: int = Field(1000, ge=1)  # past this, the oldest records are deleted
