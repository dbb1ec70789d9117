"""Servers on loopback that record each request, and fail when told to."""

import http.client
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import monotonic
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Request(NamedTuple):
    method: str
    target: str
    headers: dict
    body: bytes
    time: float

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))


def reply(status, value="", **headers):
    named = {name.replace("_", "-"): str(text) for name, text in headers.items()}
    return status, named, json.dumps(value).encode()


class Server:
    """A fault takes the request and the real handler. A reply of None drops the connection."""

    def __init__(self):
        self.requests, self._faults = [], []
        self._lock = threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self._http.handle_error = lambda *_: None  # a client that a test has killed
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def fail_once(self, method, ending, fault):
        self._faults.append((method, ending, fault))

    @property
    def faults_left(self):
        return len(self._faults)

    def sent(self, method, ending=""):
        return [r for r in self.requests if r.method == method and r.path.endswith(ending)]

    def handle(self, request):
        return reply(404)

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            due = [
                f for f in self._faults if f[0] == request.method and request.path.endswith(f[1])
            ]
            if due:
                self._faults.remove(due[0])
        return due[0][2](request, self.handle) if due else self.handle(request)


class Proxy(Server):
    def __init__(self, port):
        super().__init__()
        self._port = port

    def handle(self, request):
        connection = http.client.HTTPConnection("127.0.0.1", self._port)
        connection.request(request.method, request.target, request.body, request.headers)
        with connection.getresponse() as response:
            return response.status, dict(response.getheaders()), response.read()


def refuse(status, value="", **headers):
    return lambda request, handle: reply(status, value, **headers)


def drop(request, handle):
    return None


def lose_answer(request, handle):
    handle(request)


def fail_after(request, handle):
    handle(request)
    return reply(500)


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        if answer := self.server.owner.answer(
            Request(self.command, self.path, headers, body, monotonic())
        ):
            status, fields, content = answer
            self.send_response(status)
            for name, value in fields.items():
                if name.lower() not in ("content-length", "transfer-encoding", "date"):
                    self.send_header(name, value)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_PUT = serve

    def log_message(self, *args):
        pass
