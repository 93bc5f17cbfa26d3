"""How soon the console's Stop brings the arm to rest, and what an open console costs a goal."""

from __future__ import annotations

import io
import json
import secrets
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from os import geteuid
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event, Thread
from urllib.parse import urlsplit

import numpy as np
from PIL import Image
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from i2a_ros.console import server
from i2a_ros.console.desk import Desk
from i2a_ros.console.store import Store
from i2a_ros.core.errors import Fault
from i2a_ros.core.geometry import Floats
from i2a_ros.core.settings import load_settings
from i2a_ros.ros import client
from i2a_ros.ros.session import ConnectedSession
from i2a_ros.session import Session, SimulatedSession

Joints = Callable[[], Floats]
_THERE, _BACK = "Put the red block at (0.45, -0.05).", "Put the red block at (0.43, -0.15)."
_FAST, _AT_REST = 0.3, 0.002  # radians a second at which Stop is pressed; radians from where the arm ends up
_LATEST_PRESS, _WATCHED, _SAMPLE = 2.5, 1.5, 0.01  # seconds: into a move; after the press; between readings
_PATIENCE = 300.0  # seconds
_CLIENTS = 3  # that keep the server busy
_BROWSER_FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
_BROWSER_FLAGS += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@dataclass(frozen=True)
class Measures:
    """Seconds."""

    stops: list[float]  # from the request's sending to the first reading at rest
    busy_stops: list[float]  # while other clients upload 12-megapixel pictures and read the history
    closed: list[float]  # a move there and back, with no console
    opened: list[float]  # the same, sent through a console that is being watched

    @property
    def slowdown(self) -> float:
        return median(self.opened) / median(self.closed) - 1


def measure(ros: bool, config: Path | None, stops: int, rounds: int, browser: Path | None) -> Measures:
    measures, random = Measures([], [], [], []), np.random.default_rng(0)
    with _cell(ros, config) as (robot, joints):
        _there_and_back(robot)  # models load
        for number in range(2 * rounds):
            if number % 4 in (0, 3):  # so that a drift in the machine's load falls on both alike
                measures.closed.append(_there_and_back(robot))
            else:
                with _opened(robot, browser) as page:
                    measures.opened.append(page.do(_THERE) + page.do(_BACK))
        with _opened(robot, browser) as page:
            for number in range(2 * stops):
                page.send(_THERE)
                with page.kept_busy(_CLIENTS * (number % 2)):
                    seconds = _stop(page, joints, random.uniform(0, _LATEST_PRESS))
                (measures.busy_stops if number % 2 else measures.stops).append(seconds)
                page.post("/reset")
                page.do(_BACK)
    return measures


@contextmanager
def _cell(ros: bool, config: Path | None) -> Iterator[tuple[Session, Joints]]:
    settings = load_settings(config)
    if not ros:
        with server.scenes(None, settings)["demo"]() as robot:
            assert isinstance(robot, SimulatedSession)
            yield robot, robot.tabletop.physics.positions
        return
    with (
        client.private_graph(client.simulated(config=config), Event()) as (cell, _),
        ConnectedSession(cell.link.node.get_namespace(), settings, _PATIENCE) as robot,
    ):
        yield robot, lambda: np.array(cell.truth().joints)


def _there_and_back(robot: Session) -> float:
    began = time.monotonic()
    for instruction in (_THERE, _BACK):
        if (result := robot.run(instruction, approve=lambda _: True)).status != "succeeded":
            raise Fault(f"The benchmark's goal did not succeed: {result.message}")
    return time.monotonic() - began


def _stop(page: _Page, joints: Joints, delay: float) -> float:
    def is_fast() -> bool:
        began, before = time.monotonic(), joints()
        time.sleep(3 * _SAMPLE)
        return np.abs(joints() - before).max() > _FAST * (time.monotonic() - began)

    _until(is_fast)
    time.sleep(delay)
    _until(is_fast)
    with ThreadPoolExecutor(1) as finger:
        pressed, answer, readings = time.monotonic(), finger.submit(page.post, "/stop"), []
        while time.monotonic() < pressed + _WATCHED or not answer.done():
            readings.append((joints(), time.monotonic()))
            time.sleep(_SAMPLE)
        answer.result()
    _until(lambda: not page.desk.board.state.running)
    end = joints()
    rest = max((index + 1 for index, (at, _) in enumerate(readings) if np.abs(at - end).max() > _AT_REST), default=0)
    return (readings[rest][1] if rest < len(readings) else time.monotonic()) - pressed


class _Page:
    def __init__(self, desk: Desk, address: str) -> None:
        self.desk, self._address = desk, urlsplit(address)

    def post(self, path: str, body: bytes | None = b"{}") -> None:
        with closing(HTTPConnection(self._address.netloc, timeout=_PATIENCE)) as connection:
            method, headers = "GET" if body is None else "POST", {"Content-Type": "application/json"}
            connection.request(method, f"{path}?{self._address.query}", body, headers)
            if (response := connection.getresponse()).status != 200:
                raise Fault(f"The console refused {path}: {response.read().decode()}")
            response.read()

    def send(self, instruction: str) -> None:
        goal = {"id": secrets.token_hex(16), "instruction": instruction, "ask": False}
        self.post("/goals", json.dumps(goal).encode())

    def do(self, instruction: str) -> float:
        began, state = time.monotonic(), self.desk.board.state
        self.send(instruction)
        _until(lambda: not state.running)
        if state.entries[-1].status != "succeeded":
            raise Fault(f"The benchmark's goal did not succeed: {state.entries[-1].message}")
        return time.monotonic() - began

    @contextmanager
    def kept_busy(self, clients: int) -> Iterator[None]:
        over = Event()

        def pester() -> None:
            Image.effect_noise((400, 300), 50).resize((4000, 3000)).convert("RGB").save(photo := io.BytesIO(), "JPEG")
            while not over.is_set():
                self.post("/pictures", photo.getvalue())
                self.post("/history", None)

        with ThreadPoolExecutor(_CLIENTS) as threads:
            pestering = [threads.submit(pester) for _ in range(clients)]
            try:
                yield
            finally:
                over.set()
        for one in pestering:
            one.result()


@contextmanager
def _opened(robot: Session, browser: Path | None) -> Iterator[_Page]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        desk, listener = Desk(robot, Store(folder)), stack.enter_context(server.listen("127.0.0.1", 0))
        address = stack.enter_context(server.serving(desk, listener, "127.0.0.1", server.new_key()))
        if browser:
            flags = [*_BROWSER_FLAGS, f"--user-data-dir={folder / 'browser'}", *["--no-sandbox"] * (geteuid() == 0)]
            command = [str(browser), *flags, "--window-size=1280,800", "--remote-debugging-port=0", address]
            stack.callback(stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL)).terminate)
        else:
            Thread(target=_watch, args=(address,), daemon=True).start()
        _until(lambda: desk.board.state.health and desk.board.state.things)  # the first comes only for a viewer
        robot.camera()
        time.sleep(_WATCHED)
        yield _Page(desk, address)


def _watch(address: str) -> None:
    """As the page does, but it draws nothing."""
    live = address.replace("http", "ws", 1).replace("/?", "/live?")
    with suppress(ConnectionClosed), connect(live, proxy=None) as socket:
        socket.send("picture")
        for message in socket:
            if isinstance(message, bytes):
                socket.send("picture")


def _until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise Fault(f"The benchmark waited {_PATIENCE:g} s for the console or the arm, and gave up.")
        time.sleep(_SAMPLE)
