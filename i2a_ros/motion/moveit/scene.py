"""MoveIt's planning scene: filling it, and asking what collides."""

from __future__ import annotations

from copy import copy
from itertools import combinations

from geometry_msgs import msg as geometry
from moveit.core.collision_detection import AllowedCollisionMatrix, CollisionRequest, CollisionResult
from moveit.core.planning_scene import PlanningScene
from moveit.core.robot_state import RobotState
from moveit_msgs.msg import AttachedCollisionObject, CollisionObject
from shape_msgs import msg as shapes
from std_msgs.msg import Header

from i2a_ros.core.errors import Fault
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose
from i2a_ros.motion.moveit.requests import GROUP, Mesh, Scene, Setup

_HERE = Pose.of((0, 0, 0))


class CollisionScene:
    def __init__(self, setup: Setup, scene: PlanningScene) -> None:
        self._setup, self._scene = setup, scene
        self._content = Scene((), (), (), _HERE)
        self._excuse_touching_links()

    def fill(self, content: Scene) -> None:
        scene, setup, self._content = self._scene, self._setup, content
        state = copy(scene.current_state)
        state.clear_attached_bodies()  # detaching by message would leave the object in the world
        state.joint_positions = dict(zip(setup.fingers, content.fingers, strict=True))
        scene.current_state = state
        self._set_obstacles(content.obstacles)
        for index, mesh in enumerate(content.held):
            thing = _object(f"held {index}", mesh, setup.tip, content.carriage)
            held = AttachedCollisionObject(link_name=setup.tip, object=thing, touch_links=setup.wrist_links)
            if not scene.process_attached_collision_object(held):
                raise Fault(f"MoveIt could not attach {mesh.label} to {setup.tip}.")

    def state(self, positions: Floats) -> RobotState:
        """The arm at these joint positions, with its fingers and what it holds."""
        return _posed(copy(self._scene.current_state), positions)

    def first_hit(self, path: Floats) -> str:
        state = self.state(path[0])
        for positions in path:
            if self._collides(_posed(state, positions)):
                return self._explain(state)
        return ""

    def _collides(self, state: RobotState) -> bool:
        return bool(self._scene.is_state_colliding(state, GROUP))

    def _explain(self, state: RobotState) -> str:
        """By elimination, since moveit_py cannot hand over a collision's contacts."""
        bare, obstacles = copy(state), self._content.obstacles
        bare.clear_attached_bodies()
        own = self._collides(bare)
        who = "the arm" if own else self._content.held[0].label
        try:
            for index, mesh in enumerate(obstacles):
                gone = CollisionObject(id=_name(index, mesh), operation=CollisionObject.REMOVE)
                self._scene.apply_collision_object(gone)
                if not self._collides(bare if own else state):
                    return f"{who} would hit {mesh.label}"
            return f"{who} would hit {'itself' if own else 'the arm'}"
        finally:
            self._set_obstacles(obstacles)

    def _set_obstacles(self, obstacles: tuple[Mesh, ...]) -> None:
        scene = self._scene
        scene.remove_all_collision_objects()
        for index, mesh in enumerate(obstacles):
            scene.apply_collision_object(_object(_name(index, mesh), mesh, scene.planning_frame, _HERE))
            if not scene.knows_frame_transform(_name(index, mesh)):  # a rejected object is only logged
                raise Fault(f"MoveIt did not take {mesh.label} into its planning scene.")

    def _excuse_touching_links(self) -> None:
        """Links that overlap in the rest pose do so by design."""
        rest, links = self.state(self._setup.rest), list(self._setup.links)
        if not self._collides(rest):
            return
        for pair in combinations(links, 2):
            only, result = AllowedCollisionMatrix(links, True), CollisionResult()
            only.set_entry(*pair, False)
            self._scene.check_self_collision(CollisionRequest(), result, rest, only)
            if result.collision:
                self._scene.allowed_collision_matrix.set_entry(*pair, True)


def _posed(state: RobotState, positions: Floats) -> RobotState:
    state.set_joint_group_positions(GROUP, positions)
    state.update()
    return state


def _name(index: int, mesh: Mesh) -> str:
    return f"{mesh.label} ({index})"  # two objects can have one label


def _object(name: str, mesh: Mesh, frame: str, pose: Pose) -> CollisionObject:
    at = geometry.Point(**dict(zip("xyz", pose.position, strict=True)))
    turn = geometry.Quaternion(**dict(zip("xyzw", pose.quaternion.tolist(), strict=True)))
    shape = shapes.Mesh(
        vertices=[geometry.Point(x=x, y=y, z=z) for x, y, z in mesh.vertices.tolist()],
        triangles=[shapes.MeshTriangle(vertex_indices=triangle) for triangle in mesh.triangles.astype("uint32")],
    )
    return CollisionObject(
        header=Header(frame_id=frame),
        id=name,
        pose=geometry.Pose(position=at, orientation=turn),
        meshes=[shape],
        mesh_poses=[geometry.Pose()],
        operation=CollisionObject.ADD,
    )
