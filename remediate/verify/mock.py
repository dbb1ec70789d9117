"""A model that ignores what it is told, and makes the calls of a script one at a time."""

import json
import secrets
import socket
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from remediate.verify.script import SUBAGENT_TASK, Call, Json, Turn


class Model(ThreadingHTTPServer):
    """Answers the Messages API on a socket that is already listening."""

    def __init__(self, listener: socket.socket, key: str) -> None:
        super().__init__(listener.getsockname(), _Request, bind_and_activate=False)
        self.socket.close()
        self.socket, self.key = listener, key
        self.sent: dict[str, Call] = {}
        self._lock = threading.Lock()
        self.begin(Turn(""))

    def begin(self, turn: Turn) -> None:
        self._turn = turn
        self._own, self._delegated = deque(turn.calls), deque[Call]()

    def reply(self, request: Json) -> Json:
        """The one content block of the answer."""
        if not request.get("tools"):  # a title or a summary
            return _DONE
        with self._lock:
            messages = request["messages"]
            self._note_results(messages)
            self._turn.was_seen = self._turn.was_seen or self._turn.expects in json.dumps(messages)
            waiting = self._delegated if SUBAGENT_TASK in json.dumps(messages[0]) else self._own
            if not waiting:
                return _DONE
            call, name = waiting.popleft(), f"toolu_{secrets.token_hex(12)}"
            self.sent[name] = call
            if call.inner:
                self._delegated = deque(call.inner)
            return {"type": "tool_use", "id": name, "name": call.tool, "input": call.input}

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client that is ended hangs up. Any call left without a result is not verified."""

    def _note_results(self, messages: list[Json]) -> None:
        lists = (m["content"] for m in messages if isinstance(m["content"], list))
        for block in (block for blocks in lists for block in blocks):
            call = self.sent.get(block.get("tool_use_id", ""))
            if call and call.output is None:
                call.output, call.failed = str(block.get("content")), bool(block.get("is_error"))


_DONE: Json = {"type": "text", "text": "Done."}


class _Request(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        is_ours = self.headers["X-Api-Key"] == self.server.key
        if not is_ours or self.path.split("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        block = self.server.reply(request)
        usage = {"input_tokens": 1, "output_tokens": 1}
        head = {"id": f"msg_{secrets.token_hex(12)}", "type": "message", "role": "assistant"}
        start = {**head, "model": request["model"], "content": [], "usage": usage}
        end = {"stop_reason": "end_turn" if block is _DONE else "tool_use"}
        if request.get("stream"):
            kind, body = "text/event-stream", _events(start, block, end)
        else:
            kind, body = "application/json", json.dumps({**start, **end, "content": [block]})
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Standard error is the user's."""


def _events(start: Json, block: Json, end: Json) -> str:
    if block is _DONE:
        blank = block | {"text": ""}
        piece = {"type": "text_delta", "text": block["text"]}
    else:
        blank = block | {"input": {}}
        piece = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    events: list[Json] = [
        {"type": "message_start", "message": start},
        {"type": "content_block_start", "index": 0, "content_block": blank},
        {"type": "content_block_delta", "index": 0, "delta": piece},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": end, "usage": start["usage"]},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
