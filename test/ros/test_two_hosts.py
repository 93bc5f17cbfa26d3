"""Perception on one host and the rest on another: two network namespaces, joined by a veth pair and nothing else."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.graph import files, started, watching
from support.ros import until

from i2a_ros.core.settings import load_settings
from i2a_ros.ros import client

MOVE = "Put the red block into the green bowl."
TIMEOUTS = {"heartbeat": 8, "joint_states": 10, "stall": 10, "camera": 60}
# A host has a network and a shared memory of its own. Both end with its last process.
HOST = ["unshare", "--map-root-user", "--net", "--mount", "sh", "-ec"]
BOOT = "mount -t tmpfs memory /dev/shm; ip link set lo up"


@pytest.mark.slow
def test_the_main_job_and_a_cut_link(tmp_path):
    if not (shutil.which("ip") and shutil.which("unshare")):
        pytest.skip("network namespaces need iproute2 and util-linux")
    probe = subprocess.run([*HOST, f"{BOOT}; ip link add type veth"], capture_output=True, text=True)
    if probe.returncode:
        pytest.skip(f"no right to make a network namespace: {probe.stderr.strip()}")
    ours = {name: value for name, value in os.environ.items() if not name.startswith(("ROS_", "FASTRTPS_", "FASTDDS_"))}
    path = os.pathsep.join([str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])])
    command = [*HOST, f'{BOOT}; exec "$@"', "-", sys.executable, "-P", __file__, tmp_path]
    subprocess.run(command, env=ours | {"PYTHONPATH": path, "ROS_HOME": str(tmp_path)}, check=True)


def ip(arguments):
    subprocess.run(["ip", *arguments.split()], check=True)


def beside_the_arm(folder):
    given = files(folder, {"ros": {"loopback": False, "timeouts": TIMEOUTS}})
    join = "until ip link set far up 2>/dev/null; do sleep 0.1; done; ip address add 192.0.2.2/24 dev far"
    far_host = [*HOST, f'{BOOT}; echo booted; {join}; ip route add default dev far; exec "$@"', "-"]
    with started("up", "--nodes", "perception", *given, before=far_host) as far:
        assert far.stdout.readline() == "booted\n"
        ip(f"link add near type veth peer name far netns {far.pid}")
        ip("address add 192.0.2.1/24 dev near")
        ip("link set near up")
        ip("route add default dev near")
        with (
            started("up", "--nodes", "bridge,camera,executor,planner", *given) as near,
            client.connect("", load_settings(given[3])) as cell,
            watching(cell) as graph,
        ):
            assert near.stdout.readline().startswith("Ready")
            running = graph.start("Put the yellow star on the blue block.", "move")
            ip("link set near down")
            cut = running.result(60)
            assert (cut.status, cut.motions) == ("failed", 1) and "The perception node" in cut.message, cut
            assert graph.arm_is_still() and not graph.truth().holding and cut.report

            ip("link set near up")
            until(lambda: graph.send(MOVE, dry_run=True).status == "succeeded", "the hosts to find each other")
            result = graph.send(MOVE)
            assert result.status == "succeeded", result.message
            assert graph.apart("red", "bowl") < 0.03


if __name__ == "__main__":
    beside_the_arm(Path(sys.argv[1]))
