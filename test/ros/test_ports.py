"""A process must not inherit a port that others still write to. These are real Fast DDS participants."""

import mmap
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.ros import own_domain

from i2a_ros.ros.network import PROFILE_VARIABLES
from i2a_ros.ros.ports import unused_port

LISTENER = """
import os, rclpy
from i2a_ros.ros.link import Link
rclpy.init()
link = Link("listener")
print(open("/proc/self/maps").read())
link.close()
rclpy.shutdown()
"""


def port_of_a_new_process():
    maps = subprocess.run([sys.executable, "-c", LISTENER], capture_output=True, text=True, check=True).stdout
    first = 7400 + 250 * int(os.environ["ROS_DOMAIN_ID"])
    [port] = {port for port in map(int, re.findall(r"fastrtps_port(\d+)", maps)) if first <= port < first + 250}
    return port


@pytest.mark.slow
def test_a_port_is_taken_again_only_once_nobody_has_it_open():
    with own_domain():
        port = port_of_a_new_process()
        stale = Path(f"/dev/shm/fastrtps_port{port}")
        stale.write_bytes(b"a sender still writes here")
        with stale.open("r+b") as file, mmap.mmap(file.fileno(), 0):
            stale.unlink()  # as the next to open it does
            assert port_of_a_new_process() > port
        assert port_of_a_new_process() == port


def test_the_environment_is_left_as_it_was():
    with own_domain():
        before = dict(os.environ)
        with unused_port():
            copy = Path(os.environ[PROFILE_VARIABLES[0]])
            assert "<interfaceWhiteList>" in copy.read_text() and "<offsetd3>11<" not in copy.read_text()
        assert os.environ == before and not copy.exists()


def test_a_users_own_profile_is_left_alone(monkeypatch):
    monkeypatch.setenv(PROFILE_VARIABLES[0], "/their/loopback.xml")
    with unused_port():
        assert os.environ[PROFILE_VARIABLES[0]] == "/their/loopback.xml"
