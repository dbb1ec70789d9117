"""The blocks, list items and sections of a Markdown body. Lines count from 1, ends included."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal

import pyromark

from remediate.errors import UnreadableError
from remediate.skills.masking import blank_inner_fences, mask

MAX_LINES = 100_000
MAX_NESTING = 100
TOOL = "AskUserQuestion"
MARKER = "<!-- remediate:"
HAND_OVER = f"{MARKER}hand-over -->"
TAKE_OVER = f"{MARKER}take-over -->"

_INNER_FENCE = re.compile(r"\n[ \t]*```\w")
_LIST_MARKER = re.compile(r"[ \t>]*((\d+)[.)]|[-*+])( {1,4}(?! )|[ \t]?)")
_TABLE = re.compile(r"^[ >]*\|", re.M)
# A longer one is a sentence, and so is one that ends by quoting a question.
_BOLD_LINE = re.compile(r'\*\*(?!.{0,80}[?？].{0,80}["”」]\*)([^*\n]{1,80})\*\*[:：]?\s*$')
_BOLD_STEP = re.compile(
    r"\*\*((?:[A-Za-z]+ )?\d+[a-z]?\b|第.{1,3}步|(?:步[骤驟]|ステップ) ?\d|\d+단계)"
)
_EMPHASIS = ("Emphasis", "Strong")
_TAG_LEVEL, _BOLD_LEVEL = 0, 7

BlockKind = Literal["heading", "paragraph", "fence", "row"]


@dataclass(slots=True, eq=False)
class Section:
    """A heading, a bold line that serves as one, or an XML tag; and all that is under it."""

    title: str
    level: int
    line: int
    parent: "Section | None"
    end: int = 0
    children: "list[Section]" = field(default_factory=list)

    def lineage(self) -> "list[Section]":
        """This section, then each one around it."""
        return [self, *self.parent.lineage()] if self.parent else [self]


@dataclass(slots=True, eq=False)
class Item:
    line: int
    number: int | None  # as written; None in a bullet list
    indent: int  # the column at which its content starts
    list_line: int  # where its list starts
    parent: "Item | None"
    section: Section
    end: int = 0
    lead: "Block | None" = None

    def lineage(self) -> "list[Item]":
        return [self, *self.parent.lineage()] if self.parent else [self]


@dataclass(slots=True, eq=False)
class Block:
    kind: BlockKind
    line: int
    end: int
    text: str  # a fence's content starts on the line after `line`
    section: Section
    item: Item | None
    index: int
    top: int  # the first line of the quote or table around it, or else `line`
    language: str = ""
    is_indented: bool = False  # a paragraph that is code to CommonMark

    @property
    def ends_in_colon(self) -> bool:
        return self.text.rstrip("*_").endswith((":", "："))

    @property
    def is_numbered_row(self) -> bool:
        """Whether it is a step in a table of steps."""
        return self.kind == "row" and re.match(r"\W*\d", self.text) is not None


class Outline:
    """`top` is the section that holds the whole body.

    Paragraphs that carry our marker are in `ours`, not in `blocks`, so that the author's text
    reads the same before and after they are inserted.
    """

    def __init__(self, path: str, text: str, body_start: int = 0) -> None:
        self.path = path
        self.lines = text.split("\n")
        if len(self.lines) > MAX_LINES:
            raise UnreadableError(path, f"has over {MAX_LINES:,} lines; divide or exclude it")
        self._first = text.count("\n", 0, body_start)
        self._body = "\n" + text[body_start:]
        self._starts = [0, *accumulate([len(line) + 1 for line in self._body.split("\n")])]
        raw = self._body.encode("ascii", "replace")
        self._parse(raw)
        if any(_INNER_FENCE.search("\n" + b.text) for b in self.blocks if b.kind == "fence"):
            self._parse(blank_inner_fences(raw))
        del self._body, self._starts
        self._block_lines = [block.line for block in self.blocks]

    @cached_property
    def fenced_sections(self) -> set[Section]:
        return {block.section for block in self.blocks if block.kind == "fence"}

    def block_at(self, line: int) -> Block:
        return self.blocks[max(bisect_right(self._block_lines, line) - 1, 0)]

    def between(self, first: int, last: int) -> list[Block]:
        starts = self._block_lines
        return self.blocks[bisect_right(starts, first - 1) : bisect_right(starts, last)]

    def is_quoted(self, line: int) -> bool:
        return self.lines[line - 1].lstrip().startswith(">")

    def _line(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1 + self._first

    def _parse(self, raw: bytes) -> None:
        self.top = self._section = Section("", -1, self._first, None, len(self.lines))
        self.blocks: list[Block] = []
        self.ours: list[Block] = []
        self.items: list[Item] = []
        self._item: Item | None = None
        self._last_line = 0
        self._quotes: list[int] = []  # the first line of each quote that is open
        self._containers: list[tuple[str, int]] = []
        events: Any = iter(pyromark.events_with_range(mask(raw)))
        start = end = 0  # a run of text: a tight list item's has no paragraph event around it
        for event, span in events:
            if event.__class__ is str:
                tag, is_text = None, event != "Rule"
            else:
                tag = event.get("Start") or event.get("End")
                is_text = tag is None or tag in _EMPHASIS
            if is_text:
                start, end = start or span["start"], span["end"]
                continue
            if start:
                self._paragraph(start, end)
                start = 0
            if tag is None:
                continue
            if "End" in event:
                self._close()
            elif self._open(tag, span["start"], span["end"]):
                for inner, _ in events:
                    if "End" in inner and inner["End"] not in _EMPHASIS:
                        break
        self._end_sections(_TAG_LEVEL, len(self.lines))

    def _open(self, tag: Any, start: int, end: int) -> bool:
        """Record what starts here. True for a leaf, whose inner events are not needed."""
        name = tag if tag.__class__ is str else next(iter(tag))
        # A heading in a list item belongs to a sample there, and not to the items that follow.
        if name == "Paragraph" or (name == "Heading" and self._item):
            self._paragraph(start, end)
        elif name == "Heading":
            self._heading(int(tag[name]["level"][1]), start, end)
        elif name == "CodeBlock":
            self._code(tag[name] != "Indented", start, end)
        else:
            line = self._line(start + (self._body[start] == "\n"))
            if name == "Item":
                self._start_item(line)
            elif name == "BlockQuote":
                self._quotes.append(line)
            self._containers.append((name, line))
            if len(self._containers) > MAX_NESTING:
                reason = f"nests over {MAX_NESTING} levels deep at line {line}; flatten it"
                raise UnreadableError(self.path, reason)
            return False
        return True

    def _close(self) -> None:
        name, _ = self._containers.pop()
        if name == "BlockQuote":
            self._quotes.pop()
        elif name == "Item" and self._item:
            self._item.end = max(self._last_line, self._item.line)
            self._item = self._item.parent

    def _start_item(self, line: int) -> None:
        parent = self._item
        column = parent.indent if parent and parent.line == line else 0
        marker = _LIST_MARKER.match(self.lines[line - 1].lstrip("\ufeff"), column)
        number = int(marker[2]) if marker and marker[2] else None
        indent = len(marker.string[: marker.end()].expandtabs(4)) if marker else column
        self._item = Item(line, number, indent, self._containers[-1][1], parent, self._section)
        self.items.append(self._item)

    def _add(self, kind: BlockKind, line: int, end: int, text: str, top: int = 0) -> Block:
        item, top = self._item, self._quotes[0] if self._quotes else top or line
        block = Block(kind, line, end, text, self._section, item, len(self.blocks), top)
        self._last_line = end
        if kind == "paragraph" and _is_ours(text):
            self.ours.append(block)
            return block
        self.blocks.append(block)
        if item and item.lead is None:
            item.lead = block
        return block

    def _paragraph(self, start: int, end: int) -> None:
        text = self._body[start:end].rstrip()
        line = self._line(start)
        if text.startswith("**") and not self._containers and not _is_ours(text):
            first = text.partition("\n")[0]
            if bold := _BOLD_LINE.match(first):
                self._start_section(bold[1], _BOLD_LEVEL + (not _BOLD_STEP.match(first)), line)
                self._add("heading", line, line, bold[1])
                text, line = text[len(first) + 1 :], line + 1
            elif _BOLD_STEP.match(first):
                self._start_section(first.split("**")[1], _BOLD_LEVEL, line)
        table = _TABLE.search(text) if "|" in text else None
        above = text[: max(table.start() - 1, 0)] if table else text
        if above:
            self._add("paragraph", line, line + above.count("\n"), above)
        if table:
            top = line + text.count("\n", 0, table.start())
            for number, row in enumerate(text[table.start() :].split("\n"), top):
                self._add("row", number, number, row.strip(), top)

    def _heading(self, level: int, start: int, end: int) -> None:
        source = self._body[start:end].strip()
        line = self._line(start)
        if source.startswith("</"):
            name = source[2:].split(">")[0]
            opened = (s for s in self._section.lineage() if s.title.split(" ")[0] == name)
            if section := next(opened, None):
                while self._section is not section.parent:
                    self._end_section(line)
            return
        if source.startswith("<"):
            self._start_section(source.strip("<>"), _TAG_LEVEL, line)
        elif source.startswith("#"):
            self._start_section(source.strip("# \t"), level, line)
        elif source.count("\n") > 1 or len(source) > 100:
            self._paragraph(start, end)  # text with a rule right under it
            return
        else:
            self._start_section(source.partition("\n")[0].strip(), level, line)
        self._add("heading", line, line + source.count("\n"), self._section.title)

    def _code(self, fenced: bool, start: int, end: int) -> None:
        source = self._body[start:end].rstrip()
        line = self._line(start)
        last = line + source.count("\n")
        if not fenced:  # indented text, as under an XML tag, is mostly prose
            self._add("paragraph", line, last, source).is_indented = True
            return
        opening, _, content = source.partition("\n")
        body, _, closing = content.rpartition("\n")
        block = self._add("fence", line, last, body if not closing.strip("`~ \t>") else content)
        block.language = (opening.lstrip("`~ ").split() or [""])[0].lower()
        block.text = block.text.replace("\r", "")
        if self.is_quoted(line):
            block.text = re.sub(r"(?m)^[ \t]*> ?", "", block.text)
        elif column := self.lines[line - 1].find(opening[:3]):
            block.text = re.sub(rf"(?m)^[ \t]{{1,{max(column, 1)}}}", "", block.text)

    def _start_section(self, title: str, level: int, line: int) -> None:
        if level != _TAG_LEVEL:
            self._end_sections(level, line - 1)
        parent = self._section
        self._section = Section(title.replace("**", ""), level, line, parent)
        parent.children.append(self._section)
        if level == _TAG_LEVEL and len(parent.lineage()) > MAX_NESTING // 2:
            self._end_section(line)  # tags that are never closed

    def _end_sections(self, level: int, end: int) -> None:
        while self._section.level >= level:
            self._end_section(end)

    def _end_section(self, end: int) -> None:
        self._section.end = end
        self._section = self._section.parent or self.top


def _is_ours(text: str) -> bool:
    """A checkpoint's marker that has lost its question says nothing of the text beside it."""
    return MARKER in text and (TOOL in text or HAND_OVER in text or TAKE_OVER in text)
