"""A robot profile: all that is particular to one arm, its tool, its camera and its cell."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.resources import share
from i2a_ros.core.settings.robot import Metres, Point, RobotSettings
from i2a_ros.core.yaml_files import AnyCase, FilePath, Section, load

Length = Annotated[Metres, Field(gt=0)]
_FULL_TURN = 6.3  # radians; a larger joint angle was typed in degrees
_LONGEST_REACH = 3.0  # metres


class Controller(Section):
    action: str  # control_msgs/FollowJointTrajectory
    topic: str  # trajectory_msgs/JointTrajectory
    joint_states: str = "joint_states"


class ToolDriver(Section):
    """How the tool's own driver is reached."""

    # ur_msgs/SetIO, std_srvs/SetBool or control_msgs/GripperCommand
    interface: Annotated[Literal["set_io", "set_bool", "gripper_command"], AnyCase]
    name: str  # of that service or action
    pin: int = 0  # set_io: the digital output that turns the vacuum on
    # Empty if there is none. set_io: ur_msgs/IOStates. set_bool: std_msgs/Bool. gripper_command: JointState.
    signal: str = ""
    signal_pin: int = 0  # set_io: the digital input of the vacuum switch
    position_per_opening: float = Field(1.0, gt=0)  # gripper_command: the goal's position for a metre of opening


class ToolProfile(Section):
    kind: Annotated[Literal["suction", "gripper"], AnyCase]
    link: str  # the URDF frame at the tool's tip: z points out of the tool, and fingers close along y
    driver: ToolDriver
    seconds: float = Field(0.2, gt=0, le=10)  # that it takes to grip or to let go
    cup_radius: Length = 0.005
    cup_press: Length = 0.004  # how far the bellows is pressed in, which covers an error in a measured height
    fingers: tuple[str, ...] = ()  # prismatic joints, each at half the opening
    max_opening: Length = 0.08
    finger_width: Length = 0.018
    finger_thickness: Length = 0.01
    finger_length: Length = 0.045  # from the tip to the palm
    force: float = Field(20.0, gt=0)  # newtons, of the fingers

    @model_validator(mode="after")
    def _has_fingers(self) -> Self:
        if self.kind == "gripper" and len(self.fingers) != 2:
            raise ValueError("a gripper needs `fingers`, the names of its two finger joints in the URDF")
        return self


class CameraTopics(Section):
    color: str
    info: str
    depth: str = ""  # aligned to the colour image; empty if there is none


class Obstacle(Section):
    """A fixed box, with its edges along the base frame's axes."""

    name: str
    center: Point
    size: tuple[Length, Length, Length]


class Profile(Section):
    version: Literal[1] = 1
    name: str
    urdf: FilePath  # its root link is the base frame
    base_link: str
    joints: tuple[str, ...] = Field(min_length=6)  # from the base to the wrist
    rest: tuple[float, ...]  # radians: out of the camera's view, with the tool pointing down
    controller: Controller
    tool: ToolProfile
    camera: CameraTopics
    workspace: Workspace = Workspace()
    lowest_height: Metres = 0.003  # the tool's tip stays above this z
    speed_scale: float = Field(0.1, gt=0, le=1)  # the share of the speeds below that a real arm uses
    joint_speed: float = Field(2.5, gt=0)  # radians a second; a lower limit in the URDF holds too
    joint_acceleration: float = Field(8.0, gt=0)  # radians a second squared
    tool_speed: float = Field(0.35, gt=0)  # metres a second, on straight moves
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
