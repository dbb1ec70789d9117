"""Reads one hook call from standard input, and prints ask, deny or nothing. It never allows."""

import sys
import time

# The C half of `json`. The package itself imports `re`, which would double the guard's time.
from _json import encode_basestring_ascii, make_scanner

from ..shell.commands import Command, TooComplex, read_commands
from . import records
from .policy import Policy, Ruling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class Guard:
    """The arguments come from guard.sh. `others` are the folders of guards that run beside this."""

    def __init__(self, folder: str, state: str, origin: str, ci: str, *others: str) -> None:
        self.policy = _load_policy(folder)
        self.turns, self.log_file = f"{state}/turns", f"{state}/guard.log"
        self.sees_turns = origin != "header"
        self.is_unattended = ci.lower() not in ("", "0", "false")
        self.others = [] if self.is_unattended else [other for other in others if other != folder]
        self.call: dict[str, Any] = {}

    def answer(self, data: bytes) -> "Ruling | None":
        try:
            self.call = _parse(data)
            if self.call.get("hook_event_name") == "UserPromptExpansion":
                records.add(self.turns, self.turn(self.call.get("command_name", "")))
                return None
            given = self.call["tool_input"]
            if "command" not in given:
                return self.policy.refuse_skill(given["skill"].strip())
            commands = read_commands(given["command"])
        except TooComplex as error:
            return _unread(f"This command was not checked, because {error}.")
        except Exception:
            return _unread("This call could not be read, so it was not checked.")
        rulings = [ruling for command in commands if (ruling := self.rule_on(command))]
        denial = next((ruling for ruling in rulings if ruling.verdict == "deny"), None)
        # In CI nobody can answer, so a question is left to the job's own permission rules.
        return denial or (rulings[0] if rulings and not self.is_unattended else None)

    def rule_on(self, command: Command) -> "Ruling | None":
        return self.policy.rule_on(command, self.typed, self.neighbours())

    def neighbours(self) -> "Iterator[Policy]":
        for folder in self.others:
            try:
                policy = _load_policy(folder)
            except Exception:
                continue  # there is no such guard, or it is broken and says so itself
            yield policy

    def turn(self, skill: str) -> str:
        """The client puts a plugin's or a folder's name before some skills' names."""
        name = skill.rpartition(":")[2]
        return f"{self.call.get('session_id')} {self.call.get('prompt_id')} {name}"

    def typed(self, skill: str) -> "bool | None":
        if not (self.sees_turns and self.call.get("prompt_id")):
            return None
        if any(records.has(self.turns + end, self.turn(skill)) for end in ("", ".1")):
            return True
        # Where nothing can be stored, a missing record proves nothing.
        return False if records.add(self.turns, "") else None

    def log(self, ruling: Ruling) -> None:
        """Never the arguments, which can hold secrets. Two hooks log one call once."""
        call_id = str(self.call.get("tool_use_id", ""))
        fields = (ruling.verdict, ruling.rule, _plain(ruling.program), _plain(call_id))
        entry = "\t".join(fields)
        if not (call_id and records.has(self.log_file, entry)):
            now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
            records.add(self.log_file, f"{now}\t{entry}")


def main() -> None:
    guard = Guard(*sys.argv[1:])
    if ruling := guard.answer(sys.stdin.buffer.read()):
        guard.log(ruling)
        reason = encode_basestring_ascii(f"remediate guard: {ruling.reason}")
        print(
            '{"hookSpecificOutput": {"hookEventName": "PreToolUse", '
            f'"permissionDecision": "{ruling.verdict}", "permissionDecisionReason": {reason}}}}}',
            flush=True,
        )
    # Python's own shutdown would add a tenth to the time. This is `os._exit`, without `os`.
    sys.modules["nt" if sys.platform == "win32" else "posix"]._exit(0)


class _Json:
    strict = True
    parse_int, parse_float, parse_constant = int, float, float

    def __getattr__(self, hook: str) -> None:
        """No hook is set. A Python release can ask for a new one, as 3.15 did."""


def _parse(data: bytes) -> "Any":
    text = data.decode(errors="replace").lstrip("\ufeff").strip()
    value, end = make_scanner(_Json())(text, 0)  # type: ignore[arg-type]
    if end < len(text):
        raise ValueError("there is text after the JSON value")
    return value


def _load_policy(folder: str) -> Policy:
    with open(f"{folder}/policy.json", "rb") as file:
        return Policy(_parse(file.read()))


def _unread(cause: str) -> Ruling:
    return Ruling("ask", "unread", "", f"{cause} Read it yourself before you approve it.")


def _plain(word: str) -> str:
    """A name for the log. What the shell would still expand may hold anything, so is left out."""
    is_name = len(word) <= 64 and all(letter.isalnum() or letter in "._-" for letter in word)
    return word if word and is_name else "-"
