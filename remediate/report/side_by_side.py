"""One file's change as HTML, the old text beside the new."""

import html
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, zip_longest

from remediate.model import FileChange
from remediate.planning.diff import Hunk, hunks
from remediate.report.words import inert, visible


def side_by_side(edit: FileChange, *, is_open: bool = True) -> str:
    found = hunks(edit)
    signs = Counter(line[0] for hunk in found for line in hunk.lines)
    state = "new" if edit.before is None else "gone" if edit.after is None else "both"
    rows = ("".join(_rows(hunk, is_paired=state == "both")) for hunk in found)
    diffs = "".join(f'<div class="diff {state}">{cells}</div>' for cells in rows)
    return (
        f"<details{' open' if is_open else ''}><summary>"
        f"<cite>{html.escape(inert(edit.path))}</cite>"
        f"<ins>+{signs['+']}</ins><del>−{signs['-']}</del></summary>{diffs}</details>"
    )


def _rows(hunk: Hunk, *, is_paired: bool) -> Iterator[str]:
    """Cells in pairs: the old side, then the new. A new or deleted file has only one."""
    numbers = {"old": hunk.old_offset, "new": hunk.new_offset}

    def cell(side: str, line: str | None) -> str:
        if line is None:
            return f'<p class="{side} gap"></p>' if is_paired else ""
        numbers[side] += 1
        kind = {" ": "same", "-": "cut", "+": "add"}[line[0]]
        return f'<p class="{side} {kind}" data-n="{numbers[side]}">{html.escape(visible(line))}</p>'

    for is_same, run in groupby(hunk.lines, key=lambda line: line[0] == " "):
        lines = list(run)
        old = lines if is_same else [line for line in lines if line[0] == "-"]
        new = lines if is_same else [line for line in lines if line[0] == "+"]
        yield from (cell("old", left) + cell("new", right) for left, right in zip_longest(old, new))
