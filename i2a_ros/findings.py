"""The checks of `i2a doctor` that need no ROS. Each returns what it found, or raises what is wrong."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from i2a_ros import assembly
from i2a_ros.calibration.plausibility import ASKEW, SAMPLES, table_samples
from i2a_ros.core.description import description_of
from i2a_ros.core.errors import BadInput, Fault, I2AError, Infeasible
from i2a_ros.core.frames import View
from i2a_ros.core.geometry import Floats, Workspace
from i2a_ros.core.link_shapes import outline_points
from i2a_ros.core.linkage import SLACK, linkage_of, measured_linkage
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.protocols import Camera
from i2a_ros.core.settings import Settings
from i2a_ros.motion.builtin.planner import BuiltinPlanner
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.solids import fixed_solids
from i2a_ros.planning.llm.client import Client, configured
from i2a_ros.planning.llm.prompt import prompt_for, sample_brief
from i2a_ros.skills.api import BUILT_IN, load_skills

_RANGE = (0.15, 3.0)  # metres at which a camera may be from a table
_SCALES = (0.001, 0.01, 0.1, 0.25, 4.0, 10.0, 100.0, 1000.0)  # by which drivers' depth units are off
_WRONG_UNIT = 1.8  # a depth that is off by this factor is no error of calibration
_FEW_READINGS = 0.5  # of the workspace
_LEVEL = 0.005  # metres between the seen table and z = 0 that grasps absorb


class Doubt(I2AError):
    """The cell can run, but not as well as it might."""


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "warning", "failed", "skipped"]
    message: str  # what was found and, if that is wrong, how to mend it


def examine(check: str, look: Callable[[], str]) -> Finding:
    try:
        return Finding(check, "ok", look())
    except I2AError as error:
        return Finding(check, "warning" if isinstance(error, Doubt) else "failed", str(error))


def check_profile(profile: Profile) -> str:
    kinematics, planner = Kinematics(profile), BuiltinPlanner(profile)
    links = kinematics.links(kinematics.rest[None])
    if profile.base_link not in links or not np.allclose(links[profile.base_link][0], np.eye(4)):
        raise BadInput(f"base_link must be the root link of {profile.urdf}, which is {next(iter(links))!r}.")
    if not kinematics.points_down(kinematics.rest):
        raise BadInput(
            "The tool does not point straight down in the rest pose. Mend `rest`, or the tool's link. A joint that is "
            "not in `joints` stands at 0, unless `locked` gives its position."
        )
    _check_tool(profile)
    planner.set_scene(fixed_solids(profile))
    for name, (x, y, z) in {"the workspace's middle": (*profile.workspace.center, 0.0), **profile.places}.items():
        try:
            spot = Pose.downward((x, y, z), kinematics.easy_yaw((x, y, z)))
            planner.free(kinematics.rest, kinematics.reach(kinematics.eased(spot.at_height(z + 0.1))))
            kinematics.reach(spot)
        except Infeasible as reason:
            raise BadInput(f"The arm cannot get from its rest pose to {name}. {reason}") from reason
    return f"{profile.name}, {profile.tool.kind}; places: {', '.join(profile.places) or 'none'}."


def check_depth(view: View, workspace: Workspace, scale: float) -> str:
    """`scale` is the profile's, which the view has had applied."""
    if view.depth is None:
        return "The profile names no depth topic. Heights are estimated from the picture alone."
    readings, expected = view.depth.ravel().astype(float), None
    if view.pose and len((samples := table_samples(view, workspace))[1]):
        _, readings, expected = samples
    if not (heard := readings > 0).any():
        raise Fault("The depth image has no readings. Is the camera covered, or nearer than its least range?")
    median = float(np.median(readings[heard]))
    wanted = float(np.median(expected)) if expected is not None else median if _RANGE[0] < median < _RANGE[1] else 1.0
    if not 1 / _WRONG_UNIT < wanted / median < _WRONG_UNIT:
        factor = min(_SCALES, key=lambda one: abs(np.log(one * median / wanted)))
        raise Fault(
            f"The table reads as {median:.3g} m away, and should be at about {wanted:.2g} m. If the depth is in "
            f"another unit, set camera.depth_scale to {scale * factor:g} in the profile; if not, calibrate again."
        )
    if heard.mean() < _FEW_READINGS:
        raise Doubt(f"Only {heard.mean():.0%} of the depth image has readings. A matt, lighter table gives more.")
    return f"The table is {median:.2f} m away, with readings on {heard.mean():.0%} of it."


def check_calibration(view: View, workspace: Workspace) -> str:
    assert view.pose
    pixels, readings, _ = table_samples(view, workspace)
    where, seen = "The camera is at ({:.3f}, {:.3f}, {:.3f})".format(*view.pose.translation), len(pixels) / SAMPLES**2
    if not seen:
        raise Fault(f"{where}, and the workspace is not in its view. Aim it, and run `i2a calibrate`.")
    level = "without depth, the table's height cannot be checked"
    if (readings > 0).sum() > SAMPLES:
        gap = _gap_to_table(view.to_points(pixels[readings > 0], readings[readings > 0]), workspace)
        level = f"it sees the table within {gap * 1000:.0f} mm of z = 0"
        if gap > _LEVEL:
            raise (Fault if gap > ASKEW else Doubt)(
                f"{where}, but sees the table up to {gap * 1000:.0f} mm from z = 0. If it was moved, run "
                "`i2a calibrate`. If the arm stands on a plate, give the URDF a root link on the table top."
            )
    if seen < 1:
        raise Doubt(f"{where}, and sees only {np.floor(seen * 100):.0f}% of the workspace. Shrink that, or move it.")
    return f"{where}, with all the workspace in view; {level}."


def check_models(settings: Settings) -> str:
    perceiver = assembly.perceiver(cast(Camera, None), settings)
    perceiver.warm_up()
    check_notices(perceiver.use().notices)
    return "Those that the settings ask for are on this machine, and load."


def check_skills(settings: Settings) -> str:
    own = [name for name in load_skills(settings.skills) if name not in BUILT_IN]
    return f"Programs can call yours: {', '.join(own)}."


def check_notices(notices: Sequence[str]) -> str:
    if notices:
        raise Doubt(" ".join(notices))
    return "None has failed to load."


def check_llm(settings: Settings, ask: bool = True) -> str:
    planning = settings.planning
    if planning.planner == "grammar" or (planning.planner == "auto" and not configured(planning)):
        return "None is used: the offline grammar writes the programs. For one, set OPENAI_API_KEY or OPENAI_BASE_URL."
    client = Client(planning)
    if not ask:
        return f"{client.model} writes the programs. It was not tried."
    client.ask(prompt_for(sample_brief(), planning))
    return f"{client.model} answers."


def _check_tool(profile: Profile) -> None:
    """Its shapes must end at its link, and fingers must open as far as the profile says."""
    if profile.tool.fingers:
        measured, used = measured_linkage(profile), linkage_of(profile)
        widest = profile.tool.max_opening
        if abs((gap := measured.opening(used.positions(widest)[0])) - widest) > 2 * SLACK:
            raise BadInput(
                f"With each joint of `fingers` at half of max_opening, the fingers are {gap * 1000:.0f} mm apart. Name "
                "only the joint that the driver moves, and let the other mimic it."
            )
        reach = measured.reach
    else:
        frames, points = description_of(profile).in_tip({}), outline_points(description_of(profile))
        ends = (Pose.of_matrix(frames[link]).apply(points[link])[:, 2].max() for link in frames.keys() & points.keys())
        reach = max([0.0, *ends])  # a bellows need have no shape
    if not -2 * SLACK < reach < SLACK:
        how = "past its link {!r}, and would be driven into the table" if reach > 0 else "short of its link {!r}"
        raise BadInput(
            f"The tool ends {abs(reach) * 1000:.0f} mm {how.format(profile.tool.link)}. Give the description a link at "
            "the very end of the tool, with z pointing out of it."
        )


def _gap_to_table(points: Floats, workspace: Workspace) -> float:
    """A plane is fitted to the half of the points that suits it best, so that objects do not count."""
    rows, kept = np.column_stack([points[:, :2], np.ones(len(points))]), np.ones(len(points), bool)
    for _ in range(10):
        plane = np.linalg.lstsq(rows[kept], points[kept, 2], rcond=None)[0]
        misses = np.abs(rows @ plane - points[:, 2])
        kept = misses <= np.median(misses)
    return float(np.abs([(x, y, 1) for x in workspace.x for y in workspace.y] @ plane).max())
