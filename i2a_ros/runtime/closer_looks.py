"""A camera on the wrist is brought close to the objects that a name may mean."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from scipy.spatial.transform import Rotation

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.runtime.movers import Rig

_DISTANCE = 0.3  # metres from the camera to an object's top: about the least at which depth cameras measure
_TILTS = (math.radians(30), 0.0)  # the first shows a side as well


def look_closer(rig: Rig, camera: Pose, objects: Sequence[SceneObject], scene: Sequence[SceneObject]) -> None:
    """`camera` is its pose when the arm rests, as it does again afterwards. What is out of reach is passed over."""
    for obj in objects:
        rig.tell("perceive", f"looking closer at the {obj.label}")
        for pose in _viewpoints(camera, obj):
            with suppress(Infeasible):
                rig.journal.waited(rig.arm.carry_camera(pose @ camera.inverse(), scene, rig.cancel))
                with rig.journal.timing("perceive"):
                    rig.perceiver.study(obj.id)
                rig.journal.notices.append(f"The arm took a closer look at the {obj.label}.")
                break
    rig.clear_view(scene)


def _viewpoints(camera: Pose, obj: SceneObject) -> Iterator[Pose]:
    """Poses that look at the object from the side of the arm's base, turned as little as can be."""
    outwards = np.array([*obj.position, 0.0]) / (math.hypot(*obj.position) or 1.0)
    for tilt in _TILTS:
        sight = math.sin(tilt) * outwards - (0, 0, math.cos(tilt))
        turn = Rotation.align_vectors([sight], [camera.rotation[:, 2]])[0]
        yield Pose(turn.as_matrix() @ camera.rotation, obj.center - (_DISTANCE + obj.height / 2) * sight)
