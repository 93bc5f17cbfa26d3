"""What every request and socket must pass before the console hears of it."""

from __future__ import annotations

import hmac
import ipaddress
import re

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from i2a_ros.core.limits import MAX_PIXELS, MAX_TEXT_FILE_BYTES

UPLOADS = "/pictures"
_MOST_UPLOADED = 4 * MAX_PIXELS  # bytes: the largest picture, without compression
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # the address holds the key
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """The key is in each address, and in no cookie: a browser would send that to every other port of this host."""

    def __init__(self, app: ASGIApp, key: str, host: str) -> None:
        self._app, self._key, self._host = app, key, host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        if not (refusal := self._refusal(HTTPConnection(scope))):
            await self._app(scope, receive, send_guarded)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse(refusal[1], refusal[0])(scope, receive, send_guarded)

    def _refusal(self, request: HTTPConnection) -> tuple[int, str] | None:
        headers = request.headers
        host = headers.get("host", "")
        if not is_own_name(host, self._host):
            return 403, "The console does not answer to that host name."
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return 403, "The console takes no requests from other pages."
        if not hmac.compare_digest(request.query_params.get("key", "").encode(), self._key.encode()):
            return 403, "The key is missing or wrong. Open the address that `i2a console` printed."
        if "transfer-encoding" in headers:
            return 411, "A request must say how long it is."
        most = _MOST_UPLOADED if request.scope["path"] == UPLOADS else MAX_TEXT_FILE_BYTES
        if int(headers.get("content-length", 0)) > most:
            return 413, f"That is more than the limit of {most:,} bytes."
        return None


def is_own_name(header: str, listening: str) -> bool:
    """Another site can point a name of its own at this machine, but cannot pose as a bare address."""
    name = re.sub(r":\d+$", "", header).strip("[]").lower()
    if name in ("localhost", "127.0.0.1", "::1", listening.lower()):
        return True
    try:
        return ipaddress.ip_address(listening).is_unspecified and bool(ipaddress.ip_address(name))
    except ValueError:
        return False
