"""The text of the two skills that a split makes."""

import re
from collections.abc import Iterable

from remediate.effects.facts import Facts
from remediate.effects.steps import Role, Step
from remediate.passes.split import permissions
from remediate.passes.split.cut import Cut
from remediate.passes.wording import Wording, inert
from remediate.passes.wrapping import wrap_width, wrapped
from remediate.skills.header import Header, scalar, tool_list
from remediate.skills.outline import HAND_OVER, TAKE_OVER, Block
from remediate.skills.skill import EXECUTE, Skill
from remediate.skills.tree import Tree, join

_ARGUMENTS = re.compile(r"\$\{?ARGUMENTS|\$\d")
_SKILL_FOLDER = "${CLAUDE_SKILL_DIR}"
_RELATIVE_PATH = re.compile(
    r"""(?<![\w./${}~:<>-])(?:\./)?([\w-][\w.-]*(?:/[\w.-]+)*/?)(?![\w/])"""
)
_KEPT_KEYS = ("argument-hint", "arguments", "model", "effort", "shell", "license", "hooks")


def dry_run_half(facts: Facts, cut: Cut, say: Wording) -> str:
    skill = facts.skill
    arguments = _arguments(skill)
    note = say(
        "split.hand_over",
        tear_down=say("split.tear_down", steps=_names(cut.tear_down, say)) if cut.tear_down else "",
        values=_values(facts, cut, say),
        command=f"/{inert(skill.command_name)}{EXECUTE} {arguments}".strip(),
        arguments=say("split.arguments") if arguments else "",
    ) + say("split.unasked")
    if cut.secrets:
        note += say("split.secrets", names=say("split.separator").join(cut.secrets))
    moved = _moved_lines(facts, cut)
    dropped = moved | _early_checkpoints(facts, cut)
    text = _assemble(skill, 1, dropped, cut.step.line, f"{note} {HAND_OVER}")
    rules = permissions.rules_against_moved(facts, moved)
    return Header(skill.path, text).with_tools("disallowed-tools", rules)


def execute_half(facts: Facts, cut: Cut, say: Wording, tree: Tree) -> str:
    skill, header = facts.skill, facts.skill.header
    name = inert(skill.command_name)
    set_up = say("split.set_up", steps=_names(cut.set_up, say)) if cut.set_up else ""
    note = say("split.take_over", skill=name, values=_values(facts, cut, say), set_up=set_up)
    left = _lines(cut.dry_run_only) | _early_checkpoints(facts, cut)
    first = skill.text.count("\n", 0, header.body_start) + 1
    body = _assemble(skill, first, left, cut.steps[0].line, f"{note} {TAKE_OVER}")
    lines = [] if skill.is_command else [f"name: {scalar(skill.name + EXECUTE)}"]
    lines.append(f"description: {scalar(say('split.description', skill=name))}")
    for key in _KEPT_KEYS:
        value = header.values.get(key)
        is_requoted = isinstance(value, str) and not header.is_valid_yaml
        lines += [f"{key}: {scalar(header.get(key))}"] if is_requoted else header.block(key)
    lines.append("disable-model-invocation: true")
    for key, tools in permissions.tools_for_real_run(facts):
        lines += tool_list(key, tools) if tools else []
    opening = header.newline.join(["---", *lines, "---", "", ""])
    return opening + _rebased(skill, body.lstrip("\ufeff\r\n"), tree)


def _arguments(skill: Skill) -> str:
    """How to write the skill's arguments after its name, or "" if it takes none."""
    hint = skill.header.values.get("argument-hint")
    hint = f"[{' '.join(skill.header.tools('argument-hint'))}]" if isinstance(hint, list) else hint
    if isinstance(hint, str):
        hint = re.sub(r"\s*\(.*\)$", "", hint)  # a remark, such as "(default: main)"
        return inert(hint.replace("<", "{").replace(">", "}"))
    return "{arguments}" if _ARGUMENTS.search(skill.text) else ""


def _names(steps: list[Step], say: Wording) -> str:
    return say("split.separator").join(map(say.step, steps))


def _values(facts: Facts, cut: Cut, say: Wording) -> str:
    """What crosses the cut: arguments, variables, and the results of the steps that stay."""
    reading = facts.reading
    left = cut.dry_run_only
    later = "\n".join(reading.outline.lines[cut.step.line - 1 :]).lower()
    shown = [
        step
        for step in left
        if any(step.line <= line <= step.end for line in cut.preview)
        or (step.name and re.search(rf"{re.escape(step.name.lower())}(?!\d)", later))
    ]
    hint = _arguments(facts.skill)
    named = f" {hint}" if hint != "{arguments}" else ""
    values = [say("split.value_arguments") + named] if hint else []
    if any(run.command.program == "cd" and run.line < cut.step.line for run in reading.runs):
        values.append(say("split.value_folder"))
    values += cut.variables
    values += [say("split.value_result", step=say.step(step)) for step in shown or left[-1:]]
    return say("split.separator").join([*values, say("split.value_choices")])


def _lines(parts: Iterable[Step | Block]) -> set[int]:
    return {line for part in parts for line in range(part.line, part.end + 1)}


def _moved_lines(facts: Facts, cut: Cut) -> set[int]:
    """The steps from the cut on, and the later sections on the real run: a rollback, a report."""
    outline, steps = facts.reading.outline, facts.reading.steps
    moved = _lines(s for s in cut.steps if s.line >= cut.step.line and s not in cut.tear_down)
    acting = [outline.block_at(action.line) for action in facts.actions]
    acting += [block for block in outline.blocks if steps.role(block.section) is Role.ROLLBACK]
    headings = (block for block in outline.blocks if block.kind == "heading")
    acting += [b for b in headings if facts.reading.lexicon.has("closing_report", b.text.lower())]
    for block in acting:
        if block.line > cut.steps[-1].end:
            start = max(block.section.line, cut.steps[-1].end + 1)
            is_whole = block.section.line > cut.steps[-1].end
            end = block.section.end if is_whole else _own_end(facts, start, block.section.end)
            moved.update(range(start, end + 1))
    return moved


def _early_checkpoints(facts: Facts, cut: Cut) -> set[int]:
    """The lines of our own checkpoints that stand before the cut, and ask about what is moved."""
    asking = {action.gate_line for action in facts.actions if action.line >= cut.step.line}
    early = (b for b in facts.reading.outline.ours if b.line in asking and b.line < cut.step.line)
    return _lines(block for block in early if not (block.item and block.item.line == block.line))


def _own_end(facts: Facts, start: int, end: int) -> int:
    headings = (b.line for b in facts.reading.outline.between(start, end) if b.kind == "heading")
    return next(headings, end + 1) - 1


def _assemble(skill: Skill, first: int, dropped: set[int], note_line: int, note: str) -> str:
    """The skill's lines from `first` on, less `dropped`, with a paragraph above `note_line`."""
    blank = skill.header.newline[:-1]
    kept: list[str] = []
    for number, line in enumerate(skill.outline.lines[first - 1 :], first):
        if number == note_line:
            kept += [blank] if kept and kept[-1].strip() else []
            kept += [*(part + blank for part in wrapped(note, wrap_width(skill.outline))), blank]
        is_gap = number - 1 in dropped and not line.strip() and not (kept and kept[-1].strip())
        if number not in dropped and not is_gap:
            kept.append(line)
    text = "\n".join(kept)
    is_cut_short = bool(dropped & {len(skill.outline.lines), len(skill.outline.lines) - 1})
    return text.rstrip("\r\n") + skill.header.newline if is_cut_short else text


def _rebased(skill: Skill, body: str, tree: Tree) -> str:
    """Bundled files stay where they are, so paths to them go through the first skill's folder."""
    if skill.is_command:
        return body

    def through_sibling(path: re.Match[str]) -> str:
        is_path = "/" in path[1] or "." in path[1].rstrip(".")
        is_bundled = is_path and tree.exists(join(skill.folder, path[1].rstrip(".")))
        return f"../{skill.name}/{path[0]}" if is_bundled and path[1] != "SKILL.md" else path[0]

    body = _RELATIVE_PATH.sub(through_sibling, body)
    return body.replace(_SKILL_FOLDER, f"{_SKILL_FOLDER}/../{skill.name}")
