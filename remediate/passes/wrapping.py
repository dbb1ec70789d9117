"""Break a new paragraph into lines where its skill's author breaks theirs."""

import re

from remediate.skills.outline import Outline

_WIDTHS = range(60, 121)
_FEWEST_BREAKS = 3
_HELD = "\0"  # stands for a space at which no line may end
# Code, a question or a comment; and a space before what could open a Markdown block.
_UNBROKEN = r"""`[^`]*`|"[^"]*"|<!--.*?-->| (?![^\W\d_]|["({]|`[^`])"""


def wrap_width(outline: Outline) -> int:
    """The usual length of a line that is broken in mid-sentence; 0 if the author breaks none."""
    broken, whole = [], 0
    for block in outline.blocks:
        if block.kind == "paragraph" and not block.is_indented:
            lines = [line.rstrip() for line in outline.lines[block.line - 1 : block.end]]
            for line, after in zip(lines, [*lines[1:], ""], strict=True):
                whole += len(line) > _WIDTHS[-1]
                if len(line) in _WIDTHS and after.lstrip()[:1].islower():
                    broken.append(len(line))
    is_wrapped = len(broken) >= max(_FEWEST_BREAKS, whole)
    return sorted(broken)[len(broken) * 3 // 4] if is_wrapped else 0


def wrapped(paragraph: str, width: int, indent: int = 0) -> list[str]:
    if not width:
        return [paragraph]
    import textwrap

    held = re.sub(_UNBROKEN, lambda found: found[0].replace(" ", _HELD), paragraph)
    room = max(width - indent, _WIDTHS[0] // 2)
    lines = textwrap.wrap(held, room, break_long_words=False, break_on_hyphens=False)
    return [line.replace(_HELD, " ") for line in lines]
