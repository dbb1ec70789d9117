"""Ask with AskUserQuestion before the first risky action of each procedure.

 ## Step 3: Push
+**Checkpoint:** Right before the action below, if you take it, ask with AskUserQuestion: …
"""

from functools import partial

from remediate.effects import gates
from remediate.effects.facts import Action, Facts, Standing
from remediate.effects.repository import Repository
from remediate.effects.steps import MAIN_PATH
from remediate.effects.unattended import no_prompt_flag
from remediate.model import Decision, Evidence, Layer, SkillClass, Status
from remediate.passes.checkpoint.placement import Spot, place
from remediate.passes.checkpoint.question import checkpoint_text
from remediate.passes.checkpoint.splice import insert
from remediate.passes.wording import Wording
from remediate.skills.outline import TOOL


def decide(facts: Facts, repository: Repository) -> Decision:
    skill, reading = facts.skill, facts.reading
    decision = partial(Decision, "checkpoint", skill.path)
    actions = [action for action in facts.actions if action.kind in repository.config.kinds]
    wanted = [action for action in actions if gates.earns_a_question(reading, action)]
    wanted = wanted if facts.skill_class is SkillClass.DESTRUCTIVE else []
    open_actions = [action for action in wanted if action.gate < Layer.CHECKPOINT]
    asks_already = len(open_actions) < len(wanted) and not reading.outline.ours
    if asks_already and not any(action.is_live_step for action in open_actions):
        open_actions = []  # an author who placed the questions chose to leave the rollback free
    if not open_actions:
        return _without_change(facts, actions, wanted)
    if reason := repository.unattended(facts):
        advice = "Limit what it can reach instead: a token for one branch, or a PreToolUse hook."
        return decision(Status.MANUAL, reason.why, (reason.evidence, *_cite(open_actions)), advice)
    if reason := repository.frozen(facts):
        advice = f"Add an {TOOL} step before this action in its source."
        return decision(Status.MANUAL, reason.why, (reason.evidence, *_cite(open_actions)), advice)

    say, rest = Wording(skill, repository.config), open_actions
    insertions: list[tuple[Spot, str]] = []
    listed = (a.line for a in actions if a.standing is Standing.REFERENCE and a.command)
    sections = (reading.outline.block_at(line).section for line in listed)
    has_rivals = any(reading.steps.role(section) in MAIN_PATH for section in sections)
    waiver, _ = no_prompt_flag(reading) or ("", 0)
    while rest:
        spot = place(reading, rest)
        text = checkpoint_text(
            reading, spot, say, has_rivals=has_rivals, is_later=bool(insertions), waiver=waiver
        )
        insertions.append((spot, f"{text} {gates.marker(reading, spot.actions)}"))
        covered = set(spot.actions)
        rest = [action for action in rest if action not in covered]
    if insertions[1:] and any(a.kind == "write" and not a.gate for a in open_actions):
        why = "it saves files in several places, and nothing shows which is its product"
        advice = f"Add an {TOOL} step before the one that matters."
        return decision(Status.MANUAL, why, _cite(open_actions), advice)
    kinds = ", ".join(dict.fromkeys(action.kind for action in open_actions))
    has_sentence = open_actions[0].gate is Layer.SENTENCE
    confirmation = "only a sentence to confirm it" if has_sentence else "no confirmation"
    reason_text = f"it acts ({kinds}) with {confirmation}"
    notice = "Claude asks before it acts, and goes on only after a yes."
    edit = repository.tree.edit(skill.path, insert(skill, insertions))
    return decision(Status.CHANGED, reason_text, _cite(open_actions), "", notice, (edit,))


def _without_change(facts: Facts, actions: list[Action], wanted: list[Action]) -> Decision:
    decision = partial(Decision, "checkpoint", facts.skill.path)
    if at_load := [action for action in actions if action.at_load]:
        reason = "a command runs while the skill loads, before any question can be asked"
        advice = "Move it into a step, where a checkpoint and the guard can see it."
        return decision(Status.MANUAL, reason, _cite(at_load), advice, severity="high")
    if wanted:
        lines = dict.fromkeys(action.gate_line or action.line for action in wanted)
        evidence = tuple(map(facts.skill.evidence, lines))
        return decision(Status.PROTECTED, f"it asks with {TOOL} before it acts", evidence)
    if listed := [action for action in actions if action.gate < Layer.CHECKPOINT]:
        reason = "its risky commands are reference or asides, with no one place for a question"
        advice = "Rely on the guard, or add a question where you want one."
        return decision(Status.MANUAL, reason, _cite(listed), advice)
    return decision(Status.NOTHING, "it has no action that earns a question")


def _cite(actions: list[Action]) -> tuple[Evidence, ...]:
    return tuple(dict.fromkeys(action.evidence for action in actions))[:4]
