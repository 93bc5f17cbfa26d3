"""The LLM planner, through the real client and runtime, against a scripted loopback server."""

import logging
import socket

import pytest
from support.briefs import Table, brief
from support.llm_server import HANG, TRICKLE, completion, llm_server

from i2a_ros import Obj, skill
from i2a_ros.core.errors import BadInput
from i2a_ros.core.resources import cache_folder
from i2a_ros.core.runs import Request
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.planning import PlanningSettings
from i2a_ros.findings import check_llm
from i2a_ros.planning.choose import choose_planner
from i2a_ros.planning.llm.client import Client
from i2a_ros.planning.llm.planner import LlmPlanner
from i2a_ros.skills.api import load_skills

GOOD = 'pick_place(find("star"), find("bowl"))'
DRAFT = 'pick_place(find("heart"), find("tray"))'
KEY = "sk-test-0123456789abcdef"


@pytest.fixture
def server(monkeypatch, tmp_path):
    with llm_server() as state:
        monkeypatch.setenv("OPENAI_BASE_URL", state.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        yield state


def tell(server, *script, text="Put the star in the bowl", request=None, **settings):
    server.script[:] = script
    table = Table(LlmPlanner(PlanningSettings(**settings)))
    result = table.tell(text, **(request or {}))
    return result, [(skill.source.id, skill.onto) for skill in table.done]


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        f"```python\n{GOOD}\n```",
        f"```py\n{GOOD}\n```",
        f"```\n{GOOD}\n```",
        f"```Python \r\n{GOOD}\r\n```",
        f"Sure! Here it is:\n\n  ```python\n  {GOOD}\n  ```\nThe result:\n```text\nDone\n```",
        f"<think>Maybe\n```python\n{DRAFT}\n```\nNo.</think>\n```python\n{GOOD}\n```",
        f"Maybe\n```python\n{DRAFT}\n```\nNo.\n</think>\n{GOOD}",
    ],
)
def test_any_wrapping_gives_the_same_program(server, text):
    result, moves = tell(server, completion(text))
    assert (result.status, result.planner, result.program, moves) == ("succeeded", "llm", GOOD, [(4, 6)])


UNUSABLE = {
    "cut off": completion(f"```python\n{DRAFT}\n```", "length"),
    "no choices": (200, {"choices": []}),
    "null choices": (200, {"choices": None}),
    "null content": completion(None),
    "reasoning alone": completion("", reasoning_content=f"```python\n{DRAFT}\n```"),
    "open reasoning": completion(f"<think>\n```python\n{DRAFT}\n```"),
    "prose": completion("I would put the star in the bowl."),
    "one word": completion("Done"),
    "open fence": completion(f"```python\n{DRAFT}"),
    "two programs": completion(f"```python\n{DRAFT}\n```\nOr:\n```python\n{GOOD}\n```"),
    "type error": completion(f"```python\n{DRAFT}\npick_place(3)\n```"),
    "failed rehearsal": completion(f'```python\n{DRAFT}\nfind("ring")\n```'),
}


@pytest.mark.parametrize("answer", UNUSABLE.values(), ids=UNUSABLE)
def test_an_unusable_reply_is_asked_for_again_and_never_runs(server, answer):
    result, moves = tell(server, answer)
    assert (result.status, moves, len(server.requests)) == ("refused", [], 3)
    result, moves = tell(server, answer, completion(GOOD))
    assert (result.status, moves) == ("succeeded", [(4, 6)])
    assert "was rejected" in server.requests[-1]["messages"][-1]["content"]


def test_a_refusal_is_passed_on(server):
    result, moves = tell(server, completion(None, refusal="I cannot help with that."))
    assert (result.status, moves, len(server.requests)) == ("refused", [], 1)
    assert "I cannot help with that." in result.message


def test_only_model_and_messages_are_sent_and_a_local_server_needs_no_key(server, monkeypatch):
    monkeypatch.setenv("I2A_LLM_MODEL", "qwen")
    assert tell(server, completion(GOOD), model="other")[0].status == "succeeded"
    assert (set(server.requests[0]), server.requests[0]["model"]) == ({"model", "messages"}, "qwen")
    tell(server, completion(GOOD), temperature=0, max_tokens=500, cache=False)
    assert (server.requests[1]["temperature"], server.requests[1]["max_tokens"]) == (0, 500)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((401, {"error": {"message": "no"}}), "OPENAI_API_KEY"),
        ((404, {"error": {"message": "no such model"}}), "I2A_LLM_MODEL"),
        ((429, {"error": {"message": "slow down"}}), "rate limit"),
        ((500, "out of memory"), "out of memory"),
        ((200, "<html>Welcome</html>"), "/v1"),
        ((200, {"error": {"message": "overloaded"}}), "overloaded"),
    ],
)
def test_a_failing_server_is_named_and_asked_once(server, answer, said):
    result, moves = tell(server, answer)
    assert (result.status, moves, len(server.requests)) == ("refused", [], 1)
    assert said in result.message


@pytest.mark.parametrize("answer", [HANG, TRICKLE])
def test_a_slow_server_times_out(server, answer):
    result, moves = tell(server, answer, timeout_seconds=0.5)
    assert (result.status, moves) == ("refused", [])
    assert "did not answer in 0.5 s" in result.message


def test_a_dead_server_is_named_without_its_password(server, monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}/v1"
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://me:hunter2@{address}")
        result, _ = tell(server)
    assert f"http://{address} cannot be reached" in result.message


@pytest.mark.parametrize(
    "answer",
    [
        (401, {"error": {"message": f"Wrong key {KEY}"}}),
        (500, f"Bearer {KEY}"),
        completion(f"Your key is {KEY}"),
        completion(f"{GOOD}  # {KEY}"),
        completion(None, refusal=KEY),
    ],
)
def test_an_echoed_key_is_kept_nowhere(server, answer, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    with caplog.at_level(logging.DEBUG):
        result, _ = tell(server, answer, request={"record": tmp_path / "record"})
    assert server.keys[0] == f"Bearer {KEY}"
    files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert files
    assert not any(KEY.encode() in data for data in files)
    assert KEY not in f"{result} {caplog.text} {server.requests}"


def test_a_program_that_worked_is_reused_for_the_same_instruction_model_and_prompt(server):
    def asks(**options):
        before = len(server.requests)
        assert tell(server, completion(GOOD), **options)[1] == [(4, 6)]
        return len(server.requests) - before

    assert [asks(), asks()] == [1, 0]
    assert [asks(text="Star to bowl"), asks(model="other"), asks(examples="picked")] == [1, 1, 1]
    assert [asks(request={"use_cache": False}), asks(cache=False)] == [1, 1]
    for entry in ('{"format": 2, "program": "x"}', '{"form', '{"format": 1, "program": "find(\\"ring\\")"}'):
        for path in (cache_folder() / "programs").iterdir():
            path.write_text(entry)
        assert [asks(), asks()] == [1, 0]


def test_a_dry_run_is_not_cached(server):
    for _ in range(2):
        tell(server, completion(GOOD), request={"dry_run": True})
    assert len(server.requests) == 2


def test_auto_takes_the_llm_only_when_one_is_set_up(monkeypatch):
    def chosen(choice=None, **settings):
        return choose_planner(PlanningSettings(**settings), Request("", planner=choice)).name

    monkeypatch.setenv("OPENAI_API_KEY", "")
    assert [chosen(), chosen("llm"), chosen(planner="LLM"), chosen(base_url="http://127.0.0.1/v1")] == [
        "grammar",
        *["llm"] * 3,
    ]
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert [chosen(), chosen("grammar"), chosen(planner="grammar")] == ["llm", "grammar", "grammar"]


def test_with_nothing_set_up_no_server_is_asked(monkeypatch):
    monkeypatch.setattr(Client, "_fetch", lambda *_: pytest.fail("a request was about to be sent"))
    with pytest.raises(BadInput, match="No LLM is set up"):
        LlmPlanner(PlanningSettings()).write(brief("Put the star in the bowl"))


def test_the_text_parts_of_a_list_are_the_reply(server):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": f"```python\n{DRAFT}\n```"}]}
    assert tell(server, completion([thought, {"type": "text", "text": GOOD}]))[1] == [(4, 6)]


def test_a_model_without_a_system_role_works(server):
    def gemma(request):
        system = any(message["role"] == "system" for message in request["messages"])
        return (400, {"error": "System role not supported"}) if system else completion(GOOD)

    assert tell(server, gemma)[1] == [(4, 6)]


def test_a_query_in_the_address_stays_a_query(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}?api-version=2024-10-21")
    assert tell(server, completion(GOOD))[1] == [(4, 6)]
    assert server.paths == ["/v1/chat/completions?api-version=2024-10-21"]


def test_a_limit_is_sent_under_the_name_that_the_server_wants(server):
    def newer(request):
        said = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        return (400, {"error": {"message": said}}) if "max_tokens" in request else completion(GOOD)

    assert tell(server, newer, max_tokens=300)[1] == [(4, 6)]
    assert server.requests[-1]["max_completion_tokens"] == 300


def test_a_reply_that_is_all_reasoning_is_named(server):
    result, moves = tell(server, completion(None, reasoning_content=GOOD))
    assert (result.status, moves) == ("refused", []) and "reasoning_content" in result.message


def test_no_picture_is_sent_unless_the_settings_say_so(server):
    tell(server, completion(GOOD), text="Put {star} in the bowl")
    assert "base64" not in str(server.requests) and "numbered" not in str(server.requests)


def test_a_model_that_sees_picks_by_number_and_is_never_cached(server):
    for _ in range(2):
        picked = completion('pick_place(numbered(4), find("bowl"))')
        assert tell(server, picked, text="Put what is like {star} in the bowl", vision=True)[1] == [(4, 6)]
    *pictures, words = server.requests[1]["messages"][0]["content"]
    assert [part["image_url"]["url"][:15] for part in pictures] == ["data:image/jpeg"] * 2
    assert "yellow star (number 4)" in words["text"]


def test_the_model_hears_the_last_turns_and_they_are_part_of_the_caches_key(server):
    def conversation(first):
        table = Table(LlmPlanner(PlanningSettings()))
        server.script[:] = [completion(f'pick_place(find("{first} block"), find("tray"))')]
        table.tell(f"Put the {first} block in the tray")
        server.script[:] = [completion(f'pick_place(find("{first} block"), find("bowl"))')]
        table.tell("No, in the bowl")
        return [skill.source.id for skill in table.done]

    assert (conversation("red"), conversation("blue"), conversation("red")) == ([1, 1], [2, 2], [1, 1])
    assert len(server.requests) == 4
    assert "User: Put the red block in the tray" in server.requests[1]["messages"][0]["content"]


def test_the_doctor_asks_as_a_run_does(server):
    settings = {"vision": True, "max_tokens": 50, "temperature": 0}
    tell(server, completion(GOOD), **settings)
    check_llm(Settings(planning=settings))
    run, doctor = server.requests
    assert run | {"messages": 0} == doctor | {"messages": 0}
    assert [part["type"] for part in doctor["messages"][0]["content"]] == ["image_url", "image_url", "text"]
    assert "def pick_place(" in doctor["messages"][0]["content"][-1]["text"]


def test_the_prompt_has_the_users_own_skills(server):
    @skill
    def shelve(robot, thing: Obj) -> None:
        """Put a thing away."""
        robot.pick_place(thing, robot.find("bowl"))

    server.script[:] = [completion('shelve(find("star"))')]
    table = Table(LlmPlanner(PlanningSettings())).having(load_skills(functions=[shelve]))
    assert table.tell("Away with the star").status == "succeeded"
    assert shelve.declaration.stub in server.requests[0]["messages"][0]["content"]
