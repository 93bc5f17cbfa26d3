"""Perception for a cell with no depth but two calibrated colour cameras, one of which looks straight down.

An object is kept as its own pixels, an `Imprint`, and is compared and followed by laying those on other pixels.
That needs no name for its shape or its print, and holds down to a few pixels across.
"""

from i2a_ros.bench.vima.perceiver.perceiver import TwoViewPerceiver as create

MOTION = "vimabench"  # of the cells that it serves

__all__ = ["MOTION", "create"]
