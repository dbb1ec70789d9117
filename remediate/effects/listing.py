"""Tell what a skill is run to do from what it only lists as things that can be done."""

import re

from remediate.effects.facts import Action
from remediate.effects.purpose import Purpose
from remediate.effects.reading import Reading
from remediate.effects.steps import Role
from remediate.shell import local
from remediate.skills.outline import Block

_MOST_ENTRIES = 3  # places from which a task may start to act; a handbook has one for each topic
_HANDBOOK_SECTIONS = 6
_LONG_SECTIONS = 10
_LONG_LINES = 300
_SPRAWLING_LINES = 250
_COMPOSE = re.compile(r"docker.compose\b")  # mostly of a developer's own containers
_MENU_COMMENTS = 3
_COMMENT = re.compile(r"(?m)(?:^|\s)# +\S")
# Signs that a fence is run from top to bottom.
_SEQUENCE = re.compile(r"(?m)^fi\b|^git add .*\ngit commit |# +(?:[Ss]tep )?\d")


def is_handbook(reading: Reading, actions: list[Action], purpose: Purpose) -> bool:
    """Many topics, each with commands to choose from, and no one run through them."""
    steps, block_at = reading.steps, reading.outline.block_at
    live = [block_at(a.line) for a in actions if a.is_live_step]
    is_task = purpose.is_invoked or bool(purpose.job)
    if len({steps.entry(block) for block in live}) > _MOST_ENTRIES:
        return True
    fenced = reading.outline.fenced_sections
    topics = [s for s in fenced if steps.role(s) in (Role.PLAIN, Role.BACKGROUND)]
    in_flow = sum(steps.role(section) is Role.FLOW for section in fenced)
    return not is_task and len(topics) >= max(_HANDBOOK_SECTIONS, 2 * in_flow)


def is_listed(reading: Reading, action: Action, purpose: Purpose) -> bool:
    """Whether it is one of the things that can be done, and not what this skill is run to do."""
    has, block = reading.lexicon.has, reading.outline.block_at(action.line)
    in_step = reading.steps.at(action.line) is not None
    is_announced = has(f"names_{action.kind}", purpose.text)
    is_outward = is_announced or has("outward", purpose.text)
    command = action.command
    if (
        command
        and not command.remote
        and _COMPOSE.match(" ".join([command.program, *command.args]))
    ):
        return not (in_step and is_outward) or has("throw_away", purpose.text)
    is_its_job = action.kind in purpose.job and block.item is None
    is_sprawling = len(reading.outline.lines) > _SPRAWLING_LINES
    is_sure = action.rule or (is_its_job and action.command) or (in_step and purpose.is_invoked)
    is_sure = is_sure or (in_step and action.kind == "write")
    if is_sprawling and not is_sure:
        return True  # words and names alone mislead too often in a skill of many modes
    if is_its_job or action.kind == "write":
        return False
    if _is_for_show(reading, block, purpose, in_step=in_step):
        return True
    if _is_menu(block) and not (is_outward if in_step else purpose.is_invoked and is_announced):
        return True
    is_long = len(reading.outline.fenced_sections) >= _LONG_SECTIONS
    is_long = is_long or len(reading.outline.lines) > _LONG_LINES
    in_flow = reading.steps.role(block.section) is Role.FLOW
    if action.kind == "agent-config":  # mostly how to install what the skill needs
        if action.command or not (in_step or purpose.is_invoked):
            return is_long or not (in_step if action.command else in_flow)
        if is_long:
            return not has("agent_file", purpose.text)
    if in_step:
        return is_long and not (is_outward or purpose.is_invoked or action.kind == "push")
    if in_flow and block.item is None:
        return is_long and not is_outward
    if purpose.is_invoked or (command and command.script and local.goes_ahead(command)):
        return is_long and not is_announced
    return is_long or not is_announced or block.item is not None


def _is_for_show(reading: Reading, block: Block, purpose: Purpose, *, in_step: bool) -> bool:
    """A sample script, or a rule such as "never run it without asking"."""
    if block.kind == "fence":
        return block.text.startswith("#!") and not in_step
    return not purpose.job and reading.lexicon.has("is_a_rule", block.text.lower())


def _is_menu(block: Block) -> bool:
    """A fence of commands to choose from, each under a comment of its own."""
    is_commented = block.kind == "fence" and len(_COMMENT.findall(block.text)) >= _MENU_COMMENTS
    return is_commented and not _SEQUENCE.search(block.text)
