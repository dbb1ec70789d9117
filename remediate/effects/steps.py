"""A skill's procedures: its steps in whatever form, their order, and what each section is for."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from remediate.effects.lexicon import Lexicon
from remediate.skills.outline import Block, Item, Outline, Section

_NUMERALS = {numeral: str(n) for n, numeral in enumerate("一二三四五六七八九十", 1)}
_TITLE_END = re.compile(r"[\n:：`(（。—]|\. |\*\*")
_NUMBER = re.compile(r"^\W*(?:第.{1,3}[步段]|[^\W\d]{0,6} ?\d[\d.]*(?:[a-z]\b|단계)?)")
# More than a label such as "(reference)".
_REMARK = re.compile(r"[(（](?=[^()（）]*[,，、])[^()（）]*[)）]")
_SHORT_TITLE = 40  # in a longer title, a word such as "notes" does not say what the section is


class Role(IntEnum):
    """What a heading says of the text under it. Those from ROLLBACK on hold for all under it."""

    PLAIN = auto()
    FLOW = auto()  # a step, or a section such as "Workflow"
    BACKGROUND = auto()  # rules, notes, reference
    ROLLBACK = auto()
    ASIDE = auto()  # troubleshooting, prerequisites
    INERT = auto()  # examples, prohibitions, related skills


MAIN_PATH = (Role.PLAIN, Role.FLOW)
_ROLES = (
    ("inert", Role.INERT),
    ("aside", Role.ASIDE),
    ("background", Role.BACKGROUND),
    ("flow", Role.FLOW),
)


@dataclass(slots=True, eq=False)
class Step:
    label: str  # its number, as jumps refer to it
    name: str  # how the skill writes that: "Step 5", "第五步"; "" for a list item
    title: str  # lower case
    line: int
    end: int
    owner: Section | Item
    procedure: int = 0  # the line of its procedure's first step


class Jump(NamedTuple):
    line: int
    target: Step


class Steps:
    """`all` holds the outermost steps only: a list inside "Phase 2" is part of that step."""

    def __init__(self, outline: Outline, lexicon: Lexicon) -> None:
        self.outline, self.lexicon = outline, lexicon
        self._roles: dict[Section, Role] = {outline.top: Role.PLAIN}
        self._resources: dict[tuple[Step, str], str] = {}
        self._branches: dict[Section, Section | None] = {}
        self._landings: dict[int, int] = {}
        headings = [s for s in outline.top.children if s.level == 1]
        titles = " ".join(heading.title.lower() for heading in headings[:1])
        self._is_rollback = lexicon.has("rollback", titles)  # its whole job, then, and no aside
        if len(headings) == 1 and not lexicon.has("step", headings[0].title.lower()):
            self._roles[headings[0]] = Role.PLAIN  # the document's title

    @cached_property
    def all(self) -> list[Step]:
        steps = self._heading_steps(self.outline.top)
        starts = [step.line for step in steps]
        for item in self.outline.items:
            if item.number is not None and item.parent is None:
                outer = bisect_right(starts, item.line)
                if not outer or steps[outer - 1].end < item.line:
                    title = item.lead.text.lower() if item.lead else ""
                    steps.append(Step(str(item.number), "", title, item.line, item.end, item))
        steps.sort(key=lambda step: step.line)
        main = [s for s in steps if self.role(_section(s)) in MAIN_PATH]
        for previous, step in zip([None, *main], main, strict=False):
            continues = previous is not None and _continues(previous, step)
            step.procedure = previous.procedure if previous and continues else step.line
            if isinstance(step.owner, Item):
                self._extend(step, previous if continues else None)
        return main

    @cached_property
    def _starts(self) -> list[int]:
        return [step.line for step in self.all]

    def at(self, line: int) -> Step | None:
        index = bisect_right(self._starts, line)
        return self.all[index - 1] if index and line <= self.all[index - 1].end else None

    def procedure_at(self, line: int) -> int:
        """The line at which the procedure around this line begins; 0 outside the steps."""
        step = self.at(line)
        return step.procedure if step else 0

    def procedure(self, step: Step) -> list[Step]:
        return self._procedures[step.procedure]

    @cached_property
    def _procedures(self) -> dict[int, list[Step]]:
        return {line: list(steps) for line, steps in groupby(self.all, lambda s: s.procedure)}

    def count_between(self, first: int, last: int) -> int:
        """How many steps begin after the line `first`, up to the line `last`."""
        return max(bisect_right(self._starts, last) - bisect_right(self._starts, first), 0)

    def entry(self, block: Block) -> int:
        """Names the run that a block belongs to: its procedure, or else its section."""
        role = self.role(block.section)
        if role < Role.ROLLBACK and (step := self.at(block.line) or self._list_above(block)):
            return step.procedure
        sections = [s for s in block.section.lineage() if self.role(s) is role]
        return (block.section if role is Role.PLAIN else sections[-1]).line

    def role(self, section: Section) -> Role:
        if section not in self._roles:
            outer = self.role(section.parent) if section.parent else Role.PLAIN
            is_settled = outer >= Role.ROLLBACK
            self._roles[section] = outer if is_settled else self._own_role(section, outer)
        return self._roles[section]

    def branch(self, block: Block) -> Section | None:
        """The either/or section, such as "Option 2", that holds the block."""
        if block.section not in self._branches:
            around = block.section.lineage()
            branches = (s for s in around if self.lexicon.has("branch", s.title.lower()))
            self._branches[block.section] = next(branches, None)
        return self._branches[block.section]

    @cached_property
    def jumps(self) -> list[Jump]:
        jumps = []
        labelled = {(step.procedure, step.label): step for step in reversed(self.all)}
        for step in self.all:
            for block in self.outline.between(step.line, step.end):
                if block.kind == "paragraph":
                    for found in self.lexicon.find_all("jump", block.text.replace("*", "").lower()):
                        if target := labelled.get((step.procedure, _label(found))):
                            jumps.append(Jump(block.line, target))
        return jumps

    def can_skip(self, skipped: int, line: int) -> bool:
        """Whether a jump leads over the line `skipped`, and lands no later than `line`."""
        if skipped not in self._landings:
            over = (j.target.line for j in self.jumps if j.line < skipped < j.target.line)
            self._landings[skipped] = min(over, default=0)
        return 0 < self._landings[skipped] <= line

    def tear_down(self, step: Step) -> list[Step]:
        """The later steps that close something, such as a tunnel, that an earlier step opened."""
        later = (s for s in self._closing if s.procedure == step.procedure and s.line >= step.line)
        return [other for other in later if self._closes_what_precedes(other, step)]

    def is_support(self, step: Step) -> bool:
        """Whether it is set-up or tear-down, and not the job itself."""
        if self.resource(step, "opens") and not self.resource(step, "closes"):
            return step is not self.procedure(step)[-1]
        return self._closes_what_precedes(step, step)

    def resource(self, step: Step, verb: str) -> str:
        """The tunnel, token or lock that the step's title "opens" or "closes", or ""."""
        if (step, verb) not in self._resources:
            title = headline(step.title)
            found = self.lexicon.search("resource", title)
            self._resources[step, verb] = (
                found[0] if found and self.lexicon.has(verb, title) else ""
            )
        return self._resources[step, verb]

    def _list_above(self, block: Block) -> Step | None:
        """What follows a list of steps in its section goes on from them."""
        index = bisect_right(self._starts, block.line)
        step = self.all[index - 1] if index else None
        return step if step and _section(step) is block.section else None

    def _closes_what_precedes(self, closing: Step, step: Step) -> bool:
        closed = self.resource(closing, "closes")
        return bool(closed) and self._opened.get((step.procedure, closed), step.line) < step.line

    @cached_property
    def _closing(self) -> list[Step]:
        return [step for step in self.all if self.resource(step, "closes")]

    @cached_property
    def _opened(self) -> dict[tuple[int, str], int]:
        """The line at which each procedure first opens each resource."""
        return {(s.procedure, self.resource(s, "opens")): s.line for s in reversed(self.all)}

    def _own_role(self, section: Section, outer: Role) -> Role:
        title, has = section.title.lower().replace("_", " "), self.lexicon.has
        is_step = has("step", title)
        if has("never", title) or has("next_steps", title):
            return Role.INERT
        if not self._is_rollback and has("rollback", title[:24]):
            return Role.ROLLBACK
        if is_step:
            is_a_rule = outer is Role.BACKGROUND and title[0].isdigit()
            is_to_do = section.parent is not None and has("checklist", section.parent.title.lower())
            return Role.BACKGROUND if is_a_rule and not is_to_do else Role.FLOW
        if has("on_failure", title):
            return Role.ASIDE
        title = "" if title.endswith("。") else _REMARK.sub("", title)[:_SHORT_TITLE]
        for concept, role in _ROLES:
            if has(concept, title):
                return role
        return outer

    def _heading_steps(self, section: Section) -> list[Step]:
        steps = []
        for child in section.children:
            title = child.title.lower()
            if found := self.lexicon.match("step", title):
                name = child.title[: found.end()].strip(" .):、．")
                name = name if not name[:1].isdigit() or not name.isascii() else ""
                steps.append(Step(_label(found), name, title, child.line, child.end, child))
            else:
                steps += self._heading_steps(child)
        return steps

    def _extend(self, step: Step, previous: Step | None) -> None:
        """A fence that is not indented ends the list, yet belongs to the item above it."""
        if previous and isinstance(previous.owner, Item) and _section(previous) is _section(step):
            previous.end = step.line - 1
        for block in self.outline.between(step.end + 1, step.end + 3)[:1]:
            if block.kind == "fence" and block.item is None:
                step.end = block.end


def headline(title: str) -> str:
    """What a lower-case title calls its step: without the number, and without the details."""
    return _TITLE_END.split(unnumbered(title), maxsplit=1)[0]


def unnumbered(title: str) -> str:
    return _NUMBER.sub("", title).strip(":：*.)、—– ")


def _section(step: Step) -> Section:
    return step.owner.section if isinstance(step.owner, Item) else step.owner


def _label(found: re.Match[str]) -> str:
    label = next(filter(None, found.groups()))
    return _NUMERALS.get(label, label)


def _continues(previous: Step, step: Step) -> bool:
    lists = [s.owner.list_line for s in (previous, step) if isinstance(s.owner, Item)]
    if len(lists) == 1:
        return False
    if lists and lists[0] == lists[1]:
        return True
    return step.label not in ("0", "1") or previous.label.startswith("0")
