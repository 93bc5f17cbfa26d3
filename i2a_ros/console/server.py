"""The console, listening."""

from __future__ import annotations

import os
import re
import secrets
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from threading import Thread

import uvicorn

from i2a_ros import BadInput, simulate
from i2a_ros.console.desk import Desk, Scenes
from i2a_ros.console.guard import Guard
from i2a_ros.console.routes import application
from i2a_ros.console.watcher import Watcher
from i2a_ros.core.resources import share
from i2a_ros.core.settings import Settings

_KEY = "I2A_CONSOLE_KEY"
_CLOSING_SECONDS = 2
_LONGEST_WORD = 100  # bytes that a page sends over its socket


def scenes(first: Path | None, settings: Settings) -> Scenes:
    """The given scene or the demo's, and then the others that are shipped."""
    runtime = settings.runtime
    if "animation" not in runtime.model_fields_set:  # the operator has seen the arm, and would wait for the drawing
        settings = settings.model_copy(update={"runtime": runtime.model_copy(update={"animation": False})})
    shipped = share() / "config" / "scenes"
    paths: dict[str, Path] = {}
    for path in (first or shipped / "demo.yaml", *sorted(shipped.glob("*.yaml"))):
        paths.setdefault(path.stem, path)
    return {name: partial(simulate, path, settings, real_time=True) for name, path in paths.items()}


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise BadInput(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from error


def new_key() -> str:
    key = os.environ.get(_KEY) or secrets.token_urlsafe(18)
    if not re.fullmatch(r"[\w-]{16,}", key, re.ASCII):
        raise BadInput(f"{_KEY} needs at least 16 letters, digits, hyphens or underscores, and nothing else.")
    return key


@contextmanager
def serving(desk: Desk, listener: socket.socket, host: str, key: str) -> Iterator[str]:
    """Gives the page's address."""
    with closing(Watcher(desk)) as watcher:
        config = uvicorn.Config(
            Guard(application(desk, watcher, key), key, host),
            lifespan="off",
            log_config=None,
            access_log=False,  # it would hold the key
            proxy_headers=False,
            ws_max_size=_LONGEST_WORD,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=_CLOSING_SECONDS,
        )
        server = uvicorn.Server(config)
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        try:
            yield f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/?key={key}"
        finally:
            desk.finish()  # first, while Stop can still be pressed
            server.should_exit = True
            thread.join()
