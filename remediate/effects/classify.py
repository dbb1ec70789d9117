"""A skill's class. Read-only needs positive evidence, and anything can speak against it."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from remediate.effects.facts import Action, Standing
from remediate.effects.purpose import Purpose, unnegated_change
from remediate.effects.reading import Reading
from remediate.effects.steps import Role, Step, unnumbered
from remediate.effects.survey import Survey
from remediate.model import Evidence, SkillClass
from remediate.shell import local
from remediate.skills.skill import Skill, quote

_SENTENCE_END = re.compile(r"(?<=[.;]) ")
_DOUBTS = (("offers_edits", "it may go on to edit"), ("sub_step", "it is a step of other work"))
_MANY_COMMANDS = 4
_SHORT_LINES = 30  # so short a skill is its one task, however it is laid out


class Verdict(NamedTuple):
    skill_class: SkillClass
    reason: str
    evidence: tuple[Evidence, ...] = ()


def declaration_in(reading: Reading, skill: Skill, *, is_expected: bool) -> Evidence | None:
    """Where the skill says of itself, and not of one early step, that it changes nothing.

    "Do not modify code" is enough in a skill that inspects; any other has to say "read-only".
    """
    lexicon, steps = reading.lexicon, reading.steps
    if not (is_expected or lexicon.has("read_only_word", skill.text.lower())):
        return None

    def says_so(sentence: str) -> bool:
        is_clear = is_expected or lexicon.has("read_only_word", sentence)
        return is_clear and lexicon.has("read_only", sentence)

    if any(map(says_so, _SENTENCE_END.split(skill.summary.text.lower()))):
        return quote(*skill.summary)
    for block in reading.outline.blocks:
        is_general = block.kind == "paragraph" and steps.at(block.line) in (None, *steps.all[-1:])
        if is_general and any(map(says_so, _SENTENCE_END.split(reading.prose(block).low))):
            return skill.evidence(block.line)
    return None


def only_looks(reading: Reading, found: Survey) -> bool:
    """Whether it is mostly commands, all of them known, and a word about what it answers."""
    if len(reading.runs) < _MANY_COMMANDS or found.unknown:
        return False
    is_known = all(local.is_known(run.command.program) for run in reading.runs)
    return is_known and reading.lexicon.has("answers", reading.text)


def only_answers(reading: Reading, skill: Skill) -> bool:
    """Whether the text bears out a name such as `audit`: it answers, and changes nothing."""
    has = reading.lexicon.has
    if not has("inspecting_name", skill.name.lower()):
        return False
    said = [reading.prose(b).bare for b in reading.outline.blocks if b.kind != "fence"]
    changes = (unnegated_change(reading.lexicon, text) for text in said)
    return any(has("tells", text) for text in said) and not any(changes)


def against_read_only(
    purpose: Purpose, found: Survey, actions: list[Action], *, is_handbook: bool
) -> Verdict | None:
    if live := [action.evidence for action in actions if action.standing is Standing.LIVE]:
        reason = "it has an outward or hard-to-undo step"
        return Verdict(SkillClass.DESTRUCTIVE, reason, tuple(live[:3]))
    if purpose.knowledge:
        reason = "it guides other work, which may edit"
        return Verdict(SkillClass.KNOWLEDGE, reason, purpose.knowledge)
    if is_handbook and not purpose.inspects:
        return Verdict(SkillClass.KNOWLEDGE, "it is a handbook of topics, with no one procedure")
    if changes := (*(edit.evidence for edit in found.edits[:2]), *purpose.changes):
        return Verdict(SkillClass.LOCAL_WRITE, "it changes files", changes)
    if found.opaque:
        reason = "it relies on a file that cannot be read"
        return Verdict(SkillClass.UNKNOWN, reason, tuple(found.opaque))
    if actions:
        listed = tuple(action.evidence for action in actions[:3])
        return Verdict(SkillClass.UNKNOWN, "it lists risky commands that the model may run", listed)
    return None


def for_read_only(
    reading: Reading, skill: Skill, purpose: Purpose, declaration: Evidence | None
) -> Verdict:
    if not purpose.inspects:
        return Verdict(SkillClass.UNKNOWN, "nothing shows that it only inspects")
    has = reading.lexicon.has
    for concept, reason in _DOUBTS:
        if has(concept, reading.text):
            lines = [b.line for b in reading.outline.blocks if has(concept, b.text.lower())]
            return Verdict(SkillClass.UNKNOWN, reason, tuple(map(skill.evidence, lines[:1])))
    titles = {b.line: b.text.lower() for b in reading.outline.blocks if b.kind == "heading"}
    fixing = (line for line, title in titles.items() if has("fixing_title", title))
    editing = (step.line for step in reading.steps.all if _opens_with_an_edit(reading, step))
    if not declaration and (line := next(chain(fixing, editing, _fixes(reading)), 0)):
        return Verdict(SkillClass.UNKNOWN, "it may go on to edit", (skill.evidence(line),))
    is_card = not reading.steps.all and not any(has("result", t) for t in titles.values())
    is_loaded = declaration and not purpose.is_invoked
    is_usage = is_card and not declaration and any(has("usage", t) for t in titles.values())
    if is_usage or ((is_card or is_loaded) and any(has("lookup", t) for t in titles.values())):
        return Verdict(
            SkillClass.KNOWLEDGE, "it is a reference, loaded in the middle of other work"
        )
    if not (declaration or purpose.is_invoked):
        if not (has("answers", reading.text) or has("shows", purpose.text)):
            return Verdict(SkillClass.UNKNOWN, "nothing shows that it answers in the chat")
        if not _is_a_task(reading, skill):
            return Verdict(SkillClass.KNOWLEDGE, "it has no steps and no answer of its own to give")
    evidence = tuple(dict.fromkeys(filter(None, (quote(*skill.summary), declaration))))
    return Verdict(SkillClass.READ_ONLY, "it inspects and answers in the chat", evidence)


def _opens_with_an_edit(reading: Reading, step: Step) -> bool:
    """Too weak a sign to count as an edit, but enough to doubt a lock."""
    return reading.lexicon.match("editing_step", unnumbered(step.title)) is not None


def _fixes(reading: Reading) -> Iterator[int]:
    """The same for a "fix it" wherever it stands, such as under "On failure"."""
    for block in reading.outline.blocks:
        if block.kind != "paragraph":
            continue
        prose = reading.prose(block)
        said = reading.lexicon.spans("fixes", prose.bare)
        if any(prose.is_meant(*span) for span in said) and reading.is_meant(block):
            yield block.line


def _is_a_task(reading: Reading, skill: Skill) -> bool:
    """Reference cards and lookup guides are loaded in the middle of other work."""
    steps, has = reading.steps, reading.lexicon.has
    headings = [block.section for block in reading.outline.blocks if block.kind == "heading"]
    if any(has("result", section.title.lower()) for section in headings):
        return True
    if has("replies", reading.text):
        return True
    if any(has("lookup", section.title.lower()) for section in headings):
        return False
    if any(steps.role(section) is Role.FLOW for section in headings):
        return True
    if any(has("advice_heading", section.title.lower()) for section in headings):
        return False
    is_short = len(reading.outline.lines) <= _SHORT_LINES
    return bool(steps.all) or is_short or has("inspecting_name", skill.name)
