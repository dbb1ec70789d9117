"""Put together the facts about one skill."""

from functools import lru_cache

from remediate.effects import limits
from remediate.effects.approvals import approved_actions, with_approved_entries
from remediate.effects.classify import (
    against_read_only,
    declaration_in,
    for_read_only,
    only_answers,
    only_looks,
)
from remediate.effects.commands import Follower
from remediate.effects.facts import Edit, Facts, Standing
from remediate.effects.gates import with_gates
from remediate.effects.job import job_actions
from remediate.effects.links import Link, links
from remediate.effects.listing import is_handbook
from remediate.effects.purpose import purpose_of
from remediate.effects.reading import Reading
from remediate.effects.settling import settle
from remediate.effects.survey import Survey, is_certain_edit, survey
from remediate.errors import UnreadableError
from remediate.model import Evidence
from remediate.skills.skill import Document, Skill


def analyse(skill: Skill, follower: Follower) -> Facts:
    reading = Reading(skill)
    purpose = purpose_of(skill, reading.lexicon)
    found = survey(reading, follower)
    found.actions += job_actions(reading, purpose, found.actions, follower)
    found.actions += approved_actions(reading, purpose, found.actions)
    limits.ACTIONS.check(skill.path, len(found.actions))
    handbook = is_handbook(reading, found.actions, purpose)
    is_reference = handbook or bool(purpose.knowledge and not (reading.steps.all or purpose.job))
    may_lock = not (purpose.knowledge or purpose.surely_changes)
    declaration = declaration_in(reading, skill, is_expected=purpose.inspects) if may_lock else None
    if declaration:
        purpose = purpose._replace(inspects=True, changes=())
        _drop_advice(found)
    if may_lock and purpose.is_invoked and only_looks(reading, found):
        purpose = purpose._replace(inspects=True)
    may_lock = may_lock and not (purpose.changes or found.edits)
    if may_lock and not (purpose.inspects or handbook) and only_answers(reading, skill):
        purpose = purpose._replace(inspects=True)
    may_lock = may_lock and purpose.inspects
    for link in links(reading, follower) if may_lock or not is_reference else ():
        if may_lock or link.is_followed:
            _follow(link, found, follower, reading.lexicon.has("outward", purpose.text))
    actions = with_gates(
        reading, settle(reading, found.actions, purpose, is_reference=is_reference)
    )
    actions = actions if is_reference else with_approved_entries(reading, actions)
    meant = [a for a in actions if a.standing is Standing.LIVE or not declaration]
    verdict = against_read_only(purpose, found, meant, is_handbook=handbook)
    verdict = verdict or for_read_only(reading, skill, purpose, declaration)
    unknown = tuple(dict.fromkeys([*found.opaque, *found.unknown]))
    if not actions:  # then the passes hardly look at it again
        reading.forget()
    return Facts(skill, *verdict, tuple(actions), unknown, reading, tuple(found.edits), purpose.job)


def _drop_advice(found: Survey) -> None:
    """In a skill that says it changes nothing, a bare "fix" or "create" is advice that it gives."""
    found.edits = [edit for edit in found.edits if edit.is_certain]
    kept = {edit.line for edit in found.edits}
    found.actions = [a for a in found.actions if a.effect not in ("edit", "save") or a.line in kept]


@lru_cache(maxsize=32)  # skills share their references
def _linked(path: str, text: str) -> Reading:
    return Reading(Document(path, text))


def _follow(link: Link, found: Survey, follower: Follower, is_expected: bool) -> None:
    try:
        reading = _linked(link.path, follower.tree.read(link.path) or "")
    except UnreadableError as error:
        found.opaque.append(Evidence(link.path, 1, error.reason))
        return
    saves = [o for o in reading.orders if o.effect == "save" and is_certain_edit(reading, o)]
    found.edits += [Edit(link.line, reading.document.evidence(order.line)) for order in saves[:1]]
    if not link.is_followed:
        return
    for action in with_gates(reading, survey(reading, follower).actions):
        if action.is_live_step and action.kind != "write":
            is_sure = is_expected and reading.steps.at(action.line) is not None and not action.gate
            standing = Standing.LIVE if is_sure else Standing.REFERENCE
            found.actions.append(action._replace(line=link.line, standing=standing, gate_line=0))
