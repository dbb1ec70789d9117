"""The words of a checkpoint: a specific question, from what the skill states."""

import posixpath
import re

from remediate.effects.facts import Action
from remediate.effects.gates import opens_the_file
from remediate.effects.reading import Reading
from remediate.passes.checkpoint.phrases import phrases
from remediate.passes.checkpoint.placement import Spot
from remediate.passes.wording import Wording, inert

_MOST_NAMED = 5


def checkpoint_text(
    reading: Reading, spot: Spot, say: Wording, *, has_rivals: bool, is_later: bool, waiver: str
) -> str:
    """`has_rivals`: other ways to act get no checkpoint. `is_later`: it is not the first.

    `waiver` is the skill's own flag for no prompts, or "".
    """
    named = phrases(reading, _near(reading, spot.actions), say)
    has_more = bool(named[1:]) or len({reading.steps.at(a.line) for a in spot.actions}) > 1
    asking = spot.confirmation
    if asking and reading.question_at(asking):
        text, others = say("checkpoint.upgrade_own"), named if named[1:] else []
    else:
        key = "ask" if asking is None else "upgrade" if asking.line < spot.line else "upgrade_below"
        deferred = "checkpoint.deferred_any" if has_more else "checkpoint.deferred"
        if opens_the_file(reading, reading.outline.block_at(spot.actions[0].line)):
            deferred = "checkpoint.deferred_above"
        when = say("checkpoint.always" if key == "upgrade" else deferred)
        question = say("checkpoint.question", action=named[0])
        text = say(f"checkpoint.{key}", when=when, question=question) + say("checkpoint.fill")
        others = named[1:]
    if others := [phrase[0].lower() + phrase[1:].rstrip() for phrase in others]:
        if len(others) >= _MOST_NAMED:
            others = [*others[: _MOST_NAMED - 2], say("checkpoint.more")]
        text += say("checkpoint.also", actions=say("checkpoint.separator").join(others))
    elif has_more:
        text += say("checkpoint.also_later")
    if places := _places(reading, spot.actions):
        text += say("checkpoint.source", places=", ".join(places[:2]))
    step = reading.steps.at(spot.actions[0].line)
    if spot.is_loop_entry or (step and not asking and reading.lexicon.has("each", step.title[:30])):
        text += say("checkpoint.once")
    if not is_later and (has_rivals or _is_one_path(reading, spot)):
        text += say("checkpoint.any_path")
    if asking is None and reading.lexicon.has("may_ask", reading.text):
        text += say("checkpoint.ask_once")  # it may have a confirmation that was not recognised
    if asking and reading.lexicon.has("typed_answer", reading.prose(asking).low):
        text += say("checkpoint.typed")
    if reading.lexicon.has("terms", reading.text):
        text += say("checkpoint.terms")
    if waiver:
        text += say("checkpoint.waived", flag=waiver)
    if closing := reading.steps.tear_down(step) if step else []:
        cancel = silence = say("checkpoint.tear_down", step=say.step(closing[0]))
    else:
        cancel, silence = say("checkpoint.skip"), say("checkpoint.stop")
    return text + say("checkpoint.answer", cancel=cancel, silence=silence)


def _near(reading: Reading, actions: list[Action]) -> list[Action]:
    """Those of the first one's step and the next. The model knows better what comes after that."""
    return [a for a in actions if reading.steps.count_between(actions[0].line, a.line) <= 1]


def _is_one_path(reading: Reading, spot: Spot) -> bool:
    """Whether the skill may come to the same action by a way that does not lead through here."""
    block = reading.outline.block_at(spot.actions[0].line)
    if spot.is_in_a_case or reading.steps.branch(block):
        return True
    step = reading.steps.at(block.line)
    has = reading.lexicon.has
    if step and has("condition", step.title) and not has("approved", step.title):
        return True
    until = step.end if step else (block.section.parent or block.section).end
    prose = (reading.prose(b).low for b in reading.outline.between(1, until) if b.kind != "fence")
    return spot.actions[0].kind != "write" and any(has("fork", t) for t in prose)


def _places(reading: Reading, actions: list[Action]) -> list[str]:
    """Where the actions that the skill's own text does not show are written."""
    document = reading.document
    hidden = (action.evidence for action in actions if action.evidence.path != document.path)
    relative = (f"{posixpath.relpath(e.path, document.folder or '.')}:{e.line}" for e in hidden)
    short = (re.sub(r"^(\.\./)+", "", place) for place in relative)
    return list(dict.fromkeys(f"`{inert(place)}`" for place in short))
