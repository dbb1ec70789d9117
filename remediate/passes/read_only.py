"""Take Edit and Write from a skill that only inspects.

 description: Review the current diff.
+disallowed-tools:
+  - Edit
+  - Write
+  - NotebookEdit
+  - Edit(**)
"""

import re
from functools import partial

from remediate.effects.facts import Facts
from remediate.effects.repository import Repository
from remediate.model import Decision, Evidence, SkillClass, Status
from remediate.shell import local

KEY = "disallowed-tools"
TOOLS = ("Edit", "Write", "NotebookEdit")
PROJECT_WRITES = "Edit(**)"  # also stops redirects, rm, cp and mv in the project
_MAY_EDIT = (SkillClass.LOCAL_WRITE, SkillClass.DESTRUCTIVE)
# A redirect anywhere in the text counts, since the model may copy it from an example.
_REDIRECT = re.compile(r"\S >>? (?!/dev/)[\w$./-]*[./$]\w")


def decide(facts: Facts, repository: Repository) -> Decision:
    skill = facts.skill
    decision = partial(Decision, "read-only", skill.path)
    if skill.is_locked:
        return decision(Status.PROTECTED, "it disallows Edit and Write", (skill.key_evidence(KEY),))
    if facts.skill_class is not SkillClass.READ_ONLY:
        return decision(Status.NOTHING, facts.class_reason, facts.class_evidence)
    if repository.tree.exists(skill.place.execute_half.path):
        return decision(Status.NOTHING, "it is the dry run of a skill that acts")
    if frozen := repository.header_frozen(facts):
        advice = f"Once that is settled, add `{KEY}: {', '.join(TOOLS)}` to its source's header."
        return decision(Status.MANUAL, frozen.why, (frozen.evidence,), advice)
    if evidence := _caller_that_edits(facts, repository):
        reason = "what calls it edits afterwards, and the lock would last for that whole turn"
        advice = "Give it `context: fork`, which keeps the lock from its caller, and run again."
        return decision(Status.MANUAL, reason, evidence, advice)
    if evidence := _callee_that_edits(facts, repository):
        reason = "it runs a skill that is not read-only, which the lock would also hold"
        return decision(
            Status.MANUAL, reason, evidence, "Lock it by hand if that skill needs no edits."
        )
    needs_files = any(local.touches_files(run.command) for run in facts.reading.runs)
    needs_files = needs_files or _REDIRECT.search(facts.reading.text) is not None
    text = skill.header.with_tools(KEY, TOOLS if needs_files else (*TOOLS, PROJECT_WRITES))
    notice = "Claude cannot edit files for the rest of the turn in which it runs."
    if not skill.is_user_only and not {"allowed-tools", "hooks", KEY} & set(skill.header.values):
        notice += (
            f" Claude asks before loading it unprompted; typing /{skill.command_name} does not."
        )
    edits = (repository.tree.edit(skill.path, text),)
    return decision(Status.CHANGED, facts.class_reason, facts.class_evidence, "", notice, edits)


def _callee_that_edits(facts: Facts, repository: Repository) -> tuple[Evidence, ...]:
    for name, call in repository.callers.called_by(facts.skill):
        for place in repository.places.values():
            callee = repository.facts(place.path) if place.name == name else None
            if callee and callee.skill_class in _MAY_EDIT:
                return call.evidence, *callee.class_evidence[:1]
    return ()


def _caller_that_edits(facts: Facts, repository: Repository) -> tuple[Evidence, ...]:
    """The call, and the edit that would be refused; callers of callers count too."""
    if facts.skill.is_forked or facts.skill.is_user_only:
        return ()
    names = [facts.skill.name]
    for name in names:
        for call in repository.callers.agents(name):
            return (call.evidence,)
        for call in repository.callers.of(name):
            caller = repository.facts(call.caller)
            if caller is None:
                return (call.evidence,)
            if edit := _edit_after(caller, call.evidence.line):
                return call.evidence, edit
            if caller.skill.name not in names:
                names.append(caller.skill.name)
    return ()


def _edit_after(caller: Facts, line: int) -> Evidence | None:
    """In a skill that edits, whatever is left to do after the call may need an edit too."""
    steps = caller.reading.steps
    start = min([line, *(jump.target.line for jump in steps.jumps if jump.line >= line)])
    if edit := next((edit for edit in caller.edits if edit.line >= start), None):
        return edit.evidence
    is_last = bool(steps.all) and steps.at(line) is steps.all[-1]
    may_edit = caller.skill_class in _MAY_EDIT
    return next(iter(caller.class_evidence), None) if may_edit and not is_last else None
