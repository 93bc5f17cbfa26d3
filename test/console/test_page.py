"""The console as an operator works it: in Chromium, judged by the simulator's truth."""

import base64
import io
import math
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from support.console import SCENE, chromium, console_in, needs_chromium, press, reply, say, tabs
from support.ros import until

from i2a_ros import Fault
from i2a_ros.sim.photos import photograph
from i2a_ros.sim.scene import SceneItem

pytestmark = [pytest.mark.slow, needs_chromium]
KIT = "The tray should hold 2 red blocks and a hexagon"
MARKUP = '<img src=x onerror="window.hacked = 1">'
DROP = """bytes => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))], "photo.png"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def console(tmp_path):
    with console_in(tmp_path) as running:
        yield running


def click_on(page, console, position):
    """With the mouse, where the camera shows that point."""
    u, v = console.desk.board.seen.view.to_pixels(position) + 0.5
    expect(page.locator("#stale")).to_be_hidden()
    expect(page.locator(".gone")).to_have_count(0)
    box = page.locator("#picture").bounding_box()
    page.mouse.click(box["x"] + u / 640 * box["width"], box["y"] + v / 480 * box["height"])


def test_which_one_approval_and_history_across_a_reload_and_a_second_tab(browser, console):
    with tabs(browser, console.address) as tab:
        page = tab()
        say(page, "Put the red block in the tray.")
        reply(page, 1, "Which one?")
        expect(page.locator("#tags .candidate")).to_have_text(["red block"] * 2)
        click_on(page, console, console.where("right"))
        expect(reply(page, 2, "approval")).to_contain_text("pick_place(red_block, tray)")
        (route,) = console.state.entries[-1].routes
        truly = console.desk.board.seen.view.to_pixels([console.where("right"), console.where("tray")])
        assert np.abs(np.subtract(route.way, truly)).max() < 8

        page.get_by_label("Instruction").fill(MARKUP)
        page.reload()
        expect(page.locator("#routes .way")).to_have_count(1)
        expect(page.get_by_label("Instruction")).to_have_value(MARKUP)
        assert console.in_tray() == set()
        press(tab(), "Approve")
        done = reply(page, 2, "Done")
        assert console.in_tray() == {"right"}
        for name in ("before", "after"):
            expect(done.get_by_alt_text(f"The table {name}")).to_have_js_property("naturalWidth", 640)

        page.bring_to_front()
        press(page, "Send")
        reply(page, 3, "Not done")
        expect(page.locator(".said").last).to_have_text(MARKUP)
        press(page, "History")
        expect(page.locator("#history .item b")).to_have_text([MARKUP, "red block", "Put the red block in the tray."])
        expect(page.locator(".totals p")).to_contain_text(["1Done", "1Not done", "1Asked", "1Moves"])
        with page.expect_popup() as report:
            page.locator("#history").get_by_text("Report").nth(1).click()
        expect(report.value.locator(".status")).to_have_text("succeeded")
        assert page.evaluate("window.hacked") is None


def test_clicks_a_dropped_picture_and_a_taught_word(browser, console):
    with tabs(browser, console.address) as tab:
        page, start = tab(), console.where("star")
        page.get_by_label("Instruction").fill("Put")
        page.get_by_role("button", name="yellow star").press("Enter")
        for key in ("ArrowUp", "ArrowUp", "Enter"):
            page.locator("#picture").press(key)
        expect(page.get_by_label("Instruction")).to_have_value("Put {yellow star} {spot} ")
        press(page, "Rehearse")
        reply(page, 1, "Rehearsed")
        expect(page.locator("#routes .way")).to_have_count(1)
        press(page, "Do it")
        press(page, "Reject")
        reply(page, 2, "Cancelled")
        assert math.dist(console.where("star"), start) < 0.001
        page.get_by_label("Ask first").uncheck()
        press(page, "Try again")
        reply(page, 3, "Done")
        assert math.dist(console.where("star")[:2], console.desk.board.seen.view.to_plane((320, 208))[:2]) < 0.007

        press(page, "Words")
        click_on(page, console, console.where("hexagon"))
        page.get_by_label("The new word").fill("flange")
        press(page, "Teach")
        expect(page.locator("#word-list")).to_contain_text("flange")
        Image.fromarray(photograph(SceneItem(**SCENE["objects"][3]))).save(photo := io.BytesIO(), "PNG")
        page.get_by_label("Instruction").fill("Put the flange and")
        page.evaluate(DROP, base64.b64encode(photo.getvalue()).decode())
        expect(page.locator("#chips img")).to_be_visible()
        page.get_by_label("Instruction").press_sequentially("in the tray\n")
        reply(page, 4, "Done")
        assert console.in_tray() == {"hexagon", "star"}

        press(page, "Set the table")
        expect(page.get_by_text("The table is set: kitting.")).to_be_visible()
        assert math.dist(console.where("star"), start) < 0.001


def test_on_a_tablet_a_stopped_kit_is_finished_and_the_queue_pauses_at_a_shortage(browser, console):
    with tabs(browser, console.address, viewport={"width": 768, "height": 1024}, has_touch=True) as tab:
        page = tab()
        page.get_by_label("Ask first").uncheck()
        press(page, "Jobs")
        page.get_by_label("Instruction").fill(KIT)
        page.get_by_label("Name of the job").fill("Kit 7")
        press(page, "Save job")
        with console.holding(lambda: console.lifted() and console.in_tray()) as second_lift:
            press(page, "Run")
            second_lift()
            moving = reply(page, 1, "Moving, step 2 of 3")
            expect(moving.locator("[aria-current]")).to_contain_text("pick_place(each, tray)")
            for text in (KIT, "The tray should hold 2 red blocks and 3 hexagons", "Put the star in the tray."):
                say(page, text)
            expect(page.get_by_role("button", name="Stop")).to_be_in_viewport(ratio=1)
            expect(page.get_by_text("This is no emergency stop.")).to_be_in_viewport()
            page.get_by_role("button", name="Stop").tap()
            until(lambda: console.desk.robot.stopped, "the stop")
        reply(page, 1, "Cancelled")
        expect(page.locator("#queue h2")).to_have_text("Queue paused: 3 goals")
        press(page, "Resume")
        expect(page.locator("#problem")).to_have_text("The arm is stopped. Press Reset first.")
        press(page, "Reset")
        expect(page.locator("#status")).to_have_text("Ready")
        assert len(console.in_tray()) == 1 and console.lifted() and len(console.state.queue) == 3

        press(page, "Resume")
        reply(page, 2, "Done")
        expect(reply(page, 3, "Not done")).to_contain_text("Missing for the kit: 2 x hexagon.")
        expect(page.locator("#queue h2")).to_have_text("Queue paused: 1 goal")
        assert console.in_tray() == {"left", "right", "hexagon"}
        press(page, "Jobs")
        press(page, "I have emptied it")
        press(page, "Sure?")
        expect(page.get_by_text("The place 'outbox' is now taken to be empty.")).to_be_visible()


def test_a_lost_answer_repeats_no_goal_and_a_frozen_picture_is_marked(browser, console, monkeypatch):
    with tabs(browser, console.address) as tab:
        page, cut = tab(), []
        page.route_web_socket("**/live?*", lambda socket: socket.close() if cut else socket.connect_to_server())
        cut.append(True)
        page.reload()
        page.route("**/goals?*", lambda route: (route.fetch(), route.abort()), times=1)
        page.get_by_label("Instruction").fill("How many blocks are there?")
        press(page, "Send")
        expect(page.locator("#problem")).to_contain_text("The console does not answer")
        press(page, "Send")
        expect(page.get_by_label("Instruction")).to_have_value("")
        cut.clear()
        expect(reply(page, 1, "Done")).to_contain_text("The answer: 2")
        assert (len(console.state.entries), console.state.queue) == (1, [])

        expect(page.locator("#stale")).to_be_hidden()
        monkeypatch.setattr(console.desk.robot, "camera", Mock(side_effect=Fault("It is unplugged.")))
        expect(page.locator("#stale")).to_contain_text("s old. It is unplugged.")
        expect(page.locator("#tags")).to_be_hidden()
