"""Where a procedure divides into its preview and its real run."""

import re
from typing import NamedTuple

from remediate.effects.facts import RERUN, Action, Facts
from remediate.effects.reading import Reading
from remediate.effects.steps import Role, Step
from remediate.model import Layer, SkillClass
from remediate.shell.commands import Command
from remediate.shell.local import goes_ahead, looks_like_preview

_HARD_TO_UNDO = ("publish", "deploy", "data", "delete")
SECRET = re.compile(r"TOKEN|SECRET|PASS|KEY|CREDENTIAL", re.I)
_ASSIGNMENT = re.compile(r"(?m)(?:^|[`;] ?|&& )[ \t]*(?:export )?([A-Za-z_]\w*)=")


class Cut(NamedTuple):
    steps: list[Step]  # the whole procedure
    step: Step  # the first that moves
    action: Action
    preview: tuple[int, ...]  # the line that shows a preview, if there is one
    set_up: list[Step]  # in both halves
    tear_down: list[Step]
    variables: list[str]  # set before the cut, outside the set-up, and used after it
    secrets: list[str]

    @property
    def before(self) -> list[Step]:
        return self.steps[: self.steps.index(self.step)]

    @property
    def dry_run_only(self) -> list[Step]:
        return [step for step in self.before if step not in self.set_up]


def find_cut(facts: Facts, *, is_asked: bool, label: str | None) -> Cut | str:
    """The cut, or why the skill has none."""
    reading = facts.reading
    live = [action for action in facts.actions if action.is_live_step]
    if not live or facts.skill_class is not SkillClass.DESTRUCTIVE:
        return "it has no risky step to move"
    first = reading.steps.at(live[0].line)
    if first is None:
        return "its first risky action is not in a numbered step"
    steps = reading.steps.procedure(first)
    step = next((s for s in steps if s.label == label), None) if label else first
    if step is None or step.line > first.line:
        return f"it has no step {label} at or before its first risky step, {first.label}"
    step = step if label else _approved_from(facts, live[0], steps, step)
    before = steps[: steps.index(step)]
    if not before:
        return "no step comes before its first risky step"
    preview = _preview(reading, before, live[0])
    if label is None and _only_asks(reading, before[-1], live[0], preview) and before[:-1]:
        step = before.pop()  # a yes belongs with what it approves
    if not is_asked and (live[0].gate is Layer.CHECKPOINT or reading.outline.ours):
        return "it already asks before it acts"
    tags = any(run.command.args[:1] == ["tag"] for run in reading.runs)
    goes_on = any(a.kind in _HARD_TO_UNDO and reading.steps.at(a.line) in steps for a in live)
    releases = (
        live[0].kind == "push" and facts.job and (goes_on or (tags and "publish" in facts.job))
    )
    if not is_asked and not (preview and (releases or _is_hard_to_undo(facts, live[0]))):
        return "it has no preview followed by an action that is hard to undo"

    after = _text(reading, step.line, len(reading.outline.lines))
    used = {
        s: [v for v in _assigned(reading, s) if re.search(rf"\$\{{?{v}\b", after)] for s in before
    }
    set_up = [
        s
        for s in before
        if reading.steps.is_support(s)
        or reading.lexicon.has("enters_folder", s.title)
        or (any(map(SECRET.search, used[s])) and not any(s.line <= n <= s.end for n in preview))
    ]
    carried = [name for s in before if s not in set_up for name in used[s]]
    secrets = [name for s in before for name in _assigned(reading, s) if SECRET.search(name)]
    tear_down = reading.steps.tear_down(step)
    return Cut(
        steps, step, live[0], preview, set_up, tear_down, list(dict.fromkeys(carried)), secrets
    )


def _approved_from(facts: Facts, action: Action, steps: list[Step], acting: Step) -> Step:
    """Edits after the preview and its go-ahead, such as a version bump, belong to the real run."""
    runs = facts.reading.runs_between(steps[0].line, acting.line - 1)
    lines = [run.line for run in runs if _previews(run.command, action)]
    lines += [action.gate_line] if action.gate is Layer.SENTENCE else []
    shown = facts.reading.steps.at(max(lines, default=0))
    if shown is None or shown not in steps:
        return acting
    has_edits = any(e.is_certain and shown.end < e.line < acting.line for e in facts.edits)
    return steps[steps.index(shown) + 1] if has_edits else acting


def _is_hard_to_undo(facts: Facts, action: Action) -> bool:
    """A program that only makes a file may have a dry run too."""
    makes = facts.reading.lexicon.has("creates", facts.skill.name)
    is_guess = not (action.rule or facts.job) and (makes or action.effect == RERUN)
    return action.kind in _HARD_TO_UNDO and not is_guess


def _preview(reading: Reading, before: list[Step], action: Action) -> tuple[int, ...]:
    """A dry-run or plan command; or a summary that is put to the user for approval."""
    start, end = before[0].line, before[-1].end
    if runs := [run for run in reading.runs_between(start, end) if _previews(run.command, action)]:
        return (runs[-1].line,)
    has = reading.lexicon.has
    for step in reversed(before):
        blocks = [b for b in reading.outline.between(step.line, step.end) if b.kind != "fence"]
        is_approved_here = action.gate and step.line <= action.gate_line <= step.end
        shown = [block for block in blocks if has("shows", reading.prose(block).low)]
        is_approved = is_approved_here or (action.gate and has("shows", step.title[:30]))
        is_put = step is before[-1] and any(has("shows_user", reading.prose(b).low) for b in shown)
        if (is_approved and shown) or is_put or has("preview", step.title[:30]):
            is_inert = reading.steps.role(blocks[0].section) is Role.INERT
            return () if is_inert else ((shown or blocks)[0].line,)
    return ()


def _previews(command: Command, action: Action) -> bool:
    """It says so, or it is the action's script without the flag that makes it act."""
    real = action.typed
    is_bare = real is not None and real.script == command.script and goes_ahead(real)
    return looks_like_preview(command) or (is_bare and bool(command.script))


def _only_asks(reading: Reading, step: Step, action: Action, preview: tuple[int, ...]) -> bool:
    if any(step.line <= line <= step.end for line in preview):
        return False
    shows = reading.lexicon.has("shows", _text(reading, step.line, step.end).lower())
    return action.gate_line == step.line or (step.line < action.gate_line <= step.end and not shows)


def _text(reading: Reading, first: int, last: int) -> str:
    return "\n".join(reading.outline.lines[first - 1 : last])


def _assigned(reading: Reading, step: Step) -> list[str]:
    return list(dict.fromkeys(_ASSIGNMENT.findall(_text(reading, step.line, step.end))))
