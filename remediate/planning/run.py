"""Run the passes over one repository, each on the result of the one before."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from remediate.effects.facts import Facts
from remediate.effects.repository import Repository
from remediate.errors import RemediateError, internal_fault
from remediate.model import Decision, FileChange, PassName, Problem, Status
from remediate.passes import checkpoint, guard, read_only, split
from remediate.planning.check import fault_in
from remediate.planning.suppressions import suppression_of
from remediate.skills.header import HeaderEditError
from remediate.skills.tree import Tree

_SKILL_PASSES: dict[PassName, Callable[[Facts, Repository], Decision]] = {
    "split": split.decide,
    "read-only": read_only.decide,
    "checkpoint": checkpoint.decide,
}


class Made(NamedTuple):
    decision: Decision
    seen: Tree  # the files as the pass saw them, which its evidence refers to


class Hardened(NamedTuple):
    made: list[Made]
    after: Repository


def harden(start: Repository) -> Hardened:
    """A change that fails the check is dropped, and the passes run again without it."""
    faults: dict[str, str] = {}
    while True:
        hardened = _run(start, faults)
        found = dict(_faults(start, hardened, faults))
        if not found:
            return hardened
        faults |= found


def _run(start: Repository, faults: dict[str, str]) -> Hardened:
    repository, made = start, []
    for name in (*_SKILL_PASSES, "guard"):
        pending: list[FileChange] = []
        for subject in _subjects(name, start, repository):
            if decision := _decide(name, subject, repository, faults):
                made.append(Made(decision, repository.tree))
                pending += decision.edits
            if pending and name in ("split", "guard"):  # two of these may edit one shared file
                repository, pending = repository.changed(pending), []
        repository = repository.changed(pending)
    return Hardened(made, repository)


def _subjects(name: PassName, start: Repository, now: Repository) -> list[str]:
    is_selected = name in start.options.passes
    if name == "guard":
        return sorted({root.path for root in now.roots}) if is_selected else []
    # A new `-execute` skill gets its checkpoint whichever passes are selected.
    return [
        place.path
        for place in now.selected
        if (is_selected if place.path in start.places else name == "checkpoint")
    ]


def _decide(
    name: PassName, subject: str, repository: Repository, faults: dict[str, str]
) -> Decision | None:
    try:
        if name == "guard":
            roots = (root for root in repository.roots if root.path == subject)
            decision = guard.decide(min(roots, key=lambda root: root.kind == "other"), repository)
        elif facts := repository.facts(subject):
            decision = _SKILL_PASSES[name](facts, repository)
        else:
            return None
    except HeaderEditError as error:
        return Decision(name, subject, Status.MANUAL, str(error), (), "Edit the header by hand.")
    except RemediateError:
        raise
    except Exception as error:  # one odd file must not stop the rest
        repository.problems[subject] = Problem(subject, internal_fault(error))
        return None
    if decision.status not in (Status.CHANGED, Status.MANUAL):
        return decision
    unchanged = decision._replace(edits=(), notice="", advice="", severity="note")
    if suppression := suppression_of(name, subject, repository):
        return unchanged._replace(status=Status.NOTHING, reason=f"suppressed: {suppression.reason}")
    if decision.edits and decision.id in repository.options.declined:
        return unchanged._replace(status=Status.NOTHING, reason="declined in review")
    if decision.edits and decision.id in faults:
        reason = f"the change was dropped, because {faults[decision.id]}"
        return unchanged._replace(status=Status.MANUAL, reason=reason, advice="Make it by hand.")
    return decision


def _faults(
    start: Repository, hardened: Hardened, known: dict[str, str]
) -> Iterator[tuple[str, str]]:
    after = hardened.after
    for decision, _ in hardened.made:
        if not decision.edits:
            continue
        fault = fault_in(decision, after)
        names = [decision.pass_name] if decision.pass_name == "guard" else list(_SKILL_PASSES)
        for name in names:
            if name in start.options.passes and not fault:
                again = _decide(name, decision.subject, after, known)
                fault = "a second run would change it again" if again and again.edits else ""
        if fault:
            yield decision.id, fault
