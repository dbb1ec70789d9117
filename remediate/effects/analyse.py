"""Put together the facts about one skill, and give it its class."""

from collections.abc import Iterator

from remediate.effects.actions import Survey, survey
from remediate.effects.commands import Follower
from remediate.effects.facts import Action, Edit, Facts, Standing
from remediate.effects.gates import with_gates
from remediate.effects.links import Link, links
from remediate.effects.purpose import Purpose, purpose_of
from remediate.effects.reading import Reading
from remediate.errors import UnreadableError
from remediate.model import Evidence, SkillClass
from remediate.skills.skill import Document, Skill, quote

_Verdict = tuple[SkillClass, str, tuple[Evidence, ...]]


def analyse(skill: Skill, follower: Follower) -> Facts:
    reading = Reading(skill)
    purpose = purpose_of(skill, reading.lexicon)
    found = survey(reading, follower, is_invoked=purpose.is_invoked)
    is_reference = found.is_handbook or (bool(purpose.knowledge) and not reading.steps.all)
    may_lock = purpose.inspects and not (purpose.knowledge or purpose.changes or found.edits)
    for link in links(reading, follower):
        if may_lock or (link.is_followed and not is_reference):
            _follow(link, found, follower)
    actions = sorted(_settled(found, purpose, is_reference), key=lambda action: action.line)
    actions = with_gates(reading, actions)
    verdict = _classify(reading, purpose, found, actions)
    unknown = tuple(dict.fromkeys([*found.opaque, *found.unknown]))
    return Facts(skill, *verdict, tuple(actions), unknown, reading, tuple(found.edits))


def _follow(link: Link, found: Survey, follower: Follower) -> None:
    try:
        reading = Reading(Document(link.path, follower.tree.read(link.path) or ""))
    except UnreadableError as error:
        found.opaque.append(Evidence(link.path, 1, error.reason))
        return
    saves = [order for order in reading.orders if order.effect == "save"]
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
    saves_in_passing = any(is_live) or is_reference or (purpose.inspects and not purpose.changes)
    for action in found.actions:
        if action.kind == "write" and (saves_in_passing or action.standing is not Standing.LIVE):
            continue
        is_listed = is_reference and action.standing is Standing.LIVE and not action.at_load
        yield action._replace(standing=Standing.REFERENCE) if is_listed else action


def _classify(reading: Reading, purpose: Purpose, found: Survey, actions: list[Action]) -> _Verdict:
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
    if evidence := _read_only_evidence(reading, purpose):
        return SkillClass.READ_ONLY, "it inspects and answers in the chat", evidence
    return SkillClass.UNKNOWN, "nothing shows that it only inspects", ()


def _read_only_evidence(reading: Reading, purpose: Purpose) -> tuple[Evidence, ...]:
    document, has = reading.document, reading.lexicon.has
    assert isinstance(document, Skill)
    summary = quote(*document.summary)
    prose = [block for block in reading.outline.blocks if block.kind != "fence"]
    declared = [document.evidence(b.line) for b in prose if has("read_only", reading.prose(b).low)]
    answers = any(has("answers", reading.prose(block).low) for block in prose)
    if (declared and (answers or purpose.inspects)) or (purpose.inspects and answers):
        return tuple(dict.fromkeys((summary, *declared[:1])))
    return ()
