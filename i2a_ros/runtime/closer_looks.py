"""A camera on the wrist is brought close to the objects that a name may mean."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from scipy.spatial.transform import Rotation

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import rotated
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.runtime.movers import Rig

_DISTANCE = 0.3  # metres from the camera to an object's top: about the least at which depth cameras measure
_TILT = math.radians(30)  # which shows a side as well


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
    """Poses that look at the object, turned as little as can be: from the side of the arm's base, if that is free.

    Straight from above, an upright thing is only its lid.
    """
    outwards = math.atan2(obj.position[1], obj.position[0])
    sights = [
        np.array([*rotated((math.sin(_TILT), 0), outwards + quarters * math.pi / 2), -math.cos(_TILT)])
        for quarters in (0, 1, -1, 2)
    ]
    if obj.height < obj.width:
        sights.insert(1, np.array([0, 0, -1.0]))
    for sight in sights:
        turn = Rotation.align_vectors([sight], [camera.rotation[:, 2]])[0]
        yield Pose(turn.as_matrix() @ camera.rotation, obj.center - (_DISTANCE + obj.height / 2) * sight)
