"""Read a JSON file, and add or remove one entry while every other byte stays as it is."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

KeyPath = Sequence[str | int]

_BOM = "\ufeff"
_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_INDENT = re.compile(r"^[ \t]+(?=\S)", re.MULTILINE)
_CONSTANT = re.compile(r'"(?:[^"\\]|\\.)*"|(NaN|Infinity)')
_SPREAD_LIST = re.compile(r'\[\s+"')
_ONE_STRING = re.compile(r'\[\n\s*(".{0,50}")\n\s*\]')
_DECODER = json.JSONDecoder()


class _Entry(NamedTuple):
    """An array's item or an object's member. A member starts at its key."""

    key: str | int
    start: int
    value: int
    end: int


def load(text: str) -> object:
    """The file's value. A ValueError gives the line and the cause if it is not valid JSON."""
    body = text.removeprefix(_BOM)

    def refuse(name: str) -> NoReturn:
        place = next(found.start() for found in _CONSTANT.finditer(body) if found[1])
        raise json.JSONDecodeError(f"{name} is not a JSON value", body, place)

    try:
        return json.loads(body, parse_constant=refuse)
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", body, 0) from None


def append_item(text: str, path: KeyPath, value: object) -> str:
    """Add `value` to the array at `path`, in the file's style. Missing keys are created."""
    load(text)
    start = _skip(text, 0)
    for depth, key in enumerate(path):
        entry = _find(text, start, key)
        if entry is None:
            if text[start] != "{" or not all(isinstance(k, str) for k in path[depth:]):
                raise ValueError(f"{_name(path[: depth + 1])} does not exist and cannot be added")
            nested: object = [value]
            for inner in reversed(path[depth + 1 :]):
                nested = {inner: nested}
            return _insert(text, start, f"{json.dumps(key)}: ", nested)
        start = entry.value
    if text[start] != "[":
        raise ValueError(f"{_name(path)} is not an array")
    return _insert(text, start, "", value)


def remove(text: str, path: KeyPath) -> str:
    """Take out the item or member at `path`, with its comma. It undoes `append_item`."""
    start = _locate(text, path[:-1]).value
    entries, close = _entries(text, start)
    entry = _locate(text, path)
    place = entries.index(entry)
    if place:
        return text[: entries[place - 1].end] + text[entry.end :]
    if len(entries) > 1:
        return text[: entry.start] + text[entries[1].start :]
    return text[: start + 1] + text[close:]


def line_of(text: str, path: KeyPath) -> int:
    """The line, counted from 1, on which the entry at `path` starts."""
    return text.count("\n", 0, _locate(text, path).start) + 1


def _name(path: KeyPath) -> str:
    return f"`{'.'.join(map(str, path))}`" if path else "the top level"


def _skip(text: str, place: int) -> int:
    space = _SPACE.match(text, place)
    return space.end() if space else place


def _entries(text: str, start: int) -> tuple[list[_Entry], int]:
    """The entries of the container that opens at `start`, and where it closes."""
    entries: list[_Entry] = []
    place = _skip(text, start + 1)
    while text[place] not in "]}":
        key: str | int = len(entries)
        value = place
        if text[start] == "{":
            key, end = _DECODER.raw_decode(text, place)
            value = _skip(text, _skip(text, end) + 1)
        end = _DECODER.raw_decode(text, value)[1]
        entries.append(_Entry(key, place, value, end))
        place = _skip(text, end)
        if text[place] == ",":
            place = _skip(text, place + 1)
    return entries, place


def _find(text: str, start: int, key: str | int) -> _Entry | None:
    """Of two members with one key the last counts, as it does for every reader."""
    entries = _entries(text, start)[0] if text[start] in "[{" else []
    return next((entry for entry in reversed(entries) if entry.key == key), None)


def _locate(text: str, path: KeyPath) -> _Entry:
    top = _skip(text, 0)
    entry = _Entry("", top, top, len(text))
    for key in path:
        found = _find(text, entry.value, key)
        if found is None:
            raise ValueError(f"{_name(path)} does not exist")
        entry = found
    return entry


def _margin(text: str, place: int) -> str:
    """The indent of the line that `place` is on."""
    indent = _INDENT.match(text, text.rfind("\n", 0, place) + 1)
    return indent[0] if indent else ""


def _insert(text: str, start: int, label: str, value: object) -> str:
    entries, close = _entries(text, start)
    newline = "\r\n" if "\r\n" in text else "\n"
    first_indent = _INDENT.search(text)
    step = first_indent[0] if first_indent else "  "

    def on_own_lines(margin: str) -> str:
        written = json.dumps(value, indent=step, ensure_ascii=False)
        if '["' in text or not _SPREAD_LIST.search(text):  # as formatters write a short list
            written = _ONE_STRING.sub(r"[\1]", written)
        return "".join(newline + margin + line for line in (label + written).split("\n"))

    on_one_line = label + json.dumps(value, ensure_ascii=False)
    if entries:
        last = entries[-1]
        gap = text[entries[-2].end if len(entries) > 1 else start : last.start]
        added = on_own_lines(_margin(text, last.start)) if "\n" in gap else f" {on_one_line}"
        return f"{text[: last.end]},{added}{text[last.end :]}"
    margin = _margin(text, start)
    if start == _skip(text, 0) or "\n" in text.strip():
        added = on_own_lines(margin + step) + newline + margin
    else:
        added = on_one_line
    return text[: start + 1] + added + text[close:]
