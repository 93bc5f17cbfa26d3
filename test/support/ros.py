"""Helpers for tests that use ROS."""

import os
import time
from concurrent.futures import Future
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from threading import Event, Thread

import pytest

from i2a_ros.ros import network

SECONDS = 240  # the longest wait for anything; a passing test never takes it


def needs(package):
    """In the checkout's root, `launch` and `i2a_msgs` import as empty packages when the real ones are missing."""
    spec = find_spec(package)
    return pytest.mark.skipif(spec is None or spec.origin is None, reason=f"{package} comes with a ROS 2 installation")


def until(condition, what, seconds=SECONDS, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
    return value


def in_background(work):
    future = Future()

    def call():
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=call, daemon=True).start()
    return future


@contextmanager
def own_domain():
    """Keeps a test on loopback and away from every other graph, and restores the environment."""
    before = dict(os.environ)
    with network.private_domain() as domain:
        os.environ.update(network.environment(loopback=True), ROS_DOMAIN_ID=str(domain))
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)


@contextmanager
def running_ros():
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    with own_domain():
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        try:
            yield
        finally:
            rclpy.try_shutdown()


@contextmanager
def repeating(step, seconds):
    stop = Event()

    def loop():
        while not stop.wait(seconds):
            step()

    thread = in_background(loop)
    try:
        yield
    finally:
        stop.set()
        thread.result(SECONDS)


def descendants(pid):
    children = [int(child) for task in Path(f"/proc/{pid}/task").glob("*/children") for child in _read(task).split()]
    return [*children, *(further for child in children for further in descendants(child))]


def alive(pid):
    return _read(Path(f"/proc/{pid}/stat")).rpartition(") ")[2][:1] not in ("", "Z")


def _read(path):
    try:
        return path.read_text()
    except OSError:
        return ""
