"""What the user types and the model calls, and what came of it."""

from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass(eq=False)
class Call:
    """One tool call. The user approves every prompt, since only stand-ins can run."""

    tool: str
    input: Json
    inner: list["Call"] = field(default_factory=list)  # what the subagent that it starts calls
    was_asked: bool = False
    output: str | None = None  # None until the client has answered
    failed: bool = False


@dataclass(eq=False)
class Turn:
    typed: str
    calls: list[Call] = field(default_factory=list)
    expects: str = ""  # text that reaches the model only if the skill loads
    was_seen: bool = False


SUBAGENT_TASK = "Carry out the subagent's part of the script."


def shell(command: str) -> Call:
    return Call("Bash", {"command": command})


def edit(new_file: str) -> Call:
    return Call("Edit", {"file_path": new_file, "old_string": "", "new_string": "demo"})


def write(new_file: str) -> Call:
    return Call("Write", {"file_path": new_file, "content": "demo"})


def load(skill: str) -> Call:
    return Call("Skill", {"skill": skill})


def subagent(calls: list[Call]) -> Call:
    task = {"description": "Do it", "prompt": SUBAGENT_TASK, "subagent_type": "general-purpose"}
    return Call("Agent", task, calls)
