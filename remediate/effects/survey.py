"""The risky actions and local edits in one Markdown file."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from remediate.effects import limits
from remediate.effects.commands import Follower
from remediate.effects.facts import Action, Edit, Standing
from remediate.effects.prose import question_in
from remediate.effects.reading import Order, Reading, Run
from remediate.effects.real_run import real_runs
from remediate.effects.saving import agent_files, is_to_scratch, saved_document
from remediate.effects.standing import standing_at
from remediate.effects.steps import MAIN_PATH, Role, Step
from remediate.effects.tools import tool_actions
from remediate.model import Evidence
from remediate.shell import local
from remediate.shell.catalogue import is_preview
from remediate.skills.outline import Block, Section

# Effects that have a question of their own.
_KINDS = {
    **dict.fromkeys(("pull-request", "merge"), "push"),
    **dict.fromkeys(("issue", "comment", "request"), "send"),
}
_GIT = re.compile(r"(?i)\b(?:git|commit|branch|remote|origin|rebase|fork|conflict|tags?\b|prs?\b)")
_FILE = re.compile(r"\w\.md(?![a-z])")
_OBJECT_CHARS = 40
_MOST_BLOCKS_TO_QUESTION = 6
_FIRST_CJK = "\u2e80"


@dataclass
class Survey:
    actions: list[Action] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    unknown: list[Evidence] = field(default_factory=list)
    opaque: list[Evidence] = field(default_factory=list)


def survey(reading: Reading, follower: Follower) -> Survey:
    found = Survey()
    for run in reading.runs:
        _add_run(found, reading, follower, run)
        limits.ACTIONS.check(reading.document.path, len(found.actions))
    unknown = {e.line for e in found.unknown if e.path == reading.document.path}
    found.actions += list(real_runs(reading, unknown, found.actions)) if unknown else []
    found.actions += tool_actions(reading)
    by_unit: dict[Step | Section, list[Action]] = defaultdict(list)
    for action in found.actions:
        by_unit[_unit(reading, action.line)].append(action)
    for order in reading.orders:
        if _is_edit(reading, order):
            evidence = reading.document.evidence(order.line)
            found.edits.append(Edit(order.line, evidence, is_certain_edit(reading, order)))
        if ordered := _action_of(reading, order, by_unit):
            found.actions.append(ordered)
            by_unit[_unit(reading, ordered.line)].append(ordered)
            limits.ACTIONS.check(reading.document.path, len(found.actions))
    found.actions = sorted(dict.fromkeys(found.actions), key=lambda action: action.line)
    found.edits.sort()
    return found


def is_certain_edit(reading: Reading, order: Order) -> bool:
    """What names its file, commits, opens a step or is approved; other verbs may be advice."""
    has, words = reading.lexicon.has, order.words.lower()
    step = reading.steps.at(order.line)
    opens_a_step = step is not None and step.line == order.line
    is_specific = has("commits", words) or _names_a_document(order)
    if opens_a_step or is_specific or has("approved", order.sentence):
        return True
    return order.effect == "save" and not has("creates", words) and order.block.kind != "heading"


def _add_run(found: Survey, reading: Reading, follower: Follower, run: Run) -> None:
    evidence = reading.document.evidence(run.line)
    effects = follower.effects(run.command, evidence)
    found.edits += [Edit(run.line, write) for write in effects.writes[:1]]
    found.unknown += effects.unknown
    found.opaque += effects.opaque
    own = (path for path in run.command.writes if reading.lexicon.has("agent_file", path.lower()))
    target = next(own, "") if run.command.writes else ""
    if not (effects.risky or target):
        return
    standing = Standing.LIVE if run.at_load else standing_at(reading, run.block, run.sentence)
    is_guess = not any(effect.rule for effect in effects.risky)
    if standing is None or (is_guess and _only_previews(reading, run)):
        return
    if local.is_slight(run.command) and not reading.lexicon.has("approved", run.sentence):
        standing = Standing.REFERENCE
    if target:
        action = Action("agent-config", evidence, run.line, standing, at_load=run.at_load)
        found.actions.append(action._replace(subject=target))
    typed = _wrapper_of(reading, run) or run
    for kind, where, command, rule, verdict in effects.risky:
        via = typed.command if command is not typed.command else None
        action = Action(kind, where, typed.line, standing, command, rule, verdict, via, run.at_load)
        found.actions.append(action)


def _wrapper_of(reading: Reading, run: Run) -> Run | None:
    """The command in the fence above, where "This runs…" says that it starts this one."""
    fence = _fence_described(reading, run.block)
    if fence is None or not reading.lexicon.has("this_runs", run.block.text.lower()):
        return None
    above = reading.runs_between(fence.line, fence.end)
    return next((other for other in above if local.may_act(other.command)), None)


def _only_previews(reading: Reading, run: Run) -> bool:
    """A name is weak evidence: the sentence outweighs it, as does an `--apply` that is left out.

    And `apply` needs a `plan` beside it.
    """
    command = run.command
    if reading.lexicon.has("preview", run.sentence.partition("`")[0]):
        return True
    if "..." in command.args or local.is_harmless_name(*(w for w in command.args if "-only" in w)):
        return True
    if command.script in reading.switched and not local.is_switched_on(command):
        return True
    if "apply" not in command.args[:3]:
        return False
    return command.program not in reading.previewed and "--confirm" not in command.args


def _is_edit(reading: Reading, order: Order) -> bool:
    if order.effect != "edit":
        is_by_command = order.block.ends_in_colon and is_to_scratch(order)
        is_done = not (is_by_command or order.block.text.startswith("[ ]"))
        return order.effect == "save" and is_done
    role = reading.steps.role(order.block.section)
    if order.block.kind == "heading":
        return role is Role.FLOW
    if role is Role.BACKGROUND and _names_a_document(order):
        return True  # a note such as "When you learn something, update memory.md"
    is_remedy = role is Role.ASIDE and not order.start and order.block.item is None
    return order.block.kind == "paragraph" and (role in MAIN_PATH or is_remedy)


def _names_a_document(order: Order) -> bool:
    """As its object, which in Japanese and Korean comes before the verb."""
    said = order.words[:_OBJECT_CHARS] if order.words[0].isascii() else order.sentence
    return order.effect == "edit" and _FILE.search(said) is not None


def _action_of(
    reading: Reading, order: Order, by_unit: dict[Step | Section, list[Action]]
) -> Action | None:
    """None if it is harmless, or restates an action that its step or section already has."""
    block, steps = order.block, reading.steps
    is_in_flow = steps.role(block.section) is Role.FLOW or steps.at(block.line) is not None
    kind, subject = _KINDS.get(order.effect, order.effect), ""
    if kind in ("save", "edit"):
        if not is_in_flow and steps.role(block.section) is not Role.PLAIN:
            return None
        subject = agent_files(reading, order)
        kind = "agent-config" if subject else "write"
        if not (subject := subject or saved_document(reading, order)):
            return None
    elif kind != "delete" and reading.lexicon.has("stays_here", order.words.lower()):
        return None
    standing = standing_at(reading, block, order.sentence)
    if standing is None or reading.lexicon.has("preview", order.sentence):
        return None
    unit = _unit(reading, order.line)
    is_title = block.kind == "heading" or (block.item is not None and block.item.lead is block)
    for other in by_unit[unit]:
        is_its_command = not other.effect and (
            other.kind == kind or (is_title and other.kind != "send")
        )
        if is_its_command or (other.effect, other.subject) == (order.effect, subject):
            return None
    runs = (run.command for run in reading.runs_between(unit.line, unit.end))
    if (block.kind == "heading" and not is_in_flow) or (is_title and any(map(is_preview, runs))):
        return None
    if order.effect == "push" and not _may_be_about_git(reading, unit):
        return None
    line = _after_confirmation(reading, order, unit) if is_title or subject else order.line
    line = fence.line if (fence := _fence_described(reading, block)) else line
    evidence = reading.document.evidence(order.line)
    return Action(kind, evidence, line, standing, subject=subject, effect=order.effect)


@lru_cache(maxsize=1)
def _may_be_about_git(reading: Reading, unit: Step | Section) -> bool:
    near = " ".join(reading.outline.lines[max(unit.line - 4, 0) : unit.end])
    return _GIT.search(near) is not None or max(near, default="") >= _FIRST_CJK


def _fence_described(reading: Reading, block: Block) -> Block | None:
    """Right under a fence, a remark in brackets or "This runs…" says what that fence does."""
    above = reading.outline.blocks[block.index - 1] if block.index else block
    if block.kind == "fence" or above.kind != "fence":
        return None
    is_remark = block.text.startswith(("(", "（")) and block.text.endswith((")", "）"))
    return above if is_remark or reading.lexicon.has("this_runs", block.text.lower()) else None


def _after_confirmation(reading: Reading, order: Order, unit: Step | Section) -> int:
    """A step often opens with what it does and then asks; it is done after the question."""
    if reading.lexicon.has("approved", order.sentence):
        return order.line
    end = order.block.item.end if order.block.item else min(unit.end, order.block.section.end)
    for block in reading.outline.between(order.block.end + 1, end):
        text = reading.prose(block).low if block.kind == "paragraph" else ""
        if block.index > order.block.index + _MOST_BLOCKS_TO_QUESTION:
            break
        has = reading.lexicon.has
        asks = "askuserquestion" in text or (has("confirm", text) and not has("approved", text))
        if asks or question_in(text):
            return block.line
    return order.line


def _unit(reading: Reading, line: int) -> Step | Section:
    return reading.steps.at(line) or reading.outline.block_at(line).section
