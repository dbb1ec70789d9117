"""Introductions, overviews and recaps, which tell again of what a skill's steps do."""

from collections import defaultdict

from remediate.effects.facts import Action
from remediate.effects.reading import Reading
from remediate.effects.steps import Role
from remediate.skills.outline import Item


def retold(reading: Reading, live: list[Action]) -> set[Action]:
    """Those that steps do, where they stand in the introduction or under another topic."""
    steps, block_at = reading.steps, reading.outline.block_at
    in_steps = [action for action in live if steps.at(action.line)]
    first = {action.kind: action.line for action in reversed(in_steps)}
    rules = {(action.kind, action.rule) for action in in_steps}

    def is_retold(action: Action) -> bool:
        section = block_at(action.line).section
        if section.level <= 1 and action.line < first[action.kind]:
            return action.line < steps.all[0].line
        is_topic = steps.role(section) is Role.PLAIN and not steps.branch(block_at(action.line))
        is_above = action.line < steps.all[0].line and block_at(action.line).kind != "fence"
        return is_topic and (is_above or (action.kind, action.rule) in rules)

    beside = {a for a in live if a.kind in first and not steps.at(a.line) and is_retold(a)}
    return beside | _outlined(reading, in_steps)


def _outlined(reading: Reading, in_steps: list[Action]) -> set[Action]:
    """Those in a list of one-liners, above the steps that spell them out."""
    steps, block_at = reading.steps, reading.outline.block_at
    fenced = {a.rule: a.line for a in in_steps if block_at(a.line).kind == "fence"}
    ends = {step.procedure: step.end for step in steps.all}
    detailed = {step.procedure for step in steps.all if step.end > step.line + 1}

    def is_outlined(action: Action) -> bool:
        procedure = steps.procedure_at(action.line)
        is_spelled_out = procedure not in detailed and fenced.get(action.rule, 0) > ends[procedure]
        return is_spelled_out and not steps.branch(block_at(action.line))

    return {action for action in in_steps if action.rule and is_outlined(action)}


def without_echoes(reading: Reading, actions: list[Action]) -> list[Action]:
    """Less those that only say in words what is done elsewhere."""
    steps = reading.steps
    firm = {a.kind for a in actions if not a.effect or steps.at(a.line)}
    typed: dict[str, set[int]] = defaultdict(set)  # the procedures with a command, by kind
    last: dict[tuple[str, str], int] = {}  # the last procedure that changes each file
    for action in sorted(actions, key=lambda action: action.line):
        if action.is_live_step and (procedure := steps.procedure_at(action.line)):
            typed[action.kind].update([procedure] if action.command else [])
            last[action.kind, action.subject] = procedure

    def is_echo(action: Action) -> bool:
        step = steps.at(action.line)
        if step is None:
            return action.kind in firm or reading.document.is_dry_run
        if not isinstance(step.owner, Item):
            return False
        if action.kind in ("write", "agent-config"):
            return last.get((action.kind, action.subject), 0) > step.procedure
        return bool(typed[action.kind]) and step.procedure not in typed[action.kind]

    return [a for a in actions if not a.effect or a.is_inferred or not is_echo(a)]
