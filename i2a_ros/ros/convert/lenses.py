"""What a CameraInfo says of the images that come with it."""

from __future__ import annotations

import numpy as np
from sensor_msgs.msg import CameraInfo

from i2a_ros.core.errors import BadInput
from i2a_ros.core.geometry import Floats

_OFF_CENTRE = 0.15  # of the sensor's side. A lens is mounted within a few percent; half the size gives 0.25
_OBLONG = 1.2  # the ratio of a pixel's sides; a 4:3 calibration that is stretched to 16:9 gives 1.33


def camera_matrix(info: CameraInfo, size: tuple[int, ...], rectified: bool) -> Floats:
    """For an image of this width and height. The message's own is for the whole sensor, unbinned (REP 104)."""
    matrix = np.array(np.reshape(info.p, (3, 4))[:, :3] if rectified else np.reshape(info.k, (3, 3)))
    focal, centre, sensor = matrix.diagonal()[:2], matrix[:2, 2], np.array([info.width, info.height])
    if not (np.isfinite(matrix).all() and (focal > 0).all()):
        raise BadInput("Its CameraInfo holds no calibration. Calibrate it with ROS's camera_calibration.")
    binning, roi = np.maximum(1, [info.binning_x, info.binning_y]), info.roi
    width, height = np.array([roi.width or info.width, roi.height or info.height]) // binning
    if (width, height) != size:
        raise BadInput(
            f"It was calibrated at {width} x {height} pixels but sends {size[0]} x {size[1]}. "
            "Use the same size for both."
        )
    if (np.abs(centre / sensor - 0.5) > _OFF_CENTRE).any() or focal.max() > _OBLONG * focal.min():
        raise BadInput(
            "Its CameraInfo cannot be that of a {} x {} picture: fx, fy, cx and cy are {:g}, {:g}, {:g} and {:g}. "
            "Calibrate it at this size or, in Gazebo, set the lens's intrinsics.".format(*sensor, *focal, *centre)
        )
    (fx, fy), (cx, cy) = focal / binning, (centre - (roi.x_offset, roi.y_offset) + 0.5) / binning - 0.5
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
