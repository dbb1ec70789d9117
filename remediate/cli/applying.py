"""One run of `apply`: refuse early, show, ask, write, and say what to type next."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from remediate.cli.run import can_ask, finish, make_plan, suggest
from remediate.config.model import Options
from remediate.errors import RemediateError
from remediate.model import Commit, FileChange
from remediate.report.commit import commits_of, plain_commit
from remediate.report.markdown import TITLE
from remediate.report.review import show_edits, show_review, show_summary
from remediate.report.screen import Screen
from remediate.report.words import count
from remediate.skills.scope import resolve
from remediate.write.branch import check_branch, create_branch
from remediate.write.in_place import recover, write_in_place


class Applying:
    """`branch` is None for a run that writes in place."""

    def __init__(
        self, path: str, options: Options, branch: str | None, *, yes: bool, copies: bool
    ) -> None:
        self._path = path
        self._options = options
        self._branch = branch
        self._yes = yes
        self._copies = copies
        self._screen = Screen(sys.stdout)
        self._base, _ = resolve([path])
        if recover(self._base):
            self._screen.line("An earlier run was cut short; its files are back as they were.")

    def from_plan(self, *, interactive: bool) -> None:
        plan = make_plan([self._path], self._options)
        if plan.changes:
            self._refuse_early(plan.changes)
        extra: list[Commit] = []
        if interactive and plan.changes:
            from remediate.cli.interactive import review

            plan, extra = review(self._screen, self._path, self._options, plan, self._copies)
        else:
            show_review(self._screen, plan, diffs=True, copies=self._copies)
        show_summary(self._screen, plan)
        edits = (*plan.changes, *(edit for commit in extra for edit in commit.changes))
        if edits and interactive:
            self._keep_answers(edits)
        if edits and (interactive or self._confirm(edits)):
            self._write(edits, [*commits_of(plan), *extra])
        finish(plan)

    def from_patch(self, file: Path) -> None:
        from remediate.write.patch import read_patch

        data = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
        edits = read_patch(data, self._base, "the patch" if str(file) == "-" else str(file))
        if not edits:
            self._screen.line("The patch is empty: nothing to change.")
            return
        self._refuse_early(edits)
        # The plan only lends its reasons and its commits, and only if it is the same change.
        plan = make_plan([self._path], self._options)
        copied = {change[:3] for change in plan.changes if change.copied}
        edits = tuple(edit._replace(copied=edit[:3] in copied) for edit in edits)
        if set(edits) == set(plan.changes):
            show_review(self._screen, plan, diffs=True, copies=self._copies)
            commits = commits_of(plan)
        else:
            show_edits(self._screen, edits, copies=self._copies)
            commits = [plain_commit(TITLE, "Apply a reviewed patch from `remediate diff`.", edits)]
        self._screen.line()
        if self._confirm(edits):
            self._write(edits, commits)

    def _refuse_early(self, edits: Sequence[FileChange]) -> None:
        """Nobody should read a whole diff only to be refused."""
        if self._branch is not None:
            check_branch(self._base, self._branch, edits)
        if not self._yes and not can_ask(self._screen):
            raise RemediateError(
                "there is no terminal to ask on, so nothing was written; "
                "read `remediate diff`, then apply with --yes"
            )

    def _keep_answers(self, edits: Sequence[FileChange]) -> None:
        """Answers can bring in another file, such as a remediate.toml that is not committed."""
        try:
            if self._branch is not None:
                check_branch(self._base, self._branch, edits)
        except RemediateError as error:
            self._screen.hang("", f"No branch can be made: {error}.", "yellow")
            if not click.confirm("Write what you accepted in place instead?"):
                raise
            self._branch = None

    def _confirm(self, edits: Sequence[FileChange]) -> bool:
        files = count(len(edits), "file")
        to = f"Commit {files} to the new branch {self._branch}?"
        if self._yes or click.confirm(to if self._branch else f"Write {files} in place?"):
            return True
        self._screen.line("Nothing was written. To choose among the changes, add --interactive.")
        return False

    def _write(self, edits: Sequence[FileChange], commits: Sequence[Commit]) -> None:
        here = self._base in (Path.cwd(), *Path.cwd().parents)
        if self._branch is None:
            write_in_place(self._base, edits)
            self._screen.line((f"Wrote {count(len(edits), 'file')} in place.", "green bold"))
            undo = ["remediate", "undo", *([] if self._path == "." else [self._path])]
            self._screen.line("To take it back: ", (shlex.join(undo), "bold cyan"))
            return
        parent = check_branch(self._base, self._branch, edits)
        create_branch(self._base, self._branch, parent, commits)
        done = f"Made the branch {self._branch}, with {count(len(commits), 'commit')}."
        self._screen.line((done, "green bold"), " Your checkout is as it was.")
        git = ["git"] if here else ["git", "-C", str(self._base)]
        suggest(self._screen, shlex.join([*git, "switch", self._branch]))
