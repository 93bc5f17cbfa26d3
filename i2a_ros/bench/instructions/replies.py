"""A Chat Completions server on loopback, to measure the LLM's path with replies that were written beforehand."""

from __future__ import annotations

import base64
import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from typing import Any, Literal

from i2a_ros.core.errors import BadInput
from i2a_ros.core.settings import Settings
from i2a_ros.core.yaml_files import Section, load
from i2a_ros.planning.llm.prompt import Prompt, prompt_for, sample_brief

_Answer = Callable[[Prompt], str]


class Replies(Section):
    version: Literal[1] = 1
    prompt_sha256: str  # the `fingerprint` of the prompt that the writer saw
    replies: dict[str, str]  # by instruction

    def to(self, prompt: Prompt) -> str:
        asked = (text for text in self.replies if prompt.text.endswith(f"\nInstruction: {text.strip()}"))
        return self.replies.get(next(asked, ""), "No reply is stored for this instruction.")


def fingerprint(settings: Settings) -> str:
    """Changes with the prompt's rules, API, examples or wording, and not with the scene."""
    planning = settings.planning.model_copy(update={"vision": True, "prompt_tokens": 10**6})
    return hashlib.sha256(prompt_for(sample_brief(), planning).text.encode()).hexdigest()


def replaying(path: Path, settings: Settings) -> AbstractContextManager[Settings]:
    stored = load(Replies, path)
    if stored.prompt_sha256 != fingerprint(settings):
        raise BadInput(f"{path} answers another prompt than today's. Have the replies written again, from --prompts.")
    return _serving(stored.to, settings)


def keeping_prompts(folder: Path, settings: Settings) -> AbstractContextManager[Settings]:
    """Writes each prompt that arrives to a numbered file, and answers none."""
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise BadInput(f"--prompts needs a new folder, and cannot make {folder}: {error.strerror}.") from error
    (folder / "prompt_sha256").write_text(fingerprint(settings) + "\n")

    def keep(prompt: Prompt) -> str:
        number = len(list(folder.glob("*.txt"))) + 1
        (folder / f"{number:03}.txt").write_text(prompt.text + "\n", encoding="utf-8")
        for index, url in enumerate(prompt.images):
            (folder / f"{number:03}-{index}.jpg").write_bytes(base64.b64decode(url.partition(",")[2]))
        return ""

    return _serving(keep, settings)


@contextmanager
def _serving(answer: _Answer, settings: Settings) -> Iterator[Settings]:
    """The settings, changed to ask this server once for each instruction."""
    if os.environ.get("OPENAI_BASE_URL"):
        raise BadInput("OPENAI_BASE_URL would take precedence over the loopback server. Unset it for this run.")
    with HTTPServer(("127.0.0.1", 0), _handler(answer)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        changes = {"planner": "llm", "base_url": url, "repairs": 0, "cache": False}
        try:
            yield settings.model_copy(update={"planning": settings.planning.model_copy(update=changes)})
        finally:
            server.shutdown()


def _handler(answer: _Answer) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            content = request["messages"][0]["content"]
            parts: list[dict[str, Any]] = [{"text": content}] if isinstance(content, str) else content
            *pictures, words = parts
            prompt = Prompt(words["text"], tuple(part["image_url"]["url"] for part in pictures))
            message = {"role": "assistant", "content": answer(prompt)}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

        def log_message(self, format: str, *args: Any) -> None:
            pass

    return Handler
