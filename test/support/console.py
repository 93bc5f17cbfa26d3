"""A console for a test, and Chromium to work it with."""

import json
import math
import os
import secrets
import shutil
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Event
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from support.graph import WITHOUT_MODELS, written
from support.ros import SECONDS, until

from i2a_ros.console import server
from i2a_ros.console.desk import Desk
from i2a_ros.console.goals import Goal
from i2a_ros.console.store import Store
from i2a_ros.session import settings_of

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="no chromium is on PATH; on Debian, apt install chromium")
_OFFLINE = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
SCENE = {
    "objects": [
        {"name": "left", "shape": "block", "color": "red", "at": [0.42, -0.22]},
        {"name": "right", "shape": "block", "color": "red", "at": [0.38, 0.02]},
        {"name": "hexagon", "shape": "hexagon", "color": "blue", "at": [0.55, -0.1]},
        {"name": "star", "shape": "star", "color": "yellow", "at": [0.64, -0.26]},
        {"name": "tray", "shape": "tray", "color": "green", "at": [0.55, 0.22], "size": 0.2},
    ]
}
SETTINGS = WITHOUT_MODELS | {"robot": {"places": {"outbox": [0.1, 0.6, 0.0]}}}


class Console:
    def __init__(self, desk, address):
        self.desk, self.address, self.state = desk, address, desk.board.state

    def where(self, name):
        return self.desk.robot.world()[name]["position"]

    def joints(self):
        return self.desk.robot.tabletop.physics.positions()

    def lifted(self):
        return {name for name, state in self.desk.robot.world().items() if state["position"][2] > 0.06}

    def in_tray(self):
        names = set(self.desk.robot.world()) - {"tray"} - self.lifted()
        return {name for name in names if math.dist(self.where(name), self.where("tray")) < 0.11}

    def goal(self, instruction, **more):
        return Goal(id=secrets.token_hex(16), instruction=instruction, **{"ask": False, **more})

    @contextmanager
    def holding(self, condition):
        """Gives a wait for the condition. Simulated time then stands still until the block ends, so that no test races
        the arm."""
        driver, reached, released = self.desk.robot.tabletop.driver, Event(), Event()
        stepped = driver._stepped

        def step():
            if not released.is_set() and condition():
                reached.set()
                released.wait(SECONDS)
            stepped()

        driver._stepped = step
        try:
            yield lambda: until(reached.is_set, "the arm")
        finally:
            driver._stepped = stepped
            released.set()


@contextmanager
def console_in(folder):
    scenes = server.scenes(written(folder / "kitting.yaml", SCENE), settings_of(SETTINGS))
    with (
        server.listen("127.0.0.1", 0) as listener,
        closing(Desk(scenes["kitting"](), Store(folder / "console"), scenes)) as desk,
        server.serving(desk, listener, "127.0.0.1", server.new_key()) as address,
    ):
        desk.robot.tabletop.paced = False
        yield Console(desk, address)


def ask(address, path, body=None, query=None, **headers):
    """The status and the text."""
    address, sent = urlsplit(address), json.dumps(body) if isinstance(body, dict) else body
    with closing(HTTPConnection(address.netloc, timeout=SECONDS)) as connection:
        target = f"{path}?{address.query if query is None else query}"
        connection.request(
            "GET" if body is None else "POST", target, sent, {"Content-Type": "application/json"} | headers
        )
        response = connection.getresponse()
        return response.status, response.read().decode(errors="replace")


@contextmanager
def chromium():
    expect.set_options(timeout=SECONDS * 1000)
    environment = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}  # that of ROS
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE, env=environment)


@contextmanager
def tabs(browser, address, **device):
    """Gives a function that opens one. None may meet an error, or load anything from elsewhere."""
    faults, origin = [], address.partition("?")[0]
    with browser.new_context(**{"viewport": {"width": 1280, "height": 760}, **device}) as context:
        context.set_default_timeout(SECONDS * 1000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda asked: asked.url.startswith(origin) or faults.append(asked.url))

        def tab():
            page = context.new_page()
            page.goto(address)
            expect(page.locator("#tags button").first).to_be_visible()
            return page

        yield tab
    assert not faults


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def say(page, text):
    page.get_by_label("Instruction").fill(text)
    page.get_by_label("Instruction").press("Enter")
    expect(page.get_by_label("Instruction")).to_have_value("")


def reply(page, number, heading):
    """The conversation's reply of that number, from 1, once it has that heading."""
    found = page.locator(".reply").nth(number - 1)
    expect(found.locator("h2")).to_contain_text(heading)
    return found
