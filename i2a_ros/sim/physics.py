"""The arm, its controller and the objects, one step at a time. Nothing here blocks, renders or reads a clock."""

from __future__ import annotations

import math
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from i2a_ros.core.bullet import Robot, World, pybullet
from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.geometry import Floats, Vec2
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.settings.sim import SimSettings
from i2a_ros.core.skills import Trajectory
from i2a_ros.sim.bullet import Snapshot, dress, visual_shapes
from i2a_ros.sim.cup import Cup
from i2a_ros.sim.forms import Form
from i2a_ros.sim.gripper import Gripper
from i2a_ros.sim.scene import COLORS, TABLE, Scene, SceneItem
from i2a_ros.sim.servo import STEP, Servo
from i2a_ros.sim.tools import GRAVITY

_FRICTION = 0.7  # Bullet multiplies the two surfaces' figures
_ROLLING = 0.0004  # metres of rolling friction, of meshes: a real ball comes to rest
_CHECK_EVERY = 4  # steps between looks at the tool and at the following error
_FOLLOWING_ERROR = 0.1  # radians at which the controller stops, as a real one does when the arm hits something
_LIGHTEST = 0.01  # kilograms; the solver shoots anything lighter out from between the fingers
_TOUCH = 0.05  # newtons that count as a contact
_LIFT = 0.03  # metres
_REST_SECONDS = 10.0  # that a new scene is given to come to rest: balls roll a few centimetres
_STILL = 0.002  # radians or metres a second
_SHOVE_SPEED, _SHOVE_GAIN = 0.25, 10.0  # metres a second at most, and for each metre still to go
_SHOVE_FORCE, _SHOVE_SECONDS, _SHOVE_TOLERANCE = 8.0, 6.0, 0.001  # newtons, seconds, metres


class Physics:
    """Call it from one thread at a time."""

    def __init__(self, scene: Scene, profile: Profile, settings: SimSettings, seed: int = 0, gui: bool = False) -> None:
        if gui and sys.platform == "linux" and not os.environ.get("DISPLAY"):
            raise BadInput("There is no display for PyBullet's window. Set DISPLAY, or leave out --gui.")
        self.steps = 0
        self.fault = ""  # why the controller gave up its last trajectory, if it did
        self.touched: set[str] = set()  # the objects and fixtures that the arm has pressed on. For scoring only
        self.lifted: set[str] = set()  # those of them that then rose
        self._touched_at: dict[str, float] = {}
        self._profile, self._settings, self._gui = profile, settings, gui
        self._world = world = World(gui)
        world.setGravity(0, 0, -GRAVITY)
        world.setPhysicsEngineParameter(
            fixedTimeStep=STEP, numSolverIterations=50, deterministicOverlappingPairs=1, enableFileCaching=0
        )
        self._robot = Robot(world, profile, 0 if gui else pybullet.URDF_IGNORE_VISUAL_SHAPES)
        self._robot.stand(profile.rest, profile.tool.max_opening)
        self.joint_names = (*profile.joints, *self._robot.linkage.joints)
        self._efforts = [self._robot.info[joint][10] for joint in self._robot.joints]
        self._names: dict[int, str] = {}
        self._add_cell()
        undersides = scene.undersides()
        with tempfile.TemporaryDirectory() as folder:
            self._bodies = {
                item.name: self._add(item, undersides[item.name], Path(folder) / f"{index}.obj")
                for index, item in enumerate(scene.objects)
            }
        self._names |= {body: name for name, body in self._bodies.items()}
        for name, body in self._bodies.items():
            overlaps = world.getClosestPoints(self._robot.body, body, 0.001)
            if any(at[8] < 0 and not self._robot.moved_by(at[3], self._robot.joints) for at in overlaps):
                raise BadInput(f"{name!r} overlaps the foot of the arm. The workspace is {profile.workspace}.")
        self._balances = np.reshape([item.form.balance for item in scene.objects], (-1, 3))
        tool = Cup if profile.tool.kind == "suction" else Gripper
        self._tool = tool(world, self._robot, list(self._bodies.values()), profile.tool, settings, seed)
        self.servo = Servo(np.array(profile.rest))
        self._command()
        self.settle(0.1, _REST_SECONDS)
        self._righted = {
            name: pose.rotation.T @ Pose.upright((0, 0, 0), pose.yaw).rotation
            for name, pose in self.form_poses().items()
        }
        self.steps = 0

    @property
    def time(self) -> float:
        return self.steps * STEP

    @property
    def moving(self) -> bool:
        """Whether the controller is following a trajectory, or braking."""
        return self.servo.active

    def step(self, count: int = 1) -> None:
        """Advance by `count` times `STEP` seconds."""
        for _ in range(count):
            if self.servo.active:
                self.servo.advance()
                self._command()
            self._world.stepSimulation()
            self.steps += 1
            if self.steps % _CHECK_EVERY == 0:
                self._tool.update()
                self._note_contacts()
                if self.servo.active and np.abs(self.positions() - self.servo.position).max() > _FOLLOWING_ERROR:
                    self.fault = "The arm met an obstacle and made a protective stop."
                    self.servo.hold(self.positions())
                    self._command()

    def start(self, trajectory: Trajectory) -> None:
        """Begin to follow a trajectory, in place of any other. Raises `Fault` for one that a controller rejects."""
        self.servo.start(trajectory, self._profile.joints)
        self.fault = ""

    def abort(self) -> None:
        """Brake along the path. The arm is at rest within 0.2 s."""
        self.servo.brake()

    def positions(self) -> Floats:
        """Of the arm's joints, in the profile's order."""
        return np.array([state[0] for state in self._world.getJointStates(self._robot.body, self._robot.joints)])

    def joint_state(self) -> tuple[Floats, Floats]:
        """Positions and velocities, in the order of `joint_names`."""
        states = self._world.getJointStates(self._robot.body, self._robot.joints + self._robot.fingers)
        return np.array([state[0] for state in states]), np.array([state[1] for state in states])

    def grip(self) -> None:
        """Turn on the vacuum or start closing the fingers. It takes the profile's `tool.seconds`."""
        self._tool.grip()

    def release(self, opening: float = 0.0) -> None:
        """Turn off the vacuum, or start parting the fingers by `opening` metres (0: all the way)."""
        self._tool.release(opening)

    def holding(self) -> bool | None:
        """The vacuum or width signal; None if the settings turn it off."""
        return self._tool.holding() if self._settings.tool_signal else None

    def snapshot(self) -> Snapshot:
        poses = [sum(self._world.getBasePositionAndOrientation(body), ()) for body in self._bodies.values()]
        placed = np.reshape(poses, (-1, 7))
        if self._balances.any():  # Bullet's bodies have their origin at the centre of mass
            placed[:, :3] -= Rotation.from_quat(placed[:, 3:]).apply(self._balances)
        return Snapshot(self.time, self.joint_state()[0], placed)

    def truth(self) -> dict[str, Pose]:
        """Where the objects really are, each upright as it lay at first. For scoring only."""
        return {name: Pose(at.rotation @ self._righted[name], at.translation) for name, at in self.form_poses().items()}

    def form_poses(self) -> dict[str, Pose]:
        """Of each object's form, whose origin is the centroid of its outline, at half height. For scoring only."""
        poses = zip(self._bodies, self.snapshot().poses, strict=True)
        return {name: Pose.of_quaternion(pose[:3], pose[3:]) for name, pose in poses}

    def settle(self, least: float = 0.0, most: float = 1.0) -> None:
        """Step until the objects lie still, within these bounds in seconds."""
        self.step(round(least / STEP))
        calm = 1  # what has moved is watched for longer: a rocking thing is still for an instant at each end
        for _ in range(round((most - least) / STEP / 8)):
            speeds = (self._world.getBaseVelocity(body)[0] for body in self._bodies.values())
            calm = calm - 1 if all(math.hypot(*speed) < _STILL for speed in speeds) else 6
            if not calm:
                return
            self.step(8)

    def shove(self, name: str, to: Vec2) -> None:
        """Slide an object towards a point by force, as a hand would. What is in its way is pushed too."""
        if name not in self._bodies:
            raise BadInput(f"The scene has no object {name!r}. {suggest(name, self._bodies)}")
        body = self._bodies[name]
        mass, lag = self._world.getDynamicsInfo(body, -1)[0], np.zeros(2)
        for _ in range(round(_SHOVE_SECONDS / STEP)):
            at = self._world.getBasePositionAndOrientation(body)[0]
            gap, velocity = np.subtract(to, at[:2]), np.array(self._world.getBaseVelocity(body)[0][:2])
            if np.hypot(*gap) < _SHOVE_TOLERANCE:
                break
            # The hand slows down as it arrives, and leans harder for as long as the object lags.
            short = gap * min(_SHOVE_GAIN, _SHOVE_SPEED / np.hypot(*gap)) - velocity
            lag += 0.05 * short
            force = np.clip(mass * (0.3 * short + lag) / STEP, -_SHOVE_FORCE, _SHOVE_FORCE)
            self._world.applyExternalForce(body, -1, (*force, 0), at, pybullet.WORLD_FRAME)
            self.step()
        self.settle(0.05)

    def close(self) -> None:
        self._world.close()

    def _note_contacts(self) -> None:
        contacts = self._world.getContactPoints(self._robot.body)
        pressed = {self._names[at[2]] for at in contacts if at[9] > _TOUCH and at[2] in self._names}
        for name in (pressed | self.touched) & self._bodies.keys():
            height = self._world.getBasePositionAndOrientation(self._bodies[name])[0][2]
            if name not in self.touched:
                self._touched_at[name] = height
            elif height > self._touched_at.get(name, height) + _LIFT:
                self.lifted.add(name)
        self.touched |= pressed

    def _command(self) -> None:
        self._world.setJointMotorControlArray(
            self._robot.body,
            self._robot.joints,
            pybullet.POSITION_CONTROL,
            targetPositions=self.servo.position.tolist(),
            targetVelocities=self.servo.velocity.tolist(),
            forces=self._efforts,
            positionGains=[0.3] * len(self._efforts),
        )

    def _add_cell(self) -> None:
        world = self._world
        look = -1
        if self._gui:
            half, middle = (np.ptp(TABLE.x) / 2, np.ptp(TABLE.y) / 2, 0.01), (*TABLE.center, -0.01)
            look = world.createVisualShape(
                pybullet.GEOM_BOX, halfExtents=half, visualFramePosition=middle, rgbaColor=(0.75, 0.62, 0.46, 1)
            )
            world.configureDebugVisualizer(pybullet.COV_ENABLE_GUI, 0)
            world.resetDebugVisualizerCamera(1.3, 65, -35, (0.35, 0, 0.1))
        table = world.createMultiBody(
            0, world.createCollisionShape(pybullet.GEOM_PLANE), look, useMaximalCoordinates=True
        )
        world.changeDynamics(table, -1, lateralFriction=_FRICTION)
        self._names[table] = "the table"
        for obstacle in self._profile.obstacles:
            shape = world.createCollisionShape(pybullet.GEOM_BOX, halfExtents=np.divide(obstacle.size, 2).tolist())
            body = world.createMultiBody(0, shape, basePosition=obstacle.center, useMaximalCoordinates=True)
            self._names[body] = f"the cell's {obstacle.name}"

    def _add(self, item: SceneItem, underside: float, scratch: Path) -> int:
        form, pose = item.form, Pose.upright((*item.at, underside + item.form.height / 2), math.radians(item.yaw))
        look, texture = visual_shapes(self._world, form, COLORS[item.color], form.balance)[0] if self._gui else (-1, -1)
        body = self._world.createMultiBody(
            max(item.weight, _LIGHTEST),
            self._collision_shape(form, item.shape == "block", scratch),
            look,
            pose.apply(form.balance).tolist(),
            pose.quaternion.tolist(),
            useMaximalCoordinates=True,
        )
        self._world.changeDynamics(body, -1, lateralFriction=_FRICTION, rollingFriction=_ROLLING if item.mesh else 0)
        return dress(self._world, body, texture)

    def _collision_shape(self, form: Form, is_box: bool, scratch: Path) -> int:
        if is_box:
            half = (*form.footprint.bounds[2:], form.height / 2)
            return self._world.createCollisionShape(pybullet.GEOM_BOX, halfExtents=half)
        # An OBJ file with one object for each hull is PyBullet's only way to a shape of many hulls.
        lines, first = [], 1
        for index, piece in enumerate(form.pieces):
            lines += [f"o piece{index}", *(f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in (piece - form.balance).tolist())]
            lines += [
                "f " + " ".join(str(first + corner % len(piece)) for corner in range(start, start + 3))
                for start in range(0, len(piece), 3)
            ]
            first += len(piece)
        scratch.write_text("\n".join(lines) + "\n", encoding="ascii")
        return self._world.createCollisionShape(pybullet.GEOM_MESH, fileName=str(scratch))
