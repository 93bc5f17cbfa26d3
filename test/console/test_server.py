"""The console's server, asked as a page would ask it, and as no page may."""

import io
import json
import re
from threading import Event
from urllib.parse import urlsplit

import psutil
import pytest
from PIL import Image
from support.console import SETTINGS, ask, console_in
from support.graph import started, written
from support.ros import SECONDS, in_background, until
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from i2a_ros.console.goals import Mark
from i2a_ros.console.guard import is_own_name

MOVE = {"id": "a" * 32, "instruction": "Put the star in the tray.", "ask": False}


@pytest.fixture(scope="module")
def console(tmp_path_factory):
    with console_in(tmp_path_factory.mktemp("console")) as running:
        yield running


def socket_of(address, **options):
    return connect(
        address.replace("http", "ws", 1).replace("/?", "/live?"), proxy=None, open_timeout=SECONDS, **options
    )


def ended(console, goal):
    console.desk.send(goal)
    until(lambda: not console.state.running, "the goal's end")
    return console.state.entries[-1]


def png(size, mode="RGB"):
    Image.new(mode, size).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_without_the_key_or_from_elsewhere_nothing_is_shown_and_nothing_moves(console):
    address, before = console.address, console.joints()
    strangers = [
        {"query": ""},
        {"query": "key=" + "x" * 24},
        {"query": "key=%C3%A9"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "null"},
        {"Host": "elsewhere.invalid", "Origin": "http://elsewhere.invalid"},
    ]
    for stranger in strangers:
        for path, body in (("/goals", MOVE), ("/stop", {}), ("/", None), ("/page/main.js", None), ("/history", None)):
            assert ask(address, path, body, **stranger)[0] == 403, (path, stranger)
    for wrong, origin in ((address[:-1], None), (address, "http://elsewhere.invalid")):
        with pytest.raises(InvalidStatus, match="403"), socket_of(wrong, origin=origin):
            pass
    assert not (console.state.entries or console.state.queue or console.desk.robot.stopped)
    assert console.in_tray() == set() and console.joints() == pytest.approx(before, abs=1e-3)
    assert ask(address, "/history", Origin=address.partition("/?")[0])[0] == 200


def test_on_every_address_it_answers_to_addresses_and_to_no_name():
    assert is_own_name("192.0.2.7:8642", "0.0.0.0") and is_own_name("Cell.invalid:1", "cell.invalid")
    assert not (is_own_name("cell.invalid:8642", "0.0.0.0") or is_own_name("192.0.2.7:8642", "127.0.0.1"))


def test_bad_input_is_refused_in_words(console):
    for path, body, headers, status, said in [
        ("/pictures", b"no picture", {}, 409, "That file is not a picture"),
        ("/pictures", png((8000, 7000), "1"), {}, 409, "limit of 50,000,000 pixels"),
        ("/pictures", b"", {"Content-Length": str(10**9)}, 413, "limit of"),
        ("/goals", MOVE | {"instruction": "a" * 2001}, {}, 422, "at most 2000 characters"),
        ("/goals", MOVE | {"instruction": "\ud800"}, {}, 422, "instruction"),
        ("/goals", MOVE | {"pictures": {"a": "../history"}}, {}, 422, "pattern"),
        ("/goals", MOVE | {"answers": "b" * 32}, {}, 409, "no longer open"),
        ("/table", {"scene": "../kitting"}, {}, 409, "no scene named"),
        ("/words", {"word": "red", "like": star_of(console).model_dump()}, {}, 409, "has a meaning already"),
    ]:
        answer = ask(console.address, path, body, **headers)
        assert answer[0] == status and said in answer[1], answer
    assert not console.state.entries


def star_of(console):
    until(lambda: console.state.things, "the first look")
    ((u, v),) = (thing.pixel for thing in console.state.things if thing.label == "yellow star")
    return Mark(u=u, v=v, label="yellow star")


def test_a_click_does_not_come_to_mean_another_object(console):
    goal = console.goal("Put {this} in the tray.", points={"this": star_of(console)})
    table, spot = console.desk.robot.tabletop, console.where("star")[:2]
    table.shove("star", (0.72, -0.1))
    table.shove("hexagon", spot)
    entry = ended(console, goal)
    assert (entry.status, console.in_tray()) == ("refused", set()) and "no longer where it was clicked" in entry.message


def stopped_in_the_air(console, press):
    with console.holding(console.lifted) as lift:
        console.desk.send(console.goal("Put the hexagon in the tray."))
        lift()
        press()
        until(lambda: console.desk.robot.stopped, "the stop")
    until(lambda: console.state.stopped and not console.state.running, "the goal's end")
    assert (console.state.entries[-1].status, console.in_tray(), console.lifted()) == ("cancelled", set(), {"hexagon"})
    assert console.desk.robot.run("Go home.").status == "refused"
    console.desk.reset()


def test_stop_works_by_request_and_by_socket_while_every_thread_of_the_server_is_stuck(console, monkeypatch):
    release, stuck, address = Event(), [], console.address
    monkeypatch.setattr(console.desk, "check_up", lambda ask_llm=False: (stuck.append(1), release.wait(SECONDS)))
    waiting = [in_background(lambda: ask(address, "/health", {})) for _ in range(45)]
    until(lambda: len(stuck) >= 40, "all of the server's threads")
    stopped_in_the_air(console, lambda: in_background(lambda: ask(address, "/stop", {})))
    assert ended(console, console.goal("Go home.")).status == "succeeded" and not console.lifted()
    with socket_of(address, max_queue=None) as socket:
        stopped_in_the_air(console, lambda: socket.send("stop"))
    assert not any(one.done() for one in waiting)
    release.set()
    assert ended(console, console.goal("Go home.")).status == "succeeded"


def test_a_second_press_of_approve_does_not_answer_the_next_question(console):
    def approve(question, approved):
        return ask(console.address, "/approve", {"goal": goal.id, "question": question, "approved": approved})[0]

    stopped_in_the_air(console, lambda: in_background(console.desk.stop))
    console.desk.send(goal := console.goal("Put the hexagon in the tray.", ask=True))
    until(lambda: console.state.entries[-1].question == 1, "the question about the way home")
    assert approve(1, True) == 200
    until(lambda: console.state.entries[-1].question == 2, "the question about the move")
    assert (approve(1, True), approve(2, False)) == (409, 200)
    until(lambda: not console.state.running, "the goal's end")
    assert (console.state.entries[-1].status, console.in_tray()) == ("cancelled", set())


def test_the_command_listens_on_loopback_and_its_jobs_and_history_survive_a_kill(tmp_path):
    arguments = ("console", "--port", 0, "--config", written(tmp_path / "settings.yaml", SETTINGS))
    with started(*arguments) as process:
        first = process.stdout.readline().strip()
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?key=[\w-]{24}", first)
        assert [one.laddr.ip for one in psutil.Process(process.pid).net_connections()] == ["127.0.0.1"]
        picture = json.loads(ask(first, "/pictures", png((40, 30)))[1])
        job = {"name": "../Kit 1", "instruction": "Put {a} in the bowl.", "pictures": {"a": picture}}
        assert [ask(first, "/jobs", job)[0] for _ in range(2)] == [200, 409]
        ask(first, "/goals", MOVE | {"ask": True})
        (log,) = tmp_path.glob("**/history.jsonl")
        until(log.read_text, "the run's line")
        process.kill()
    (saved,) = tmp_path.glob("**/jobs/*")
    assert json.loads(saved.read_text())["version"] == 1
    (later := saved.with_name("later.json")).write_text('{"version": 2, "name": "b", "instruction": "c"}')
    with started(*arguments) as process:
        address = process.stdout.readline().strip()
        with socket_of(address) as socket:
            state = json.loads(socket.recv(SECONDS))["state"]
        assert state["jobs"] == [job | {"version": 1, "points": {}}] and not state["running"]
        assert "later release" in state["unreadable_jobs"][0] and later.exists()
        assert (
            ask(address, f"/pictures/{picture}")[0] == 200 and ask(address, "/", query=urlsplit(first).query)[0] == 403
        )
        assert [run["status"] for run in json.loads(ask(address, "/history")[1])["runs"]] == [None]
    assert process.wait(SECONDS) == 0
