"""Plan one repository, in a process that does nothing else."""

import dataclasses
import os
import sys
from typing import Any

import remediate
from remediate.bulk.record import Record
from remediate.bulk.remote import Clone
from remediate.bulk.snapshot import EXECUTABLE, Files, Snapshot
from remediate.bulk.stored import digest
from remediate.bulk.workspace import Workspace
from remediate.config.model import Options
from remediate.errors import NoSkillsError, RemediateError
from remediate.model import Evidence, Finding, Plan
from remediate.report.changes import changes
from remediate.skills.find import Finder
from remediate.skills.tree import Tree
from remediate.skills.walk import walk

_opened: list[Any] = []


def watch_reads() -> None:
    """Whichever part of the planner opens a file, and however, Python reports it here."""

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            _opened.append(args[0])

    sys.addaudithook(hook)


def plan_files(workspace: Workspace, record: Record, files: Files) -> Record:
    """The record with its plan stored; without one if there is no skill."""
    clone = Clone(record.url, workspace.clone_path(record))
    with workspace.scratch() as scratch:
        # A pull request speaks of what every teammate gets, not of this user's own settings.
        os.environ["CLAUDE_CONFIG_DIR"] = str(scratch / "no-settings")
        name = record.name.rpartition("/")[2].removesuffix(".git").strip(".")
        snapshot = Snapshot(clone, files, scratch / "files" / (name or "repository"))
        try:
            plan = _plan_what_git_keeps(snapshot, record.options)
        except NoSkillsError:
            return record
        except RemediateError as error:
            raise RemediateError(str(error).replace(f"{snapshot.folder}{os.sep}", "")) from None
    edits = plan.changes
    if stray := [edit.path for edit in edits if (edit.before is None) == (edit.path in files)]:
        raise RemediateError(f"{stray[0]} is spelt otherwise in git; use a case-sensitive disk")
    return workspace.save_plan(record, plan)._replace(
        patch=digest(*(repr(edit[:3]) for edit in edits)) if edits else "",
        changes=len(changes(plan)),
        unreadable=tuple(f"{problem.path}: {problem.message}" for problem in plan.problems),
        executables=tuple(e.path for e in edits if files.get(e.path, [""])[0] == EXECUTABLE),
    )


def _plan_what_git_keeps(snapshot: Snapshot, options: Options) -> Plan:
    """Merging a file that git ignores would overwrite a teammate's own, so its change is left."""
    findings: list[Finding] = []
    while True:
        plan = _plan(snapshot, options)
        ignored = snapshot.ignored([edit.path for edit in plan.changes if edit.before is None])
        if not ignored:
            return dataclasses.replace(plan, findings=(*plan.findings, *findings))
        for decision in plan.decisions:
            if paths := sorted(ignored.intersection(edit.path for edit in decision.edits)):
                options = options._replace(declined=options.declined | {decision.id})
                message = f"the {decision.pass_name} change was left out: git ignores its new file"
                advice = "Stop ignoring the file in .gitignore."
                findings.append(Finding("git-ignored", message, Evidence(paths[0], 1, ""), advice))
                break  # later changes may rest on this one


def _plan(snapshot: Snapshot, options: Options) -> Plan:
    """Again and again, until the planner has opened no file that was still empty."""
    while True:
        _opened.clear()
        try:
            plan = remediate.plan(snapshot.folder, _with_splits_here(snapshot, options))
        except RemediateError:
            if not _fill_opened(snapshot):
                raise
        else:
            if not _fill_opened(snapshot):
                return plan


def _fill_opened(snapshot: Snapshot) -> bool:
    prefix = f"{snapshot.folder}{os.sep}"
    names = {os.fsdecode(path) for path in _opened if not isinstance(path, int)}
    real = (os.path.realpath(name) for name in names if name.startswith(prefix))
    return snapshot.fill(path.removeprefix(prefix).replace(os.sep, "/") for path in real)


def _with_splits_here(snapshot: Snapshot, options: Options) -> Options:
    """`--split` names a skill that only some of the repositories have."""
    if not options.splits:
        return options
    places = Finder(Tree(snapshot.folder), "", walk(snapshot.folder, "")).places()
    here = {n: step for n, step in options.splits.items() if any(p.answers_to(n) for p in places)}
    return options._replace(splits=here)
