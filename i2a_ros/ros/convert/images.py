"""Image messages as drivers publish them, and as the nodes pass them on."""

from __future__ import annotations

import copy
import re
import struct
from array import array
from importlib.util import find_spec
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from sensor_msgs.msg import CompressedImage, Image

from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Depth, Labels, Rgb
from i2a_ros.core.limits import MAX_PIXELS
from i2a_ros.ros.convert.rvl import decode_rvl

_FARTHEST = 30.0  # metres; a float image whose median lies beyond this holds millimetres
_DEPTH_HEADER = struct.Struct("<iff")  # compressed_depth_image_transport: a format and two quantisers

if find_spec("cv_bridge"):
    from cv_bridge import CvBridge, CvBridgeError

    _decode = CvBridge().imgmsg_to_cv2
    _DECODING_ERRORS = (CvBridgeError, RuntimeError, KeyError, TypeError, ValueError, cv2.error)

    def _pixel_bytes(encoding: str) -> int:
        dtype, channels = CvBridge().encoding_to_dtype_with_channels(encoding)
        return np.dtype(dtype).itemsize * channels

else:
    from rosbags.image.image import ImageError, image_to_cvimage, to_cvtype

    _decode = image_to_cvimage
    _DECODING_ERRORS = (ImageError, RuntimeError, KeyError, TypeError, ValueError, cv2.error)

    def _pixel_bytes(encoding: str) -> int:
        bits, _, _, channels = to_cvtype(encoding)
        return bits // 8 * channels


def rgb_to_ros(rgb: Rgb) -> Image:
    return image_message(np.asarray(rgb, np.uint8), "rgb8")


def rgb_from_ros(message: Image | CompressedImage) -> Rgb:
    if isinstance(message, CompressedImage):
        return np.ascontiguousarray(_decompressed(message.data, cv2.IMREAD_COLOR)[..., ::-1])
    if re.fullmatch(r"\d+[USF]C[2-9]", message.encoding):
        raise BadInput(
            f"The encoding {message.encoding!r} does not say which channel is red. "
            "Have the image labelled as what it is: bgr8 if it comes from OpenCV, or rgb8."
        )
    return _pixels(message, "rgb8")


def depth_to_ros(depth: Depth | None) -> Image:
    return Image() if depth is None else image_message(np.asarray(depth, "<f4"), "32FC1")


def depth_from_ros(message: Image | CompressedImage) -> Depth | None:
    """Metres, with 0 where there is no reading; None for an image of no size."""
    if not len(message.data):
        return None
    raw = _decompressed_depth(message) if isinstance(message, CompressedImage) else _pixels(message)
    if raw.ndim != 2 or raw.dtype.name not in ("uint16", "float32", "float64"):
        raise BadInput(f"A depth image must be 16UC1 or 32FC1, not {getattr(message, 'encoding', raw.dtype)}.")
    depth = np.where(np.isfinite(raw) & (raw > 0), raw, 0).astype(np.float32)
    millimetres = raw.dtype.kind == "u" or (depth.any() and np.median(depth[depth > 0]) > _FARTHEST)
    return depth / np.float32(1000) if millimetres else depth


def labels_to_ros(labels: Labels) -> Image:
    return image_message(np.asarray(labels, "<i4"), "32SC1")


def labels_from_ros(message: Image) -> Labels:
    return _pixels(message)


def image_message(pixels: NDArray[Any], encoding: str) -> Image:
    height, width = pixels.shape[:2]
    data = array("B", pixels.tobytes())  # anything else is checked by rclpy byte for byte
    return Image(height=height, width=width, encoding=encoding, step=pixels[0].nbytes, data=data)


def _pixels(message: Image, *wanted: str) -> NDArray[Any]:
    size = f"{message.width} x {message.height}"
    if not 0 < message.width * message.height <= MAX_PIXELS:
        raise BadInput(f"An image of {size} pixels cannot be used: it takes from 1 to {MAX_PIXELS:,}.")
    try:
        row = message.width * _pixel_bytes(message.encoding)
        if message.step > row:  # neither library copes with every amount of padding
            rows = np.frombuffer(message.data, np.uint8).reshape(message.height, message.step)
            message = copy.copy(message)
            message.step, message.data = row, array("B", rows[:, :row].tobytes())
        return np.array(_decode(message, *wanted))
    except _DECODING_ERRORS as error:
        raise BadInput(
            f"Cannot read an image of {size} pixels and {len(message.data)} bytes as {message.encoding!r}: {error}"
        ) from error


def _decompressed(data: array[int], flags: int) -> NDArray[Any]:
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), flags) if len(data) else None
    if pixels is None:
        raise BadInput("A compressed image is neither JPEG nor PNG. Use the camera's raw topic.")
    return pixels


def _decompressed_depth(message: CompressedImage) -> NDArray[Any]:
    if "compressedDepth" not in message.format:
        return _decompressed(message.data, cv2.IMREAD_UNCHANGED)
    body = message.data[_DEPTH_HEADER.size :]
    pixels = decode_rvl(bytes(body)) if message.format.endswith("rvl") else _decompressed(body, cv2.IMREAD_UNCHANGED)
    if not message.format.startswith("32FC1"):
        return pixels
    _, scale, offset = _DEPTH_HEADER.unpack_from(message.data)  # float depth travels as its inverse
    return np.where(pixels > 0, scale / (pixels.astype(float) - offset), 0.0)
