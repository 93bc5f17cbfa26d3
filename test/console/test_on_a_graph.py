"""`i2a console --ros`, in Chromium, on a real graph."""

import pytest
from playwright.sync_api import expect
from std_msgs.msg import Float64
from support.console import chromium, needs_chromium, press, reply, say, tabs
from support.graph import PATIENT, WITHOUT_MODELS, real_graph, started
from support.ros import SECONDS, until

pytestmark = [pytest.mark.slow, needs_chromium]


def test_a_word_is_taught_and_its_move_approved_stopped_and_done(tmp_path):
    settings = WITHOUT_MODELS | {"runtime": {"animation": False}, "ros": {"timeouts": PATIENT}}
    command = ("console", "--ros", "--namespace", "cell", "--port", 0, "--config", tmp_path / "config.yaml")
    with (
        real_graph(tmp_path, settings) as graph,
        started(*command, "--wait", 120) as console,
        chromium() as browser,
        tabs(browser, console.stdout.readline().strip()) as tab,
    ):
        page = tab()
        expect(page.locator("#simulator")).to_be_hidden()
        press(page, "Words")
        press(page, "yellow star")
        page.get_by_label("The new word").fill("badge")
        press(page, "Teach")
        expect(page.locator("#word-list")).to_contain_text("badge")

        say(page, "Put the badge in the bowl.")
        reply(page, 1, "approval")
        expect(page.locator("#routes .way")).to_have_count(1)
        slider = graph.link.node.create_publisher(Float64, "bridge/speed_slider", 1)
        assert graph.link.wait(slider.get_subscription_count, SECONDS)
        slider.publish(Float64(data=0.1))  # so that the move outlasts any delay of the browser
        press(page, "Approve")
        until(lambda: not graph.arm_is_still(0.2), "the arm to move")
        page.keyboard.press("Escape")
        reply(page, 1, "Cancelled")
        expect(page.locator("#status")).to_have_text("Stopped")
        assert graph.arm_is_still() and graph.send("Go home.").status == "refused"
        press(page, "Health")
        expect(page.locator("#findings .item").filter(has_text="Arm")).to_contain_text("The arm is stopped")
        expect(page.locator("#findings")).to_contain_text("with all the workspace in view")

        slider.publish(Float64(data=1.0))
        press(page, "Reset")
        expect(page.locator("#reset")).to_be_hidden()
        page.get_by_label("Ask first").uncheck()
        press(page, "Talk")
        press(page, "Try again")
        reply(page, 2, "Done")
        assert graph.apart("star", "bowl") < 0.03
        with graph.fault("camera_frozen"):
            expect(page.locator("#stale")).to_contain_text("Stale")
        graph.stop()
        expect(page.locator("#status")).to_have_text("Stopped")
