from functools import cache

import pytest

from i2a_ros.bench.masks_scenes import rendered
from i2a_ros.core.settings import Settings
from i2a_ros.sim.scene import Scene


@cache
def _shot(scene, seed):
    return rendered(scene, Settings(), seed)


@pytest.fixture(scope="session")
def shoot():
    """The view of some scene items, and their true labels."""
    return lambda *items, table="wood", seed=0: _shot(Scene(table=table, objects=items), seed)
