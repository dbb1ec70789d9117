"""Where a checkpoint goes, so that every way to the action passes it and the Markdown holds."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from remediate.effects import gates
from remediate.effects.facts import Action
from remediate.effects.reading import Reading
from remediate.effects.steps import headline
from remediate.model import Layer
from remediate.skills.outline import Block, Item, Section

_MOST_STEPS_BETWEEN = 2
_MOST_BLOCKS_BETWEEN = 30
_FAR = 3  # steps


class Spot(NamedTuple):
    line: int  # the checkpoint goes above this line
    section: Section
    item: Item | None  # whose content it becomes; its first paragraph, if it starts at `line`
    confirmation: Block | None = None  # the author's sentence that it turns into a tool call
    is_loop_entry: bool = False
    is_in_a_case: bool = False  # the action is one case of several, and the spot is above them
    actions: list[Action] = []  # noqa: RUF012


def place(reading: Reading, actions: list[Action]) -> Spot:
    """The spot for the first of `actions`, with all of them that it covers."""
    first, outline = actions[0], reading.outline
    block = outline.block_at(first.line)
    run = list(_same_run(reading, actions))
    spots = (
        _at_confirmation(reading, first, block),
        _at_loop_entry(reading, first),
        _above_branches(reading, block, run),
        _above_bold_lead_in(reading, block),
    )
    for spot in (*filter(None, spots), _before(reading, block, run)):
        stand_in = replace(block, line=spot.line, section=spot.section)
        covered = [action for action in run if gates.reaches(reading, stand_in, action.line)]
        if first in covered:
            break
    return spot._replace(actions=covered or [first])


def _same_run(reading: Reading, actions: list[Action]) -> Iterator[Action]:
    """The first action, and those after it that one answer can stand for."""
    steps, block_at = reading.steps, reading.outline.block_at
    first = last = actions[0]
    block = block_at(first.line)
    entry = steps.entry(block)
    run = (a for a in actions if steps.entry(block_at(a.line)) == entry)
    for action in run:
        # A later confirmation is a decision of its own, and what is far ahead cannot be shown yet.
        asks = block.end < action.gate_line <= action.line and action.gate_line != first.gate_line
        asks = asks and block_at(action.line).top != block.top  # a table has one spot
        if asks or steps.count_between(last.line, action.line) > _FAR:
            return
        yield (last := action)


def _at_confirmation(reading: Reading, action: Action, block: Block) -> Spot | None:
    if action.gate is not Layer.SENTENCE or not action.gate_line:
        return None
    asking = reading.outline.block_at(action.gate_line)
    if not _is_its_go_ahead(reading, asking, action):
        return None
    if asking is block:
        return _above(reading, block)._replace(confirmation=asking)
    if asking.line > block.line or reading.steps.entry(asking) != reading.steps.entry(block):
        return None
    is_far = reading.steps.count_between(asking.line, block.line) > _MOST_STEPS_BETWEEN
    is_far = is_far or len(reading.outline.between(asking.line, block.line)) > _MOST_BLOCKS_BETWEEN
    if is_far or asking.kind == "row" or reading.outline.is_quoted(asking.line):
        return None
    if asking.item is None and _goes_on(reading, asking):
        return _above(reading, asking)._replace(confirmation=asking)
    item = asking.item
    while item and item.parent and item.parent.lead:
        if item.number is not None or _holds(item, block):
            break
        item = item.parent  # one bullet among the things to show: ask once all are shown
    end = item.end if item and not _holds(item, block) else asking.end
    if item is None and asking.ends_in_colon:
        end = _end_of_attachment(reading, asking, block)
    return Spot(end + 1, asking.section, item, asking)


def _is_its_go_ahead(reading: Reading, asking: Block, action: Action) -> bool:
    """Not one that is only about a commit; nor an "on approval" that refers back."""
    has = reading.lexicon.has
    said = (text for text in gates.confirmations_in(reading, asking) if not has("approved", text))
    return any(not has("of_a_commit", t) or gates.speaks_of(reading, t, action) for t in said)


def _goes_on(reading: Reading, asking: Block) -> bool:
    """Whether it ends by introducing what comes after the yes: "Wait for it. When it comes:"."""
    prose = reading.prose(asking)
    last = prose.last_sentence
    return asking.ends_in_colon and last != prose.low and reading.lexicon.has("goes_next", last)


def _end_of_attachment(reading: Reading, asking: Block, action: Block) -> int:
    """A sentence that ends in a colon keeps the list, quote or fence that it introduces."""
    following = reading.outline.blocks[asking.index + 1 : action.index]
    if not following or following[0].kind == "heading":
        return asking.end
    if following[0].ends_in_colon and following[0].item is None and following[1:]:
        return _end_of_attachment(reading, following[0], action)
    start = _outermost_line(following[0])
    end = max(block.end for block in following if _outermost_line(block) == start)
    return asking.end if _outermost_line(action) == start else end


def _at_loop_entry(reading: Reading, action: Action) -> Spot | None:
    loops = [j.target for j in reading.steps.jumps if j.target.line <= action.line <= j.line]
    if not loops:
        return None
    entry = min(loops, key=lambda step: step.line)
    if isinstance(entry.owner, Item):
        return Spot(entry.line, entry.owner.section, entry.owner, is_loop_entry=True)
    return _above(reading, reading.outline.block_at(entry.line))._replace(is_loop_entry=True)


def _above_branches(reading: Reading, block: Block, run: list[Action]) -> Spot | None:
    """Either/or sections that each act share one question, above the first of them."""
    branch, step = reading.steps.branch(block), reading.steps.at(block.line)
    if branch is None and step and block.section.parent is step.owner:
        others = (reading.outline.block_at(action.line).section for action in run)
        if any(s is not block.section and s.parent is step.owner for s in others):
            return Spot(step.owner.children[0].line, step.owner, None)
    if branch is None or branch.parent is None or all(a.line <= branch.end for a in run):
        return None
    if step and step.owner is branch:
        return None  # an optional step: above it is the end of the step before
    first = next(
        s for s in branch.parent.children if reading.lexicon.has("branch", s.title.lower())
    )
    return Spot(first.line, branch.parent, None)


def _above_bold_lead_in(reading: Reading, block: Block) -> Spot | None:
    """A bold line serves as a heading, but with a colon it keeps what it introduces."""
    is_bold = block.kind == "heading" and reading.outline.lines[block.line - 1].startswith("**")
    if not (is_bold and block.ends_in_colon and block.index):
        return None
    return Spot(block.line, reading.outline.blocks[block.index - 1].section, None)


def _before(reading: Reading, block: Block, run: list[Action]) -> Spot:
    spot = _above(reading, block)
    item = spot.item
    if item is None or item.lead is None or all(action.line <= item.end for action in run):
        return spot
    cases = [outer for outer in item.lineage() if _is_a_case(reading, outer)]
    if not cases:
        return spot
    case = cases[-1]  # later steps act whatever its condition says
    if case.line == case.list_line and case.parent is None:
        return Spot(case.line, block.section, None, is_in_a_case=True)
    return Spot(case.line, block.section, case, is_in_a_case=True)


def _is_a_case(reading: Reading, item: Item) -> bool:
    has, lead = reading.lexicon.has, reading.prose(item.lead).low if item.lead else ""
    is_case = has("condition", lead) or has("branch", headline(lead))
    return is_case and not has("approved", lead) and not reading.outline.is_quoted(item.line)


def _above(reading: Reading, block: Block) -> Spot:
    """Right above a block; but never inside a bullet list, a table or a quote."""
    if block.kind == "heading" or gates.opens_the_file(reading, block):
        return Spot(block.end + 1, block.section, block.item)
    line, item = block.top, block.item
    is_menu = reading.lexicon.has("menu", block.section.title.lower())  # its numbers are no order
    for outer in item.lineage() if item else ():
        if reading.outline.is_quoted(outer.line):
            item = outer.parent
        elif outer.number is None or is_menu:
            line, item = outer.list_line, outer.parent
    if item and line == item.line:
        return Spot(line, block.section, item)
    above = reading.paragraph_above(line, block if item else replace(block, item=None))
    is_lead_in = above and above.top == above.line and above.ends_in_colon
    if above and above.item and item is None and is_lead_in and above.item.number is not None:
        return _above(reading, above)  # a fence, or bullets, that belong to the item above
    if above and is_lead_in and above.item is item:
        stays_first = above.line == block.section.line or gates.opens_the_file(reading, above)
        line = line if stays_first or (item and above is item.lead) else above.line
    return Spot(line, block.section, item)


def _holds(item: Item, block: Block) -> bool:
    return item.line <= block.line <= item.end


def _outermost_line(block: Block) -> int:
    return block.item.lineage()[-1].list_line if block.item else block.top
