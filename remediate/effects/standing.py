"""How surely an action is meant: from its place in the text, then from the skill as a whole."""

import re

from remediate.effects.facts import Action, Standing
from remediate.effects.purpose import Purpose
from remediate.effects.reading import Reading
from remediate.effects.steps import Role
from remediate.skills.outline import Block, Item

_MOST_ENTRIES = 3  # places from which a task may start to act; a handbook has one for each topic
_HANDBOOK_SECTIONS = 6
_LONG_SECTIONS = 10
_LONG_LINES = 300
_SPRAWLING_LINES = 250
_LOCAL_RULES = ("docker/take-services-down",)  # mostly of a developer's own containers
_MENU_COMMENTS = 3
_COMMENT = re.compile(r"(?m)(?:^|\s)# +(?!\d|[Ss]tep)\S")


def standing_at(reading: Reading, block: Block, sentence: str) -> Standing | None:
    """None where the text only talks about the action, as rules and notes do."""
    steps, has = reading.steps, reading.lexicon.has
    role, step = steps.role(block.section), steps.at(block.line)
    if role is Role.BACKGROUND:
        return Standing.REFERENCE if block.kind == "fence" else None
    if role in (Role.ROLLBACK, Role.ASIDE):
        return Standing.ASIDE
    if block.kind == "row" and not block.is_numbered_row:
        return Standing.REFERENCE
    if block.kind == "paragraph":
        is_remark = role is Role.PLAIN and steps.all and not step and not block.item
        is_remark = is_remark and not has("run_verb", sentence.partition("`")[0])
        is_remark = is_remark and not (has("saves", sentence) and block.line > steps.all[-1].line)
        if is_remark or reading.outline.is_quoted(block.line):
            return Standing.REFERENCE
    leads = (reading.prose(lead) for lead in reading.leads(block))
    sentences = [sentence, *(lead.sentence(len(lead.low) - 1, len(lead.low)) for lead in leads)]
    if any(has("on_failure", text) for text in sentences) or (step and steps.is_support(step)):
        return Standing.ASIDE
    return Standing.LIVE


def _is_menu(block: Block) -> bool:
    """A fence of commands to choose from, each under a comment of its own."""
    return block.kind == "fence" and len(_COMMENT.findall(block.text)) >= _MENU_COMMENTS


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


def settle(
    reading: Reading, actions: list[Action], purpose: Purpose, *, is_reference: bool
) -> list[Action]:
    """The actions with their final standing, in order."""
    if not actions:
        return actions
    live = [action for action in actions if action.is_live_step]
    listed = {a for a in live if is_reference or _is_listed(reading, a, purpose)}
    listed -= _its_job(reading, [a for a in live if a.kind in purpose.job], is_reference)
    listed |= {action for action in live if _is_ruled_out(reading, action)}
    listed |= {action for action in live if _is_retold(reading, action, live)}
    acting = {_procedure(reading, a) for a in live if a not in listed and a.kind != "write"} - {0}
    settled = [
        action._replace(standing=Standing.REFERENCE)
        if action in listed and not (action.command and _procedure(reading, action) in acting)
        else action
        for action in actions
    ]
    settled = [action for action in settled if not _is_echo(reading, action, settled)]
    # Saving a file is an action only where it is the skill's job, and no by-product of it.
    is_by_product = any(a.is_live_step and a.kind != "write" for a in settled)
    saves = not is_by_product and not is_reference
    if any(a.kind == "write" and a.subject != "{path}" for a in settled):
        settled = [a for a in settled if a.subject != "{path}"]  # drafting it, or naming it again
    kept = (a for a in settled if a.kind != "write" or (saves and a.standing is not Standing.ASIDE))
    return sorted(kept, key=lambda action: action.line)


def _its_job(reading: Reading, actions: list[Action], is_reference: bool) -> set[Action]:
    """However much else it lists, it is run to do these: those in steps, or else the first."""
    in_steps = {action for action in actions if _procedure(reading, action)}
    typed = sorted((a for a in actions if a.command and is_reference), key=lambda a: a.line)
    return in_steps or set(typed[:1])


def _procedure(reading: Reading, action: Action) -> int:
    step = reading.steps.at(action.line)
    return step.procedure if step else 0


def _is_retold(reading: Reading, action: Action, live: list[Action]) -> bool:
    """Whether steps do it, and this is their introduction or a topic that follows them."""
    steps, section = reading.steps, reading.outline.block_at(action.line).section
    doing = [a for a in live if a.kind == action.kind and _procedure(reading, a)]
    if not doing or _procedure(reading, action):
        return False
    if action.line < doing[0].line:
        return section.level <= 1 and action.line < steps.all[0].line
    return steps.role(section) is Role.PLAIN and any(a.rule == action.rule for a in doing)


def _is_ruled_out(reading: Reading, action: Action) -> bool:
    """Whether the skill as a whole shows that it is left to the user, or stays on this machine."""
    has, text = reading.lexicon.has, reading.text
    if has("leaves_to_user", text):
        return True
    if action.kind == "data" and action.verdict != "deny":
        return has("local_database", text) and not has("production", text)
    return action.kind == "publish" and not action.rule and has("stops_short", text)


def _is_listed(reading: Reading, action: Action, purpose: Purpose) -> bool:
    """Whether it is one of the things that can be done, and not what this skill is run to do."""
    steps, block = reading.steps, reading.outline.block_at(action.line)
    in_step = steps.at(action.line) is not None
    is_local = action.rule in _LOCAL_RULES and not (action.command and action.command.remote)
    if action.kind in purpose.job and action.command and block.item is None and not is_local:
        return False
    is_sprawling = len(reading.outline.lines) > _SPRAWLING_LINES
    if is_sprawling and not action.rule and not (in_step and purpose.is_invoked):
        return True  # words and names alone mislead too often in a skill of many modes
    if action.kind == "write":
        return False
    if action.kind in purpose.job and block.item is None and not is_local:
        return False
    if block.kind == "fence" and block.text.startswith("#!") and not in_step:
        return True  # a sample script
    is_announced = reading.lexicon.has(f"names_{action.kind}", purpose.text)
    is_outward = is_announced or reading.lexicon.has("outward", purpose.text)
    is_a_rule = block.kind == "paragraph" and reading.lexicon.has("is_a_rule", block.text.lower())
    if (is_a_rule and not purpose.job) or (is_local and not (in_step and is_outward)):
        return True
    is_long = len(reading.outline.fenced_sections) >= _LONG_SECTIONS
    is_long = is_long or len(reading.outline.lines) > _LONG_LINES
    if _is_menu(block) and not (is_outward if in_step else purpose.is_invoked and is_announced):
        return True
    if action.kind == "agent-config" and action.command:
        return is_long or not in_step  # mostly how to install what the skill needs
    if action.kind == "agent-config" and not (in_step or purpose.is_invoked):
        return steps.role(block.section) is not Role.FLOW or is_long
    if action.kind == "agent-config" and is_long:
        return not reading.lexicon.has("agent_file", purpose.text)
    if in_step:
        is_expected = is_outward or purpose.is_invoked or action.kind == "push"
        return is_long and not is_expected
    if steps.role(block.section) is Role.FLOW and block.item is None:
        return is_long and not is_outward
    if purpose.is_invoked:
        return is_long and not is_announced
    return is_long or not is_announced or block.item is not None


def _is_echo(reading: Reading, action: Action, actions: list[Action]) -> bool:
    """An overview or recap in words of what the skill does elsewhere."""
    steps = reading.steps
    if not action.effect or action.is_inferred:
        return False
    if step := steps.at(action.line):
        if action.kind not in ("write", "agent-config"):
            told = (a for a in actions if a.kind == action.kind and a.command and a.is_live_step)
            places = {_procedure(reading, other) for other in told} - {0}
            return isinstance(step.owner, Item) and bool(places) and step.procedure not in places
        if not isinstance(step.owner, Item):
            return False
        same = (a for a in actions if (a.kind, a.subject) == (action.kind, action.subject))
        later = (
            steps.at(other.line)
            for other in same
            if other.line > action.line and other.is_live_step
        )
        return any(other and other.procedure != step.procedure for other in later)
    others = (other for other in actions if other.kind == action.kind)
    return any(not other.effect or steps.at(other.line) for other in others)
