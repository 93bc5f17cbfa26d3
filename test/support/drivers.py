"""The simulator alone, posing as a cell's drivers."""

from contextlib import contextmanager

from support.cameras import matrix_of
from support.graph import SCENE, written
from support.ros import until

from i2a_ros.calibration.cell_files import save_calibration
from i2a_ros.calibration.files import Calibration
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.settings.sim import SimSettings
from i2a_ros.ros import client, network
from i2a_ros.ros.supervisor import Supervisor
from i2a_ros.sim.rendering import overhead_lens


@contextmanager
def simulated_drivers(folder, profile, scene=SCENE, **sim):
    files = {"scene": written(folder / "world.yaml", scene), "config": written(folder / "sim.yaml", {"sim": sim})}
    options = client.simulated(nodes="bridge", profile=str(profile), **files)
    with Supervisor(options, network.environment(loopback=True)) as bridge:
        until(lambda: not bridge.tend() and bridge.has_started(), "the bridge to start")
        yield bridge


def true_calibration(path, frame, **sim):
    pose = overhead_lens(SimSettings(**sim), Workspace()).pose
    save_calibration(path, Calibration.of(frame, matrix_of(pose)), "")
    return path
