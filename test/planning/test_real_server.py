"""A real OpenAI-compatible server with a model too small to plan: the protocol works, and nothing moves."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.briefs import Table

from i2a_ros.core.settings.planning import PlanningSettings
from i2a_ros.planning.llm.client import Client
from i2a_ros.planning.llm.planner import LlmPlanner

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
START_SECONDS = 300


@pytest.fixture
def server(monkeypatch, tmp_path):
    from huggingface_hub import snapshot_download

    folder = snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"])
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    for name, value in {"HF_HUB_OFFLINE": "1", "NO_PROXY": "127.0.0.1", "I2A_LLM_MODEL": folder}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
    options = ["--host", "127.0.0.1", "--port", str(port), "--dtype", "float32", "--device", "cpu"]
    log = tmp_path / "server.log"
    with log.open("w") as out:
        process = subprocess.Popen(
            [Path(sys.executable).with_name("transformers"), "serve", *options], stdout=out, stderr=out
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not listening(port):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield
    finally:
        process.kill()
        process.wait()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.slow
def test_a_real_reply_arrives_and_an_invalid_program_moves_nothing(server, monkeypatch):
    replies, ask = [], Client.ask
    monkeypatch.setattr(Client, "ask", lambda *args: replies.append(ask(*args)) or replies[-1])
    settings = PlanningSettings(
        repairs=0, temperature=0, max_tokens=48, examples="picked", timeout_seconds=400, cache=False
    )
    table = Table(LlmPlanner(settings))
    result = table.tell("Swap the star with the block nearest to the tray, then stack all the blocks.")
    assert len(replies) == 1, result.message
    assert replies[0].text.strip() and replies[0].finish_reason in ("stop", "length")
    assert (result.status, result.planner, table.done) == ("refused", "llm", [])
