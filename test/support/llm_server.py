"""A loopback server that answers Chat Completions requests from a script."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

HANG, TRICKLE = "hang", "trickle"


def completion(content, finish_reason="stop", **more):
    return 200, {
        "choices": [{"message": {"role": "assistant", "content": content, **more}, "finish_reason": finish_reason}]
    }


@contextmanager
def llm_server():
    """Append (status, body), or a function of the request, to `.script`; the last is repeated."""
    state = SimpleNamespace(script=[], requests=[], keys=[], paths=[])
    closing = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            state.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            state.keys.append(self.headers["Authorization"])
            answer = state.script.pop(0) if len(state.script) > 1 else state.script[0]
            state.paths.append(self.path)
            answer = answer(state.requests[-1]) if callable(answer) else answer
            if answer == HANG:
                closing.wait()
                return
            status, body = (200, " " * 10_000) if answer == TRICKLE else answer
            data = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            with suppress(OSError):
                while answer == TRICKLE and not closing.wait(0.05):
                    self.wfile.write(b" ")
                self.wfile.write(data)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield state
        finally:
            closing.set()
            server.shutdown()
