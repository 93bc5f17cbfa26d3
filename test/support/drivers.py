"""The simulator alone, posing as a cell's drivers."""

from contextlib import contextmanager
from xml.etree import ElementTree

from support.cameras import matrix_of, profile_file
from support.graph import SCENE, written
from support.ros import until

from i2a_ros.calibration.cell_files import save_calibration
from i2a_ros.calibration.files import Calibration
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings.robot import RobotSettings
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


def continuous_wrist(folder, **changes):
    """The profile of a UR5e whose last joint has no limits, and rests near half a turn."""
    shipped = load_profile(RobotSettings())
    urdf = ElementTree.parse(shipped.urdf)
    urdf.find("joint[@name='wrist_3_joint']").set("type", "continuous")
    urdf.write(folder / "arm.urdf")
    return profile_file(folder, urdf=str(folder / "arm.urdf"), rest=[*shipped.rest[:5], 3.0], **changes)
