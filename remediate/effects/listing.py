"""Tell what a skill is run to do from what it only lists as things that can be done."""

import re

from remediate.effects.facts import Action
from remediate.effects.purpose import Purpose
from remediate.effects.reading import Reading
from remediate.effects.steps import Role, headline
from remediate.skills.outline import Block, Outline

_MOST_ENTRIES = 3  # places from which a task may start to act; a handbook has one for each topic
_HANDBOOK_SECTIONS = 6
_LONG_LINES = 250
_LONG_SECTIONS = 10
_COMPOSE = re.compile(r"docker.compose\b")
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
    in_flow = in_step or (reading.steps.role(block.section) is Role.FLOW and block.item is None)
    is_announced = has(f"names_{action.kind}", purpose.text)
    is_outward = is_announced or has("outward", purpose.text)
    title = headline(block.section.title.lower())
    is_titled = block.section.level > 1 and any(has(f"title_{k}", title) for k in purpose.job)
    is_its_job = (action.kind in purpose.job or is_titled) and block.item is None
    is_long = _is_long(reading.outline)

    if _is_local_compose(action):
        is_meant = (in_step and is_outward) or (action.verdict == "deny" and is_announced)
        return not is_meant or has("throw_away", purpose.text)
    if action.kind == "write":
        return is_long and not (in_step or purpose.is_invoked)
    # In a skill of many modes, words and names alone mislead too often.
    is_named = is_its_job or (in_step and (is_announced or has(f"title_{action.kind}", title)))
    is_sure = action.rule or (is_named and action.command) or (in_step and purpose.is_invoked)
    if is_its_job or (is_long and not is_sure):
        return is_long and not is_sure
    if _is_for_show(reading, block, purpose, in_step=in_step):
        return True
    if _is_menu(block) and not (in_step and is_outward):
        return True
    if action.kind == "agent-config":  # mostly how to install what the skill needs
        is_placed = in_step or (not action.command and (in_flow or purpose.is_invoked))
        return not is_placed or (is_long and not has("agent_file", f"{purpose.text} {title}"))
    if in_flow or purpose.is_invoked:
        return is_long and not (
            is_outward or (in_step and (purpose.is_invoked or action.kind == "push"))
        )
    return is_long or not is_announced or block.item is not None


def _is_long(outline: Outline) -> bool:
    return len(outline.lines) > _LONG_LINES or len(outline.fenced_sections) >= _LONG_SECTIONS


def _is_local_compose(action: Action) -> bool:
    """Those are mostly a developer's own containers."""
    command = action.command
    words = " ".join([command.program, *command.args]) if command and not command.remote else ""
    return _COMPOSE.match(words) is not None


def _is_for_show(reading: Reading, block: Block, purpose: Purpose, *, in_step: bool) -> bool:
    """A sample script, or a rule such as "never run it without asking"."""
    if block.kind == "fence":
        return block.text.startswith("#!") and not in_step
    return not purpose.job and reading.lexicon.has("is_a_rule", block.text.lower())


def _is_menu(block: Block) -> bool:
    """A fence of commands to choose from, each under a comment of its own."""
    is_commented = block.kind == "fence" and len(_COMMENT.findall(block.text)) >= _MENU_COMMENTS
    return is_commented and not _SEQUENCE.search(block.text)
