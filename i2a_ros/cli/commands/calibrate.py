"""`i2a calibrate`: the camera's pose."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from i2a_ros.cli import cell_options, graph_options, options, output
from i2a_ros.core.errors import Cancelled
from i2a_ros.core.runs import Progress

if TYPE_CHECKING:
    from i2a_ros.calibration.procedure import Report
    from i2a_ros.ros.commissioning.drivers import Drivers


def command(
    marker: Annotated[
        Path | None, Option(metavar="FILE.pdf", help="Only write the marker, for printing. Needs no ROS.")
    ] = None,
    wrist: Annotated[bool, Option("--wrist", help="The arm carries the camera; the marker lies on the table.")] = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Save here, and not as the cell's calibration.")] = None,
    yes: Annotated[bool, Option("--yes", help="Move the arm without asking.")] = False,
    profile: cell_options.Profile = "",
    namespace: graph_options.Namespace = "",
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Find the camera's pose, by moving the arm with a printed marker. Ctrl-C and `i2a stop` stop the arm."""
    from i2a_ros.calibration.cell_files import save_calibration
    from i2a_ros.calibration.landmarks import Landmarks
    from i2a_ros.calibration.marker import save_sheet

    if marker:
        save_sheet(marker)
        output.say(f"Wrote {marker}. Print it, and follow what it says.", to=output.errors)
        if as_json:
            output.print_json({"file": str(marker)})
        return
    with cell_options.connect(cell_options.cell(profile, namespace, config)) as drivers:
        report = _measure(drivers, wrist, yes)
        # The simulator's camera must never become the real cell's by mistake.
        path = out or (None if drivers.simulated else drivers.files.calibration)
    if path:
        save_calibration(path, report.calibration, f"Measured on {datetime.now():%Y-%m-%d at %H:%M}.\n{report}")
        if path.resolve() == drivers.files.calibration.resolve():
            Landmarks(drivers.files.landmarks).keep(report.view)
    if as_json:
        figures = {name: getattr(report, name) for name in ("views", "poses", "miss", "table_error", "print_scale")}
        found = report.calibration.model_dump(mode="json")
        output.print_json(figures | {"calibration": found, "warning": report.warning, "file": path and str(path)})
        return
    output.say(str(report))
    if report.warning:
        output.say(report.warning, "yellow")
    output.say(f"Saved in {path}." if path else "Not saved, since the drivers are simulated. Give --out to keep it.")


def _measure(drivers: Drivers, wrist: bool, approved: bool) -> Report:
    from i2a_ros.calibration.procedure import Calibrator
    from i2a_ros.ros.client import interruption
    from i2a_ros.ros.commissioning.stopping import stoppable
    from i2a_ros.ros.drivers.camera_feed import DriverCamera

    profile = drivers.profile
    drivers.require_no_graph()
    arm = drivers.arm()
    colour_only = profile.camera.model_copy(update={"depth": ""})
    camera = DriverCamera(drivers.link("camera"), colour_only, lambda _: None, drivers.timeouts.camera)
    camera.capture()
    arm.require()
    speed = drivers.settings.robot.speed_scale or profile.speed_scale
    calibrator = Calibrator(profile, arm, camera, speed, wrist)
    poses = len(calibrator.poses)
    plan = (
        f"The arm will go through {poses} poses at {speed:.0%} speed, in about {calibrator.poses.seconds:.0f} s. "
        "Nothing but the marker may be on the table: the arm avoids only its profile's obstacles. "
        "Keep the emergency stop in your hand."
    )
    if not (approved or output.ask_approval(Progress("approve", "", program=plan))):
        raise Cancelled("The moves were not approved. Answer y, or give --yes.")

    def tell(number: int, found: bool) -> None:
        output.say(f"pose {number} of {poses}: marker {'found' if found else 'not found'}", "dim", output.errors)

    drivers.require_no_graph()  # one may have started while the question waited
    with interruption() as cancel, stoppable(drivers.link("stop"), cancel):
        return calibrator.run(cancel, tell)
