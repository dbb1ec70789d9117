"""Whether a skill's own text says that nobody is to be asked."""

import re
from collections.abc import Iterator
from dataclasses import replace

from remediate.effects.facts import Facts
from remediate.effects.gates import waivers
from remediate.effects.prose import Prose
from remediate.effects.reading import Reading
from remediate.effects.steps import Role

_FLAG = re.compile(r"\W*(?:-\w\W+)?(--(?:yes|force|auto|no-confirm|non-interactive))(?![\w-])")


def says_not_to_ask(facts: Facts) -> int:
    """The line that says so, of the whole run or of a step that acts; or 0."""
    lexicon, summary = facts.reading.lexicon, facts.skill.summary
    if lexicon.has("unattended_summary", summary.text.lower()):
        return summary.line
    if facts.actions and facts.actions[0].gate:
        return 0  # it asks before it acts, so any "do not ask" is about something else
    for prose in _candidates(facts):
        for start in waivers(prose, 0, len(prose.low)):
            if not lexicon.has("condition", prose.sentence(start, start)):
                return prose.line(start)
    return 0


def no_prompt_flag(reading: Reading) -> tuple[str, int] | None:
    """An argument such as "`--yes`: skip the confirmation", with its line."""
    for block in reading.outline.blocks:
        flag = _FLAG.match(block.text) if block.kind != "fence" else None
        if flag and reading.lexicon.has("skips_prompts", block.text.lower()):
            return flag[1], block.line
        text = block.text.lower() if "--" in block.text else ""
        for _, end in reading.lexicon.spans("unless_flag", text):
            if flag := _FLAG.match(text, end):
                return flag[1], block.line
    return None


def _candidates(facts: Facts) -> Iterator[Prose]:
    reading, summary = facts.reading, facts.skill.summary
    steps = {None, *(reading.steps.at(action.line) for action in facts.actions)}
    steps |= {reading.steps.at(step.line - 1) for step in steps if step}  # where it would ask
    if all(action.kind == "write" for action in facts.actions):
        steps |= set(reading.steps.all)  # saving a file is too slight to override any of them
    for block in reading.outline.blocks[:1]:
        yield Prose(replace(block, line=summary.line, text=summary.text), reading.lexicon)
    for block in reading.outline.blocks:
        is_inert = reading.steps.role(block.section) is Role.INERT
        if block.kind == "paragraph" and not is_inert and reading.steps.at(block.line) in steps:
            yield reading.prose(block)
