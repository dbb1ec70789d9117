"""A skill's YAML header: read as the client reads it, and edited by splicing."""

import re
from collections.abc import Sequence
from typing import Any

from remediate.errors import RemediateError
from remediate.skills.client_yaml import as_client, check_limits

_OPENING = re.compile(r"\ufeff?---[ \t]*\r?\n")
_LATE_OPENING = re.compile(
    r"\ufeff?(?:`{3,}(?:skill|prompt|markdown|md))?"  # a whole file, pasted with its fence
    r"(?:\s|<!--[^\n]*-->|#[^\n]*\n)*+---[ \t]*\r?\n(?=[\w-]+:)"
)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*\r?$\n?", re.M)
_ENTRY = re.compile(
    r"""(?m)^["']?(\w[\w-]*)["']?[ \t]*:[^\n]*\n"""
    r"(?:(?:[ \t]*(?:#[^\n]*|\r)?\n)*(?:[ \t]+[^\s#]|-[ \t]|\])[^\n]*\n)*"
)
_TOOL = re.compile(r"(?:\([^)]*\)|[^\s,])+")
_COMMENT = re.compile(r"""(?:'[^']*'|"[^"]*"|[^\s'"]|\s+(?![\s#]))*+""")
_SPELLINGS = {"disallowed-tools": "disallowedTools"}


class HeaderEditError(RemediateError):
    """The client would not read the edited header as we intend."""


class Header:
    """`values` is what the client sees, every scalar a string; `problem` says what it loses."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self.values: dict[str, Any] = {}
        self.problem = ""
        self.is_valid_yaml = True
        self.newline = "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"
        self.start = self.end = self.body_start = int(text.startswith("\ufeff"))
        if opening := _OPENING.match(text) or _LATE_OPENING.match(text):
            self._read(opening)

    @property
    def exists(self) -> bool:
        return self.body_start > 1

    @property
    def editable(self) -> bool:
        return not self.problem

    @property
    def source(self) -> str:
        return self.text[self.start : self.end]

    def get(self, key: str) -> str:
        value = self.values.get(key)
        return value if isinstance(value, str) else ""

    def is_set(self, key: str, to: bool = True) -> bool:
        return self.get(key).lower() == str(to).lower()

    def tools(self, key: str) -> list[str]:
        value = self.values.get(self._spelling(key))
        parts = value if isinstance(value, list) else [value]
        return [tool for part in parts if isinstance(part, str) for tool in _TOOL.findall(part)]

    def line_of(self, key: str) -> int:
        span = self._span(self._spelling(key))
        return self.text.count("\n", 0, span[0]) + 1 if span else 1

    def block(self, key: str) -> list[str]:
        """The lines of a top-level key, as they are written."""
        span = self._span(key)
        return re.split(r"\r?\n", self.text[span[0] : span[1]])[:-1] if span else []

    def with_block(self, key: str, lines: Sequence[str]) -> str:
        """The file's text, with `lines` in place of `key`'s, or added at the header's end."""
        new = "".join(line + self.newline for line in lines)
        start, end = self._span(key) or (self.end, self.end)
        if not self.exists:
            new = f"---{self.newline}{new}---{self.newline * 2}"
        text = self.text[:start] + new + self.text[end:]
        wanted = {name: value for name, value in self.values.items() if name != key}
        wanted |= as_client(new.strip("-\r\n") + self.newline)[0] or {}
        after = Header(self.path, text)
        if self.problem or after.problem or after.values != wanted:
            raise HeaderEditError(self.problem or f"the client would misread a change to `{key}`")
        return text

    def without(self, key: str) -> str:
        if key not in self.values:
            return self.text
        text = self.with_block(key, [])
        after = Header(self.path, text)
        if after.source:
            return text
        above = text[: self.start - len(f"---{self.newline}")]
        return above + text[after.body_start :].removeprefix(self.newline)

    def with_tools(self, key: str, tools: Sequence[str]) -> str:
        """The file's text with `tools` merged into `key`, in that key's own style."""
        key, present = self._spelling(key), self.tools(key)
        new = [tool for tool in tools if tool not in present]
        if not new:
            return self.text
        value, lines = self.values.get(key), self.block(key)
        if not present:
            lines = tool_list(key, new)
        elif isinstance(value, str):
            lines = _extend_string(lines, value, new)
        elif item := next(filter(None, (re.match(r"\s*- +", line) for line in lines[1:])), None):
            lines += [item[0] + scalar(tool) for tool in new]
        else:
            lines = _extend_flow_list(lines, new)
        text = self.with_block(key, lines)
        if Header(self.path, text).tools(key) != present + new:
            raise HeaderEditError(f"`{key}` is written in a form that cannot be extended safely")
        return text

    def _spelling(self, key: str) -> str:
        other = _SPELLINGS.get(key, key)
        return other if other in self.values and key not in self.values else key

    def _span(self, key: str) -> tuple[int, int] | None:
        """Where the key stands with its value; of duplicates the last, which wins in the client."""
        found = [match.span() for match in _ENTRY.finditer(self.source) if match[1] == key]
        return (self.start + found[-1][0], self.start + found[-1][1]) if found else None

    def _read(self, opening: re.Match[str]) -> None:
        closing = _CLOSING.search(self.text, opening.end())
        if closing is None:
            self.problem = "its header has no closing `---`, so the client ignores it"
            return
        self.start, self.end, self.body_start = opening.end(), closing.start(), closing.end()
        if opening.re is _LATE_OPENING:
            self.problem = "its header does not start on the first line, so the client ignores it"
            return
        if closing[0].startswith("..."):
            self.problem = "its header ends with `...`, so the client ignores it"
            return
        source, cut_short, _ = self.source.partition("---")
        check_limits(self.path, source)
        values, self.is_valid_yaml = as_client(source)
        self.values = values or {}
        if values is None:
            self.problem = "its header is invalid YAML, so the client ignores it"
        elif cut_short:
            self.problem = "the client stops reading its header at a `---` inside it"


def scalar(text: str) -> str:
    """`text` as a YAML scalar on one line that reads the same in a block or flow list."""
    plain = re.fullmatch(r"[A-Za-z][^\x00-\x1f\"'\[\]{},:#\\]*(?<! )", text)
    if plain:
        return text
    line = " ".join(text.split())
    needs_escapes = '"' in line or "\\" in line
    return "'" + line.replace("'", "''") + "'" if needs_escapes else f'"{line}"'


def tool_list(key: str, tools: Sequence[str]) -> list[str]:
    return [f"{key}:", *(f"  - {scalar(tool)}" for tool in tools)]


def _split_comment(line: str) -> tuple[str, str]:
    code = _COMMENT.match(line)
    end = code.end() if code else len(line)
    return line[:end], line[end:]


def _extend_string(lines: list[str], value: str, tools: list[str]) -> list[str]:
    bare = re.sub(r"\([^)]*\)", "", value).strip()
    separator = " " if " " in bare and "," not in bare else ", "
    code, comment = _split_comment(lines[-1])
    kept = code.rstrip()
    quote = kept[-1] if kept[-1] in "\"'" else ""
    extended = kept.removesuffix(quote).removesuffix(",") + separator + separator.join(tools)
    return [*lines[:-1], extended + quote + code[len(kept) :] + comment]


def _extend_flow_list(lines: list[str], tools: list[str]) -> list[str]:
    last = max(n for n, line in enumerate(lines) if _split_comment(line)[0].strip(" \t]"))
    code, comment = _split_comment(lines[last])
    kept = code.rstrip(" \t],")
    quote = '"' if kept.endswith('"') else ""
    added = "".join(f", {quote}{tool}{quote}" if quote else f", {scalar(tool)}" for tool in tools)
    return [*lines[:last], kept + added + code[len(kept) :] + comment, *lines[last + 1 :]]
