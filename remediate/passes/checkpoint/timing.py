"""Whether a question is put at once, or waits until the model is about to act."""

import re

from remediate.effects.reading import Reading
from remediate.passes.checkpoint.placement import Spot
from remediate.skills.outline import Block

_MANY_COMMENTS = 3
_COMMENT = re.compile(r"(?m)(?:^|\s)# (.*)")


def waits(reading: Reading, spot: Spot) -> bool:
    """It does where other work, a choice or a condition lies between the spot and the action."""
    first, steps = spot.actions[0], reading.steps
    block = reading.outline.block_at(first.line)
    if spot.is_loop_entry:
        return steps.count_between(spot.line, block.line) > 0
    if spot.confirmation and spot.confirmation is not block:
        return False
    if first.kind in ("write", "agent-config"):
        return True  # the content has to be drafted first
    hint = " ".join(reading.document.header.block("argument-hint"))
    is_optional = spot.is_in_a_case or not steps.at(block.line) or reading.lexicon.has("mode", hint)
    return is_optional or not _is_next(spot, block) or _is_hedged(reading, spot, block)


def _is_next(spot: Spot, block: Block) -> bool:
    item = block.item
    is_later_bullet = item is not None and item.number is None and item.line != item.list_line
    is_above = spot.line > block.line and block.kind != "heading"
    return spot.section is block.section and not (
        block.kind == "row" or is_later_bullet or is_above
    )


def _is_hedged(reading: Reading, spot: Spot, block: Block) -> bool:
    """By an "if" or a label between the spot and the block, or by what else its fence holds."""
    has = reading.lexicon.has
    leads = (block, *reading.leads(block))
    for lead in (b for b in leads if b.kind == "paragraph" and b.line >= spot.line):
        text = reading.prose(lead).low
        is_label = lead.item is None and lead.text.startswith("**")
        if is_label or (has("if_anywhere", text) and not has("approved", text)):
            return True
    if block.kind != "fence":
        return False
    comments = [comment[1] for comment in _COMMENT.finditer(block.text.lower())]
    runs = reading.runs_between(block.line, block.end)
    previews = any("dry-run" in " ".join(run.command.args) for run in runs)
    return (
        previews or len(comments) >= _MANY_COMMENTS or any(has("if_anywhere", c) for c in comments)
    )
