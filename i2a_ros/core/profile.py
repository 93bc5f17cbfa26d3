"""A robot profile: all that is particular to one arm, its tool, its camera and its cell."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.packages import HOW_TO_FIND, find_file
from i2a_ros.core.resources import share
from i2a_ros.core.settings.robot import Metres, Point, RobotSettings
from i2a_ros.core.yaml_files import AnyCase, FilePath, Section, load

_FULL_TURN = 6.3  # radians; a larger joint angle was typed in degrees
_LONGEST_REACH = 3.0  # metres
_LARGEST_TOOL = 0.3  # metres; a larger figure was typed in millimetres


def _of_a_tool(value: float) -> float:
    if abs(value) > _LARGEST_TOOL:
        raise ValueError(f"{value:g} is too large: lengths are in metres ({value:g} mm is {value / 1000:g})")
    return value


def _ros_name(name: str) -> str:
    if name and not re.fullmatch(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", name, re.ASCII):
        raise ValueError(f"{name!r} is no ROS name: copy it from `ros2 topic list`, `service list` or `action list`")
    return name


def _folder_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .-]*", name):
        raise ValueError(f"{name!r} also names the folder of the calibration: use letters, digits, spaces and hyphens")
    return name


def _x_and_y(data: Any) -> Any:
    for key in data if isinstance(data, dict) else ():
        if key not in ("x", "y"):
            raise ValueError(f"unknown key {key!r}. {suggest(str(key), 'xy')}")
    return data


def _in_a_package(name: Any, info: ValidationInfo) -> Any:
    if not (isinstance(name, str) and name.startswith("package://")):
        return name
    if path := find_file(name, [(info.context or Path()).absolute()]):
        return path
    raise ValueError(f"cannot find {name}. {HOW_TO_FIND}")


def _as_typed(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


Length = Annotated[Metres, Field(gt=0)]
ToolLength = Annotated[float, Field(gt=0), AfterValidator(_of_a_tool)]
Name = Annotated[str, Field(min_length=1)]
RosName = Annotated[Name, AfterValidator(_ros_name)]
OptionalRosName = Annotated[
    str, BeforeValidator(lambda value: "" if value is None else value), AfterValidator(_ros_name)
]


class Controller(Section):
    action: RosName  # control_msgs/FollowJointTrajectory
    topic: RosName  # trajectory_msgs/JointTrajectory
    joint_states: RosName = "joint_states"
    interface: Annotated[Literal["auto", "action", "topic"], AnyCase] = "auto"  # auto: the action, given control_msgs
    end_tolerance: float = Field(0.003, gt=0, le=0.05)  # metres between the tool's tip and the end of a move
    joint_tolerance: float = Field(0.02, gt=0, le=0.2)  # radians between a joint and the start or the end of a move
    path_tolerance: float = Field(0.2, gt=0, le=1)  # radians that a joint may lag behind its set point


class ToolDriver(Section):
    """How the tool's own driver is reached."""

    # ur_msgs/SetIO, std_srvs/SetBool, control_msgs/GripperCommand or control_msgs/ParallelGripperCommand
    interface: Annotated[Literal["set_io", "set_bool", "gripper_command", "parallel_gripper_command"], AnyCase]
    name: RosName  # of that service or action
    # Empty if there is none. set_io: ur_msgs/IOStates. set_bool: std_msgs/Bool. A gripper: JointState.
    signal: OptionalRosName = ""
    pin: int = Field(0, ge=0, le=127)  # set_io: the digital output that turns the vacuum on
    signal_pin: int = Field(0, ge=0, le=127)  # set_io: the digital input of the vacuum switch
    # A gripper: the position, in goals and in the signal, with the fingers at `max_opening` and shut.
    # parallel_gripper_command may leave both out, and then takes that of the first finger joint.
    open_position: float = 0.0
    closed_position: float = 0.0
    signal_joint: str = ""  # a gripper: the joint that has this position; empty for the first finger

    @model_validator(mode="after")
    def _opens(self) -> Self:
        if self.interface == "gripper_command" and self.open_position == self.closed_position:
            raise ValueError("gripper_command needs open_position and closed_position, in the driver's own unit")
        return self


class ToolProfile(Section):
    kind: Annotated[Literal["suction", "gripper"], AnyCase]
    link: Name  # the URDF frame at the tool's tip: z points out of the tool, and fingers close along y
    driver: ToolDriver
    seconds: float = Field(0.2, gt=0, le=10)  # that it takes to grip or to let go
    cup_radius: ToolLength = 0.005
    cup_press: ToolLength = 0.004  # how far the bellows is pressed in, which covers an error in a measured height
    fingers: tuple[str, ...] = ()  # the joint that the driver moves; or two, if prismatic each at half the opening
    max_opening: ToolLength = 0.08
    finger_width: ToolLength = 0.018
    finger_thickness: ToolLength = 0.01
    finger_length: ToolLength = 0.045  # from the tip to the palm
    force: float = Field(20.0, gt=0)  # newtons, of the fingers

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if len(self.fingers) not in ((1, 2) if self.kind == "gripper" else (0,)):
            raise ValueError("a gripper needs `fingers`, its driven joint or its two finger joints; a cup has none")
        # Grasps are planned with the fingers partly open, which a switch cannot command.
        if (self.kind == "gripper") != self.driver.interface.endswith("gripper_command"):
            raise ValueError(
                "a gripper is driven through gripper_command or parallel_gripper_command, and suction through set_io "
                "or set_bool"
            )
        return self


class CameraProfile(Section):
    color: RosName
    info: RosName
    depth: OptionalRosName = ""  # aligned to the colour image; empty if there is none
    calibration: FilePath | None = None  # None: what `i2a calibrate` saved for this cell, or else TF
    rectified: bool = False  # whether the driver has already taken the lens's distortion out
    latency: float = Field(0.1, ge=0, le=5)  # the most seconds from an exposure to its arrival
    depth_scale: float = Field(1.0, gt=0)  # for a driver whose depth is in neither millimetres nor metres
    closer_looks: bool = False  # the wrist carries it, and may bring it close to what a name leaves in doubt


class Obstacle(Section):
    """A fixed box, with its edges along the base frame's axes."""

    name: str
    center: Point
    size: tuple[Length, Length, Length]


class Profile(Section):
    version: Literal[1] = 1
    name: Annotated[Name, AfterValidator(_folder_name)]
    urdf: Annotated[FilePath, BeforeValidator(_in_a_package)]  # or xacro; its root link is the base frame
    xacro_args: dict[str, Annotated[str, BeforeValidator(_as_typed)]] = Field(default_factory=dict)
    base_link: Name
    joints: tuple[str, ...] = Field(min_length=5)  # from the base to the wrist
    locked: dict[str, float] = Field(default_factory=dict)  # where the description's other joints stand, if not at 0
    rest: tuple[float, ...]  # radians: out of the camera's view, with the tool pointing down
    controller: Controller
    tool: ToolProfile
    camera: CameraProfile
    other_cameras: tuple[CameraProfile, ...] = ()  # fixed ones, which show the sides of things
    workspace: Annotated[Workspace, BeforeValidator(_x_and_y)] = Workspace()
    lowest_height: Annotated[float, AfterValidator(_of_a_tool)] = 0.003  # the tool's tip stays above this z
    speed_scale: float = Field(0.1, gt=0, le=1)  # the share of the speeds below that a real arm uses
    joint_speed: float = Field(2.5, gt=0, le=7)  # radians a second; a lower limit in the URDF holds too
    joint_acceleration: float = Field(8.0, gt=0, le=50)  # radians a second squared
    tool_speed: float = Field(0.35, gt=0, le=2)  # metres a second, on straight moves
    obstacles: tuple[Obstacle, ...] = ()
    places: dict[str, Point] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.rest) != len(self.joints):
            raise ValueError(f"rest has {len(self.rest)} angles for {len(self.joints)} joints")
        if max(map(abs, self.rest)) > _FULL_TURN:
            raise ValueError("rest is in radians, not degrees")
        for low, high in (self.workspace.x, self.workspace.y):
            if not -_LONGEST_REACH <= low < high <= _LONGEST_REACH:
                raise ValueError(f"workspace takes [lowest, highest] in metres, not [{low:g}, {high:g}]")
        if any((self.camera.depth and not camera.depth) or camera.closer_looks for camera in self.other_cameras):
            raise ValueError("other_cameras need `depth` if the main camera has it, and only that takes closer_looks")
        if not self.urdf.is_file():
            raise ValueError(f"the URDF {self.urdf} does not exist")
        return self


def shipped_profiles() -> dict[str, Path]:
    return {path.stem: path for path in sorted((share() / "config" / "robots").glob("*.yaml"))}


def load_profile(settings: RobotSettings) -> Profile:
    """The profile that the settings select, with their named places added to its own."""
    path = Path(settings.profile)
    if not path.is_absolute():
        shipped = shipped_profiles()
        if settings.profile not in shipped:
            hint = suggest(settings.profile, shipped)
            raise BadInput(f"There is no robot profile {settings.profile!r}. {hint} Or give the path of a YAML file.")
        path = shipped[settings.profile]
    profile = load(Profile, path)
    return profile.model_copy(update={"places": profile.places | settings.places, "urdf": profile.urdf.resolve()})
