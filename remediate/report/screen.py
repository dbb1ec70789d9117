"""Lines of text for a terminal or a log. Whatever is printed through here is inert."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import TextIO

from remediate.report.words import inert

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "magenta": 35, "cyan": 36}
# GitHub's runner takes these in a log as commands.
_WORKFLOW_COMMAND = re.compile(r"(?<=##)(?=\[)|^(\s*:)(?=:)")

Span = str | tuple[str, str]  # text, or text and its styles

ERROR: Span = ("error: ", "red bold")


def width(text: str) -> int:
    """Terminal columns: two for a CJK character."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        columns = _terminal_columns(stream)
        self.is_terminal = columns is not None
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        self._colour = self.is_terminal and not plain
        self._columns = columns or 0

    def line(self, *spans: Span) -> None:
        self._stream.write("".join(map(self._paint, spans)).rstrip(" ") + "\n")

    def error(self, message: str) -> None:
        self.line(ERROR, message)

    def heading(self, text: str) -> None:
        self.line()
        self.line((text, "bold"))

    def hang(self, lead: Span, text: str, style: str = "", then: Span = "") -> None:
        """`text` after `lead`, wrapped on a terminal so that it stays in its own column.

        `then` takes the place of `lead` on the lines that follow.
        """
        indent = width(inert(_text(lead)))
        for piece in _wrap(inert(text), self._columns - indent):
            self.line(lead, (piece, style))
            lead = then or " " * indent

    def table(self, rows: Sequence[Sequence[Span]], right: range = range(0)) -> None:
        """Aligned columns; those in `right` hold numbers."""
        sizes = [[width(inert(_text(cell))) for cell in row] for row in rows]
        widest = [max(column) for column in zip(*sizes, strict=True)]
        for row, row_sizes in zip(rows, sizes, strict=True):
            spans: list[Span] = []
            for column, cell in enumerate(row):
                gap = " " * (widest[column] - row_sizes[column])
                spans += ("  ", gap, cell) if column in right else ("  ", cell, gap)
            self.line(*spans)

    def flush(self) -> None:
        self._stream.flush()

    def _paint(self, span: Span) -> str:
        text = inert(_text(span))
        if not self.is_terminal:
            return _WORKFLOW_COMMAND.sub(r"\1 ", text) if ":" in text or "#" in text else text
        if isinstance(span, str) or not (self._colour and span[1] and text):
            return text
        return f"\x1b[{';'.join(str(_CODES[style]) for style in span[1].split())}m{text}\x1b[0m"


def _terminal_columns(stream: TextIO) -> int | None:
    """None for what is no terminal. `isatty` would take Windows's NUL for one."""
    try:
        return os.get_terminal_size(stream.fileno()).columns
    except OSError:
        return None


def _text(span: Span) -> str:
    return span if isinstance(span, str) else span[0]


def _wrap(text: str, room: int) -> Iterator[str]:
    """Cut at spaces only, so that a path can still be clicked and copied."""
    line, *words = text.split(" ") if room > 20 and width(text) > room else [text]
    for word in words:
        if width(f"{line} {word}") > room:
            yield line
            line = word
        else:
            line += f" {word}"
    yield line
