"""The run-length, variable-length coding of depth that compressed_depth_image_transport calls "rvl"."""

from __future__ import annotations

import struct

import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.errors import BadInput
from i2a_ros.core.limits import MAX_PIXELS

_SIZE = struct.Struct("<II")  # columns and rows


def decode_rvl(data: bytes) -> NDArray[np.uint16]:
    """After the size come, in turn, a count of zeros, a count of other pixels, and the step to each of those."""
    try:
        width, height = _SIZE.unpack_from(data)
        if not 0 < width * height <= MAX_PIXELS:
            raise ValueError(f"it claims {width} x {height} pixels")
        numbers = _numbers(np.frombuffer(data, "<u4", offset=_SIZE.size))
        read, is_step = np.zeros(width * height, bool), np.zeros(len(numbers), bool)
        pixel = at = 0
        while pixel < len(read):
            zeros, others = numbers[at : at + 2].tolist()
            read[pixel + zeros : pixel + zeros + others] = is_step[at + 2 : at + 2 + others] = True
            pixel, at = pixel + zeros + others, at + 2 + others
        steps, pixels = numbers[is_step], np.zeros(len(read), np.uint16)
        pixels[read] = np.cumsum((steps >> 1) ^ -(steps & 1))  # the lowest bit is the sign
    except (struct.error, ValueError, IndexError) as error:
        raise BadInput(f"An RVL-compressed depth image is damaged: {error}.") from error
    return pixels.reshape(height, width)


def _numbers(words: NDArray[np.uint32]) -> NDArray[np.int64]:
    """Each nibble, from a word's top down, has three bits of a number, lowest first, and says whether more follow."""
    nibbles = ((words[:, None] >> np.arange(28, -1, -4)) & 15).ravel()
    starts = np.flatnonzero(np.r_[True, nibbles[:-1] < 8])
    places = np.arange(len(nibbles)) - np.repeat(starts, np.diff(starts, append=len(nibbles)))
    return np.add.reduceat((nibbles & 7) << np.minimum(3 * places, 30), starts)
