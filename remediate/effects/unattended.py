"""Whether a skill's own text says that nobody is to be asked."""

from collections.abc import Iterator
from dataclasses import replace

from remediate.effects.facts import Facts
from remediate.effects.prose import Prose
from remediate.effects.steps import Role


def says_not_to_ask(facts: Facts) -> int:
    """The line that says so, of the whole run or of a step that acts; or 0."""
    lexicon, summary = facts.reading.lexicon, facts.skill.summary
    if lexicon.has("unattended_summary", summary.text.lower()):
        return summary.line
    for prose in _candidates(facts):
        for start, end in lexicon.spans("unattended", prose.low):
            is_hedged = lexicon.has("condition", prose.sentence(start, end))
            if not is_hedged and not prose.is_forbidden(start, end):
                return prose.line(start)
    return 0


def _candidates(facts: Facts) -> Iterator[Prose]:
    reading, summary = facts.reading, facts.skill.summary
    steps = {None, *(reading.steps.at(action.line) for action in facts.actions)}
    for block in reading.outline.blocks[:1]:
        yield Prose(replace(block, line=summary.line, text=summary.text), reading.lexicon)
    for block in reading.outline.blocks:
        is_inert = reading.steps.role(block.section) is Role.INERT
        if block.kind == "paragraph" and not is_inert and reading.steps.at(block.line) in steps:
            yield reading.prose(block)
