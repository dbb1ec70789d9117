"""Install, update or remove the PreToolUse hook that guards a root's risky commands.

 .claude/settings.json
+  "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", ...}]}]}
+.claude/hooks/remediate/guard.sh, policy.json, ...
"""

import posixpath
from collections.abc import Sequence
from typing import Any

from remediate.effects.defences.settings import handlers, root_settings
from remediate.effects.facts import Facts, Standing
from remediate.effects.repository import Repository
from remediate.errors import UnreadableError
from remediate.model import Decision, Evidence, FileChange, Root, Status
from remediate.passes.guard.header_hook import with_hook
from remediate.passes.guard.install import Installation, InstallError
from remediate.passes.guard.managed import managed_settings
from remediate.passes.guard.patterns import permission_for
from remediate.passes.guard.policy import compile_policy
from remediate.skills.header import HeaderEditError
from remediate.skills.skill import EXECUTE
from remediate.skills.tree import is_within

__all__ = ["decide", "managed_settings"]

_MOST_EVIDENCE = 5


def decide(root: Root, repository: Repository) -> Decision:
    # The plugins of a marketplace can share one folder, and with it one hooks.json.
    sharing = sorted(other for other in repository.roots if other[:2] == root[:2])
    skills = [facts for other in sharing for facts in repository.skills_in(other)]
    decision = Decision("guard", root.path, Status.NOTHING, "its skills run no risky command")
    decision = decision._replace(evidence=_evidence(skills))
    if root.kind == "other":
        reason = "this folder is no project, personal or plugin root, so it has no place for a hook"
        advice = "Run remediate where the skills are installed, or make this a plugin."
        return _manual(decision, reason, advice) if decision.evidence else decision
    try:
        return _install(decision, root, repository, skills)
    except InstallError as error:
        return _manual(decision, str(error), f"{error.advice}, then run again.")
    except UnreadableError as error:
        return _manual(decision, str(error), "Restore or delete that file.")


def _install(
    decision: Decision, root: Root, repository: Repository, skills: list[Facts]
) -> Decision:
    policy = compile_policy(root, skills, repository.config)
    guard, settings = Installation(repository.tree, root), root_settings(repository.tree, root)
    at_load = [] if root.kind == "plugin" else _load_time_rules(skills)
    is_registered = any(handler.is_ours for handler in handlers(settings.values, "PreToolUse"))
    is_wanted = bool(policy or at_load)
    unread = (place.path for place in repository.selected if place.path in repository.problems)
    in_root = (path for path in unread if is_within(path, root.path))
    if guard.exists and not is_wanted and (path := next(in_root, "")):
        reason = f"the guard stays, because {path} could not be read and may need it"
        raise InstallError(reason, "Fix or exclude that file")
    if settings.problem and (is_wanted or guard.exists):
        decision = decision._replace(evidence=(settings.problem_evidence,))
        reason = f"{settings.path} {settings.problem}"
        return _manual(decision, reason, "Fix that file, then run again.")
    edits = (
        guard.edits(settings, policy, at_load) if is_wanted or guard.exists or is_registered else []
    )
    if barred := next((edit.path for edit in edits if not repository.may_write(edit.path)), None):
        if repository.tree.real(barred) != barred:
            raise InstallError(f"{barred} is reached through a link", "Put a copy in its place")
        reason = "the guard serves the whole root, which is outside the given path"
        raise InstallError(reason, f"Give {root.path or 'the whole repository'} as the path")
    unhooked: list[str] = []
    if root.kind == "project":
        folder = posixpath.relpath(guard.folder, repository.path or ".")
        header_edits, unhooked = _header_edits(repository, skills, policy, folder)
        edits += header_edits
    if not edits:
        done = decision._replace(status=Status.PROTECTED, reason="the guard is up to date")
        return done if is_wanted else decision
    if not is_wanted:
        reason, notice = "removes the guard: no skill runs a risky command now", ""
    else:
        reason = f"{'updates' if guard.exists else 'installs'} {_summary(policy)}"
        edited = {edit.path for edit in edits}
        hooked = [facts.skill.name for facts in skills if facts.skill.path in edited]
        notice = " ".join(_notices(policy, at_load, hooked, unhooked))
    return decision._replace(
        status=Status.CHANGED, reason=reason, notice=notice, edits=tuple(edits)
    )


def _manual(decision: Decision, reason: str, advice: str) -> Decision:
    return decision._replace(status=Status.MANUAL, reason=reason, advice=advice, severity="warning")


def _evidence(skills: Sequence[Facts]) -> tuple[Evidence, ...]:
    actions = [a for facts in skills for a in facts.actions if a.typed]
    actions.sort(key=lambda action: action.verdict != "deny")
    return tuple(dict.fromkeys(action.evidence for action in actions))[:_MOST_EVIDENCE]


def _load_time_rules(skills: Sequence[Facts]) -> list[str]:
    """No hook sees a !`cmd`; only a permission rule stops it."""
    typed = [a.typed for facts in skills for a in facts.actions if a.at_load]
    return sorted({permission_for(command) for command in typed if command} - {""})


def _header_edits(
    repository: Repository, skills: Sequence[Facts], policy: dict[str, Any] | None, folder: str
) -> tuple[list[FileChange], list[str]]:
    """The edits, and the names of the skills that need the hook and cannot have it."""
    entries = policy["skills"] if policy else []
    halves = {name for known in entries if known["verdict"] == "locked" for name in known["skills"]}
    edits, unhooked = [], []
    for facts in skills:
        skill = facts.skill
        is_needed = bool({skill.name, skill.name + EXECUTE} & halves) or any(
            action.verdict == "deny"
            and action.standing != Standing.REFERENCE
            and not action.at_load
            for action in facts.actions
        )
        if not (is_needed or "hooks" in skill.header.values):
            continue
        # A forked skill's header hooks never fire.
        is_barred = skill.is_forked or repository.header_frozen(facts)
        try:
            text = with_hook(skill.header, folder if is_needed else None)
        except HeaderEditError:
            text, is_barred = "", True
        if text == skill.text:
            continue
        if not is_barred and repository.may_write(skill.path):
            edits.append(repository.tree.edit(skill.path, text))
        elif is_needed:
            unhooked.append(skill.name)
    return edits, unhooked


def _summary(policy: dict[str, Any] | None) -> str:
    if policy is None:
        return "an ask rule for a command that runs as its skill loads"
    programs = sorted({name.partition("/")[0] for name in policy["catalogue"]})
    if programs == ["*"]:
        return "a guard for the whole catalogue"
    named = ", ".join("`--execute --yes`" if name == "any" else name for name in programs)
    return f"a guard for {named or 'the commands that its skills run'}"


def _notices(
    policy: dict[str, Any] | None, at_load: list[str], hooked: list[str], unhooked: list[str]
) -> list[str]:
    notices = []
    if policy:
        notices.append(
            "Routine outward commands now prompt, and those that cannot be undone are denied. "
            "Each machine needs Python 3.9 or later."
        )
        for verdict, lead in (("locked", "Only in its own turn"), ("ask", "Asked about")):
            listed = [
                f"`{known['match']}` (/{known['skills'][0]})"
                for known in policy["skills"]
                if known["verdict"] == verdict
            ]
            if listed:
                notices.append(f"{lead}: {_some(listed)}.")
    if at_load:
        notices.append(f"A skill that runs {_some(at_load)} as it loads now stops there.")
    if hooked:
        notices.append(
            f"The model asks before it loads a skill with a header hook: {_some(hooked)}."
        )
    if unhooked:
        notices.append(f"Not guarded when started in a subdirectory: {_some(unhooked)}.")
    return notices


def _some(items: list[str], most: int = 8) -> str:
    rest = f", and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest
