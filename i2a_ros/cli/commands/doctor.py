"""`i2a doctor`: what stands between a cell and its first run."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from i2a_ros.cli import cell_options, graph_options, options, output
from i2a_ros.core.errors import I2AError

if TYPE_CHECKING:
    from i2a_ros.findings import Finding
    from i2a_ros.ros.graph import Options

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}


class Part(StrEnum):
    ARM = "arm"
    CAMERA = "camera"
    MODELS = "models"
    LLM = "llm"


def command(
    skip: Annotated[
        list[Part] | None, typer.Option(case_sensitive=False, help="Leave this part out. Can be repeated.")
    ] = None,
    profile: cell_options.Profile = "",
    namespace: graph_options.Namespace = "",
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Check the drivers, the calibration, the models and the LLM, and say how to mend each. Nothing moves."""
    findings = []
    for finding in _findings(cell_options.cell(profile, namespace, config), set(Part) - set(skip or ())):
        findings.append(finding)
        if not as_json:
            output.say(f"{finding.status:<8}{finding.check:<12}{finding.message}", _STYLES[finding.status])
    ready = all(finding.status != "failed" for finding in findings)
    if as_json:
        output.print_json({"ready": ready, "findings": [asdict(finding) for finding in findings]})
    raise typer.Exit(not ready)


def _findings(cell: Options, parts: set[Part]) -> Iterator[Finding]:
    from i2a_ros.calibration.cell_files import CellFiles
    from i2a_ros.core.profile import load_profile
    from i2a_ros.findings import Finding, check_llm, check_models, check_profile, check_skills, examine

    settings = cell.settings()
    yield examine("profile", lambda: check_profile(CellFiles(load_profile(settings.robot), cell.namespace).profile()))
    if parts & {Part.ARM, Part.CAMERA}:
        try:
            with cell_options.connect(cell) as drivers:
                from i2a_ros.ros.commissioning.doctor import examine_arm, examine_camera

                yield from examine_arm(drivers) if Part.ARM in parts else ()
                yield from examine_camera(drivers) if Part.CAMERA in parts else ()
        except I2AError as error:
            yield Finding("drivers", "failed", str(error))
    if Part.MODELS in parts:
        yield examine("models", lambda: check_models(settings))
    if settings.skills:
        yield examine("skills", lambda: check_skills(settings))
    if Part.LLM in parts:
        yield examine("llm", lambda: check_llm(settings))
