"""Put together the facts about one skill, and give it its class."""

import re
from collections.abc import Iterator

from remediate.effects.actions import Survey, is_certain_edit, survey
from remediate.effects.commands import Follower
from remediate.effects.facts import Action, Edit, Facts, Standing
from remediate.effects.gates import with_gates
from remediate.effects.links import Link, links
from remediate.effects.purpose import Purpose, purpose_of
from remediate.effects.reading import Reading
from remediate.errors import UnreadableError
from remediate.model import Evidence, SkillClass
from remediate.skills.skill import Document, Skill, quote

_OUTWARD = {"push", "deploy", "publish", "delete", "device", "send"}
_HANDBOOK_KINDS = ("deploy", "publish", "delete", "data", "send")
_Verdict = tuple[SkillClass, str, tuple[Evidence, ...]]


def analyse(skill: Skill, follower: Follower) -> Facts:
    reading = Reading(skill)
    purpose = purpose_of(skill, reading.lexicon)
    found = survey(reading, follower, is_invoked=purpose.is_invoked)
    is_reference = found.is_handbook or (bool(purpose.knowledge) and not reading.steps.all)
    may_lock = not (purpose.knowledge or purpose.changes)
    declaration = _declaration(reading, skill) if may_lock else None
    if (
        declaration
    ):  # then a bare "fix" or "create" is its advice; a command or a saving step counts
        found.edits = [edit for edit in found.edits if edit.is_certain]
        kept = {edit.line for edit in found.edits}
        found.actions = [
            a for a in found.actions if a.effect not in ("edit", "save") or a.line in kept
        ]
    inspects = purpose.inspects or (declaration is not None and purpose.is_invoked)
    may_lock = may_lock and inspects and not found.edits
    for link in links(reading, follower):
        if may_lock or (link.is_followed and not is_reference):
            _follow(link, found, follower)
    actions = sorted(_settled(found, purpose, is_reference), key=lambda action: action.line)
    actions = with_gates(reading, actions)
    verdict = _classify(purpose, found, actions)
    if verdict is None and inspects and (declaration or _answers(reading)):
        evidence = tuple(dict.fromkeys(filter(None, (quote(*skill.summary), declaration))))
        verdict = SkillClass.READ_ONLY, "it inspects and answers in the chat", evidence
    verdict = verdict or (SkillClass.UNKNOWN, "nothing shows that it only inspects", ())
    unknown = tuple(dict.fromkeys([*found.opaque, *found.unknown]))
    return Facts(skill, *verdict, tuple(actions), unknown, reading, tuple(found.edits))


def _follow(link: Link, found: Survey, follower: Follower) -> None:
    try:
        reading = Reading(Document(link.path, follower.tree.read(link.path) or ""))
    except UnreadableError as error:
        found.opaque.append(Evidence(link.path, 1, error.reason))
        return
    saves = [o for o in reading.orders if o.effect == "save" and is_certain_edit(reading, o)]
    found.edits += [Edit(link.line, reading.document.evidence(order.line)) for order in saves[:1]]
    if not link.is_followed:
        return
    linked = survey(reading, follower)
    for action in with_gates(reading, linked.actions):
        if action.standing is Standing.LIVE and action.kind != "write" and not action.at_load:
            is_sure = not linked.is_handbook and not action.gate
            standing = Standing.LIVE if is_sure else Standing.REFERENCE
            found.actions.append(action._replace(line=link.line, standing=standing, gate_line=0))


def _settled(found: Survey, purpose: Purpose, is_reference: bool) -> Iterator[Action]:
    """Saving a file is an action only where it is the skill's job, and no by-product of it."""
    is_live = [a.standing is Standing.LIVE and a.kind != "write" for a in found.actions]
    is_by_product = purpose.inspects and not purpose.changes and not purpose.names_a_document
    saves_in_passing = any(is_live) or is_reference or is_by_product
    for action in found.actions:
        if action.kind == "write" and (saves_in_passing or action.standing is not Standing.LIVE):
            continue
        is_off_topic = found.is_long and not purpose.is_invoked and not purpose.effects & _OUTWARD
        is_listed = is_reference or (is_off_topic and action.kind in _HANDBOOK_KINDS)
        is_listed = is_listed and action.standing is Standing.LIVE and not action.at_load
        yield action._replace(standing=Standing.REFERENCE) if is_listed else action


def _classify(purpose: Purpose, found: Survey, actions: list[Action]) -> _Verdict | None:
    """The class, if anything speaks against read-only."""
    if live := [action.evidence for action in actions if action.standing is Standing.LIVE]:
        return SkillClass.DESTRUCTIVE, "it has an outward or hard-to-undo step", tuple(live[:3])
    if purpose.knowledge:
        return SkillClass.KNOWLEDGE, "it guides other work, which may edit", purpose.knowledge
    if found.is_handbook and not purpose.inspects:
        return SkillClass.KNOWLEDGE, "it is a handbook of topics, with no one procedure", ()
    if changes := (*(edit.evidence for edit in found.edits[:2]), *purpose.changes):
        return SkillClass.LOCAL_WRITE, "it changes files", changes
    if found.opaque:
        return SkillClass.UNKNOWN, "it relies on a file that cannot be read", tuple(found.opaque)
    if actions:
        listed = tuple(action.evidence for action in actions[:3])
        return SkillClass.UNKNOWN, "it lists risky commands that the model may run", listed
    return None


def _declaration(reading: Reading, skill: Skill) -> Evidence | None:
    """Where the skill says of itself, and not of one early step, that it changes nothing."""
    says_so, steps = reading.lexicon["read_only"].search, reading.steps
    if any(map(says_so, re.split(r"(?<=[.;]) ", skill.summary.text.lower()))):
        return quote(*skill.summary)
    for block in reading.outline.blocks:
        if block.kind == "paragraph" and steps.at(block.line) in (None, *steps.all[-1:]):
            if any(map(says_so, re.split(r"(?<=[.;]) ", reading.prose(block).low))):
                return skill.evidence(block.line)
    return None


def _answers(reading: Reading) -> bool:
    return reading.lexicon.has(
        "answers", reading.document.text[reading.document.header.end :].lower()
    )
