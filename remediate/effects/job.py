"""A skill that is named for an action does it somewhere, if only through a program that is unknown.

name: deploy             ## Step 3: Deploy
description: Deploy…     make prod-up
"""

from collections.abc import Iterator

from remediate.effects.facts import INFERRED, Action
from remediate.effects.reading import Reading, Run
from remediate.effects.standing import standing_at
from remediate.effects.steps import MAIN_PATH, headline
from remediate.shell import local
from remediate.skills.outline import Block

_SHORT_TITLE = 12  # "Deployment" is where it happens; "Deployment targets" is not


def job_actions(reading: Reading, kinds: tuple[str, ...], known: list[Action]) -> list[Action]:
    """The actions of these kinds that only the skill's name makes recognisable."""
    taken = {action.line for action in known if action.command}
    found = [*known]
    for kind, run in _candidates(reading, kinds, taken):
        if not run.at_load and local.serves(kind, run.command):
            found += _action(reading, kind, run.block, run.line, run.sentence)
            taken.add(run.line)
    has_command = any(action.is_live_step and action.command for action in known)
    for block, end in reversed(list(_titles(reading))) if kinds else ():
        title = headline(block.text.lower())
        kind = next((k for k in kinds if reading.lexicon.has(f"title_{k}", title)), "")
        is_bare = not kind and not has_command and reading.lexicon.has("title_any", title)
        is_open = not any(block.line <= a.line <= end and a.kind != "write" for a in found)
        if is_open and (is_bare or (kind and not reading.lexicon.has("preparing", title))):
            found += _titled(reading, kind or kinds[0], block, end, has_command=has_command)
    return found[len(known) :]


def _candidates(
    reading: Reading, kinds: tuple[str, ...], taken: set[int]
) -> Iterator[tuple[str, Run]]:
    """A step that is named for production deploys, whatever the skill is named for."""
    for run in reading.runs if kinds else ():
        title = run.block.section.title.lower()
        for kind in ("deploy", *kinds) if reading.lexicon.has("production", title) else kinds:
            if run.line not in taken:
                yield kind, run


def _titles(reading: Reading) -> Iterator[tuple[Block, int]]:
    """Each heading and numbered item on the main path, with the line at which its text ends."""
    steps = reading.steps
    for block in reading.outline.blocks:
        section, item = block.section, block.item
        if steps.role(section) not in MAIN_PATH:
            continue
        if block.kind == "heading" and section.level > 1:
            yield block, section.end
        elif item and item.lead is block and item.number is not None:
            step = steps.at(block.line)
            yield block, step.end if step and step.owner is item else item.end


def _titled(
    reading: Reading, kind: str, title: Block, end: int, *, has_command: bool
) -> list[Action]:
    """At the first command that may do it; at the title, in a step that is all words."""
    runs = reading.runs_between(title.line, end)
    if run := next((run for run in runs if local.may_act(run.command)), None):
        return _action(reading, kind, run.block, run.line, run.sentence)
    prose = reading.prose(title)
    is_step = reading.steps.at(title.line) or len(prose.low) <= _SHORT_TITLE
    if runs or has_command or not is_step or not reading.is_meant(title):
        return []
    verbs = reading.lexicon.spans(f"title_{kind}", prose.low) or [(0, 0)]
    return _action(reading, kind, title, title.line, "") if prose.is_meant(*verbs[0]) else []


def _action(reading: Reading, kind: str, block: Block, line: int, sentence: str) -> list[Action]:
    standing = standing_at(reading, block, sentence)
    evidence = reading.document.evidence(line)
    return [Action(kind, evidence, line, standing, effect=INFERRED)] if standing else []
