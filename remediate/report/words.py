"""Wording that every format shares, and the one way in which a skill's text is made inert."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

EVIDENCE_SHOWN = 4

Item = TypeVar("Item")

# Controls, which include escapes; line separators; whatever reorders or hides text; stray bytes.
_UNSAFE = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\U000e0000-\U000e007f]"
)


def inert(text: str) -> str:
    """One line in which whatever would act, and not print, is spelled out."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def excerpt(text: str, limit: int = 160) -> str:
    line = " ".join(text.split())
    return inert(line if len(line) <= limit else f"{line[: limit - 1]}…")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('.', '?')) else '.'}" if text else ""


def sentences(parts: Iterable[str]) -> str:
    return " ".join(sentence(part) for part in parts if part)


def first(items: Sequence[Item], limit: int) -> tuple[Sequence[Item], str]:
    """At most `limit` items, and words for the rest."""
    return items[:limit], f"and {len(items) - limit:,} more" if len(items) > limit else ""


def listed(names: Sequence[str]) -> str:
    shown, more = first(names, 10)
    return ", ".join(filter(None, (*shown, more)))


def visible(hunk_line: str) -> str:
    """A line of a hunk without its sign, BOM and line end."""
    return inert(hunk_line[1:].removeprefix("\ufeff").removesuffix("\n").removesuffix("\r"))
