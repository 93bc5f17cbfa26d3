"""A Chat Completions server on loopback that gives stored replies, to measure the LLM path without a model."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from typing import Any, Literal

from i2a_ros.core.errors import BadInput
from i2a_ros.core.settings import Settings
from i2a_ros.core.yaml_files import Section, load


class Replies(Section):
    version: Literal[1] = 1
    prompt_sha256: str = ""  # of the system message that the writer saw
    replies: dict[str, str]  # by instruction

    def to(self, question: str) -> str:
        asked = [text for text in self.replies if f"Instruction: {text.strip()}" in question]
        return self.replies[max(asked, key=len)] if asked else "No reply is stored for this instruction."


@contextmanager
def serving(path: Path, settings: Settings) -> Iterator[Settings]:
    """The settings, changed to ask the server once for each instruction."""
    if os.environ.get("OPENAI_BASE_URL"):
        raise BadInput("OPENAI_BASE_URL would take precedence over the stored replies. Unset it for this run.")
    with HTTPServer(("127.0.0.1", 0), _handler(load(Replies, path).to)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        changes = {"planner": "llm", "base_url": url, "repairs": 0, "cache": False}
        try:
            yield settings.model_copy(update={"planning": settings.planning.model_copy(update=changes)})
        finally:
            server.shutdown()


def _handler(reply_to: Callable[[str], str]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            message = {"role": "assistant", "content": reply_to(request["messages"][-1]["content"])}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

        def log_message(self, format: str, *args: Any) -> None:
            pass

    return Handler
