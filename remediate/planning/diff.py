"""Turn changes into hunks, and hunks into a patch that `git apply` accepts."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from remediate.model import FileChange

CONTEXT = 3
NO_NEWLINE = "\\ No newline at end of file"


class Hunk(NamedTuple):
    """Lines that start with " ", "-" or "+", and how many lines of each side lie above them."""

    old_offset: int
    new_offset: int
    lines: tuple[str, ...]

    @property
    def header(self) -> str:
        old = sum(line[0] != "+" for line in self.lines)
        new = sum(line[0] != "-" for line in self.lines)
        return f"@@ -{_span(self.old_offset, old)} +{_span(self.new_offset, new)} @@"


def split_lines(text: str | None) -> list[str]:
    """Lines as git counts them: `str.splitlines` would also cut at a form feed or U+2028."""
    *whole, last = (text or "").split("\n")
    return [f"{line}\n" for line in whole] + ([last] if last else [])


def blob_id(text: str | None) -> str:
    """Git's name for this content; all zeros for a file that does not exist."""
    import hashlib

    if text is None:
        return "0" * 40
    data = text.encode(errors="surrogateescape")
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def hunks(change: FileChange) -> list[Hunk]:
    old, new = split_lines(change.before), split_lines(change.after)
    groups: list[list[tuple[int, int, int, int]]] = []
    for edit in _edits(old, new):
        if groups and edit[0] - groups[-1][-1][1] <= 2 * CONTEXT:
            groups[-1].append(edit)
        else:
            groups.append([edit])
    return [_hunk(old, new, group) for group in groups]


def make_patch(changes: Iterable[FileChange]) -> str:
    """A git-style patch. Its full blob ids let `apply --patch` notice any later edit."""
    return "".join(
        line for change in changes if change.before != change.after for line in _patch(change)
    )


def _edits(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int, int]]:
    """Each run of old lines, and the run of new lines that replaces it."""
    # difflib is quadratic at worst, and most changes are one insertion that needs none of it.
    head = _shared(old, new)
    tail = _shared(reversed(old[head:]), reversed(new[head:]))
    left, right = old[head : len(old) - tail], new[head : len(new) - tail]
    if left and right:
        from difflib import SequenceMatcher

        for tag, i1, i2, j1, j2 in SequenceMatcher(None, left, right).get_opcodes():
            if tag != "equal":
                yield head + i1, head + i2, head + j1, head + j2
    elif left or right:
        yield head, head + len(left), head, head + len(right)


def _shared(old: Iterable[str], new: Iterable[str]) -> int:
    count = 0
    for ours, theirs in zip(old, new, strict=False):
        if ours != theirs:
            break
        count += 1
    return count


def _hunk(old: list[str], new: list[str], edits: list[tuple[int, int, int, int]]) -> Hunk:
    lead = min(CONTEXT, edits[0][0])
    start = position = edits[0][0] - lead
    lines: list[str] = []
    for i1, i2, j1, j2 in edits:
        lines += (f" {line}" for line in old[position:i1])
        lines += (f"-{line}" for line in old[i1:i2])
        lines += (f"+{line}" for line in new[j1:j2])
        position = i2
    lines += (f" {line}" for line in old[position : position + CONTEXT])
    return Hunk(start, edits[0][2] - lead, tuple(lines))


def _span(offset: int, length: int) -> str:
    return f"{offset + 1}" if length == 1 else f"{offset + bool(length)},{length}"


def _patch(change: FileChange) -> Iterator[str]:
    old, new = _quote(f"a/{change.path}"), _quote(f"b/{change.path}")
    yield f"diff --git {old} {new}\n"
    if change.before is None:
        old = "/dev/null"
        yield "new file mode 100644\n"
    if change.after is None:
        new = "/dev/null"
        yield "deleted file mode 100644\n"
    blobs, body = _body(change.before, change.after)
    yield blobs
    if body:
        for mark, name in (("---", old), ("+++", new)):
            yield f"{mark} {name}\t\n" if " " in name else f"{mark} {name}\n"
        yield body


@lru_cache(maxsize=128)  # the guard's files come again in every root
def _body(before: str | None, after: str | None) -> tuple[str, str]:
    lines = []
    for hunk in hunks(FileChange("", before, after)):
        lines.append(f"{hunk.header}\n")
        lines += (line if line[-1] == "\n" else f"{line}\n{NO_NEWLINE}\n" for line in hunk.lines)
    return f"index {blob_id(before)}..{blob_id(after)}\n", "".join(lines)


def _quote(name: str) -> str:
    """Git's C-style quoting, for a name that would be unsafe or ambiguous as it is."""
    if name.isprintable() and not any(part in name for part in ('"', "\\", " b/")):
        return name
    plain = set(range(33, 127)) - set(b'"\\')
    escaped = (chr(byte) if byte in plain else f"\\{byte:03o}" for byte in os.fsencode(name))
    return f'"{"".join(escaped)}"'
