"""One skill or command file."""

import posixpath
import re
from functools import cached_property
from typing import NamedTuple

from remediate.errors import UnreadableError
from remediate.model import Evidence, Root
from remediate.skills.header import Header
from remediate.skills.outline import HAND_OVER, Outline

EXECUTE = "-execute"
_EVIDENCE_CHARS = 160


class Place(NamedTuple):
    """Where a skill's real file is, and what the client calls it."""

    path: str
    name: str
    root: Root
    is_command: bool
    link: str = ""  # a link to this one skill, through which the client finds it

    def answers_to(self, name: str) -> bool:
        """Whether a name that the user typed means this skill."""
        return name in (self.name, f"{self.root.plugin}:{self.name}", self.path)

    @property
    def execute_half(self) -> "Place":
        folder, file = posixpath.split(self.path)
        path = f"{folder}{EXECUTE}/SKILL.md"
        if self.is_command:
            path = posixpath.join(folder, f"{file[:-3]}{EXECUTE}.md")
        return Place(path, self.name + EXECUTE, self.root, self.is_command)


class Document:
    """A Markdown file, parsed no further than is asked for."""

    def __init__(self, path: str, text: str) -> None:
        if "\0" in text:
            raise UnreadableError(path, "is not UTF-8 text; save it as UTF-8 and run again")
        if "\r" in text.rstrip() and "\n" not in text.rstrip():
            raise UnreadableError(path, "has CR line ends; save it with LF or CRLF and run again")
        self.path, self.text = path, text
        self.folder = posixpath.dirname(path)

    @cached_property
    def header(self) -> Header:
        return Header(self.path, self.text)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.path, self.text, self.header.body_start)

    @cached_property
    def is_dry_run(self) -> bool:
        """Whether a split has moved what it was written to do into another skill."""
        return HAND_OVER in self.text

    def evidence(self, line: int) -> Evidence:
        return quote(self.path, line, self.outline.lines[line - 1])

    def key_evidence(self, key: str) -> Evidence:
        value = self.header.get(key) or ", ".join(self.header.tools(key))
        return quote(self.path, self.header.line_of(key), f"{key}: {value}")


class Skill(Document):
    def __init__(self, place: Place, text: str) -> None:
        super().__init__(place.path, text)
        self.place = place
        self.name, self.root, self.is_command = place.name, place.root, place.is_command

    @property
    def command_name(self) -> str:
        return f"{self.root.plugin}:{self.name}" if self.root.plugin else self.name

    @property
    def is_user_only(self) -> bool:
        return self.header.is_set("disable-model-invocation")

    @property
    def is_forked(self) -> bool:
        return self.header.get("context") == "fork"

    @property
    def is_locked(self) -> bool:
        return {"Edit", "Write"} <= set(self.header.tools("disallowed-tools"))

    @property
    def is_execute_half(self) -> bool:
        return self.name.endswith(EXECUTE) and self.is_user_only

    @cached_property
    def summary(self) -> Evidence:
        """What the skill says that it is for, uncut: its description or its opening words."""
        header = self.header
        if description := header.get("description"):
            return Evidence(self.path, header.line_of("description"), description)
        if found := re.search(r"(?m)^description:(.*(?:\n[ \t].*)*)", header.source):
            return Evidence(self.path, header.line_of("description"), found[1].strip(" >|\r\n\"'"))
        blocks = self.outline.blocks[:4]
        introduction = (b for b in blocks if b.kind == "paragraph" and b.section.level <= 1)
        opening = next(introduction, blocks[0] if blocks else None)
        return Evidence(self.path, opening.line if opening else 1, opening.text if opening else "")


def quote(path: str, line: int, text: str) -> Evidence:
    """Evidence that fits on one line."""
    text = " ".join(text[: _EVIDENCE_CHARS * 4].lstrip("\ufeff").split())
    if len(text) > _EVIDENCE_CHARS:
        text = text[:_EVIDENCE_CHARS] + "…"
    return Evidence(path, line, text)
