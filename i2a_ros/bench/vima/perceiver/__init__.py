"""Perception for a cell with no depth but two calibrated colour cameras, one of which looks straight down.

An object is kept as its own pixels, an `Imprint`, and is compared and followed by laying those on other pixels.
That needs no name for its shape or its print, and holds down to a few pixels across.
"""

from i2a_ros.bench.vima.catalog import MOTIONS
from i2a_ros.bench.vima.perceiver.perceiver import TwoViewPerceiver
from i2a_ros.perception.perceiver import TablePerceiver

# By the motion of the cell that each serves. The robot's is told of no arm, since the cameras show none.
PERCEIVERS = {MOTIONS["specialised"]: TwoViewPerceiver, MOTIONS["robot"]: TablePerceiver}
