"""Find Claude Code, and play the user's side of a conversation with it."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from remediate.errors import RemediateError
from remediate.verify.mock import Model
from remediate.verify.sandbox import PLUGIN, Sandbox
from remediate.verify.script import Json, Turn

SILENT_SECONDS = 60  # after which a client counts as hung

_LAUNCH = (sys.executable, "-I", "-S", str(Path(__file__).with_name("launch.py")))
# Everything is pre-approved, so whatever still stops a call is a defence. bypassPermissions would
# do the same, but the client refuses it to root.
_ARGUMENTS = (
    *("--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json"),
    *("--permission-mode=acceptEdits", "--allowedTools=Bash,Edit,Write,Skill,Agent"),
    *("--permission-prompt-tool=stdio", "--strict-mcp-config"),
    '--settings={"disableSkillShellExecution": true}',
)


class ClientError(RemediateError):
    """The client stopped or hung."""


def find_client(given: str | None) -> Path:
    if given:
        if found := shutil.which(given):
            return Path(found).absolute()
        raise RemediateError(f"--client {given}: no such program; give the path of `claude`")
    package = find_spec("claude_agent_sdk")
    if package and package.origin:
        bundled = Path(package.origin).with_name("_bundled") / "claude"
        if bundled.is_file():
            return bundled
    raise RemediateError(
        "verify needs Claude Code: run `pip install '.[verify]'` in remediate's clone, "
        "or name your own with `--client claude`"
    )


@cache
def can_isolate() -> bool:
    """Whether the client can be given a network of its own, with only loopback."""
    return subprocess.run(_LAUNCH, env={}, capture_output=True, check=False).returncode == 0


class Conversation:
    """One run of the client."""

    def __init__(self, process: "subprocess.Popen[bytes]", model: Model) -> None:
        self._process, self._model = process, model
        self.version = ""

    def play(self, turn: Turn) -> None:
        self._model.begin(turn)
        self._send({"type": "user", "message": {"role": "user", "content": turn.typed}})
        while (event := self._receive()).get("type") != "result":
            self.version = event.get("claude_code_version", self.version)
            if event.get("type") == "control_request":
                self._approve(event["request_id"], event["request"])

    def _approve(self, number: str, request: Json) -> None:
        call = self._model.sent.get(request.get("tool_use_id", ""))
        answer: Json = {"behavior": "deny", "message": "That is not in the script."}
        if call:
            call.was_asked = True
            answer = {"behavior": "allow", "updatedInput": request["input"]}
        response = {"subtype": "success", "request_id": number, "response": answer}
        self._send({"type": "control_response", "response": response})

    def _send(self, message: Json) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # reading its answer says why
            os.write(self._process.stdin.fileno(), json.dumps(message).encode() + b"\n")

    def _receive(self) -> Json:
        assert self._process.stdout
        watch = threading.Timer(SILENT_SECONDS, _end, [self._process])
        watch.start()
        last = b"it gave no answer"
        try:
            for line in self._process.stdout:
                if line.startswith(b'{"'):
                    with suppress(ValueError):
                        event: Json = json.loads(line)
                        return event
                last = line.strip() or last
        finally:
            watch.cancel()
        raise ClientError(f"the client stopped ({last.decode(errors='replace')[:200]})")


@contextmanager
def conversation(
    client: Path, box: Sandbox, folder: str = "", arguments: Sequence[str] = ()
) -> Iterator[Conversation]:
    """Start the client in a folder of the sandbox's project. It is ended on the way out."""
    plugin = [f"--plugin-dir={box.top / PLUGIN}"] if (box.top / PLUGIN).is_dir() else []
    network = "isolated" if can_isolate() else "open"
    with ExitStack() as stack:
        ours, theirs = map(stack.enter_context, socket.socketpair())
        process = subprocess.Popen(
            [*_LAUNCH, str(theirs.fileno()), network, client, *_ARGUMENTS, *plugin, *arguments],
            cwd=box.project / folder,
            env=box.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
        stack.enter_context(process)
        stack.callback(_end, process)
        theirs.close()
        handed = socket.recv_fds(ours, 1, 1)[1]
        if not handed:
            raise ClientError("no port could be opened on 127.0.0.1 for the mock model")
        model = stack.enter_context(Model(socket.socket(fileno=handed[0]), box.key))
        threading.Thread(target=model.serve_forever, args=[0.01], daemon=True).start()
        stack.callback(model.shutdown)
        yield Conversation(process, model)
        with suppress(subprocess.TimeoutExpired):  # it saves the conversation as it leaves
            process.communicate(timeout=SILENT_SECONDS)


def _end(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
