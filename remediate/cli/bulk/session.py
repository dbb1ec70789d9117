"""One run of a `bulk` command: pick the repositories, ask, do the step, and say how it went."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import click

from remediate.bulk.delivery import Delivery, refresh
from remediate.bulk.forges import forges
from remediate.bulk.parallel import Step, each
from remediate.bulk.preparing import Preparer
from remediate.bulk.record import SENT, UNCOMMITTED, Record, Stage
from remediate.bulk.review import Review
from remediate.bulk.sources import Sources, is_in_shard
from remediate.bulk.workspace import Workspace
from remediate.cli.apply import BRANCH
from remediate.cli.bulk.standing import (
    render_status,
    repositories,
    show_status,
    show_totals,
    show_trouble,
)
from remediate.cli.progress import progress
from remediate.cli.run import can_ask, suggest
from remediate.config.model import Options
from remediate.errors import NoSkillsError, RemediateError
from remediate.report.screen import Screen
from remediate.report.words import first
from remediate.write.branch import check_branch_name

_ROWS = 30
_UNDECIDED = (Stage.OPEN, Stage.DECLINED)


class Session:
    """`hint` is what to add to a suggested command, so that it finds this workspace."""

    def __init__(self, folder: Path, hint: Sequence[str], jobs: int, *, create: bool) -> None:
        forges()  # before any thread, so that all of them share each rate limit
        self._workspace = Workspace(folder, create=create)
        self._preparer = Preparer(self._workspace)
        self._hint, self._jobs = hint, jobs
        self._screen, self._errors = Screen(sys.stdout), Screen(sys.stderr)

    def plan(self, given: Sequence[str], shard: tuple[int, int], options: Options) -> None:
        options = options._replace(config=options.config and options.config.resolve())
        self._preparer.recipe(options)  # a fault in the config is said once, and now
        with self._workspace.locked():
            known = {record.name: record for record in self._workspace.records()}
            sources = Sources(given)
            for error in sources.errors:
                self._errors.error(error)
            named = sources.found or ({} if given else known)
            if not named:
                raise RemediateError("there is no repository to plan; name one as a SOURCE")
            records = []
            for name in filter(lambda name: is_in_shard(name, *shard), named):
                old = known.get(name)
                chosen = old.options if old and not given and options == Options() else options
                records.append(self._preparer.enter(named[name], old, chosen))
            done = self._run("Planning", records, self._preparer.plan)
        unreadable = [f"{record.name}: {line}" for record in done for line in record.unreadable]
        for line in unreadable:
            self._errors.error(line)
        failed = bool(sources.errors or unreadable)
        is_empty = all(record.stage is Stage.NO_SKILLS and not record.error for record in done)
        if is_empty and not failed and shard == (1, 1):
            raise NoSkillsError(f"no skill in {repositories(len(done))}; name others")
        self._finish(done, failed=failed)

    def diff(
        self, only: Sequence[str], html: Path | None, *, everything: bool, copies: bool
    ) -> None:
        records = self._workspace.records(only)
        shown = [record for record in records if everything or record.stage not in SENT]
        review = self._review(shown)
        review.show_summary(self._screen, _ROWS)
        if html:
            html.write_text(review.html(), encoding="utf-8", newline="\n")
            self._screen.line("Review it at ", (html.absolute().as_uri(), "cyan"))
        else:
            review.show_changes(self._screen, copies=copies)
        self._screen.line()
        self._screen.flush()
        if seen := {(record.name, record.plan) for record in shown if record.stage is Stage.MOVED}:
            with self._workspace.locked():
                for record in self._workspace.records(only):
                    if record.stage is Stage.MOVED and (record.name, record.plan) in seen:
                        self._workspace.save(record._replace(stage=Stage.PLANNED))
        records = self._workspace.records(only)
        self._conclude(records, only, after_review=True)

    def apply(self, only: Sequence[str], *, yes: bool) -> None:
        with self._workspace.locked():
            wanted = (Stage.PLANNED,) if yes else UNCOMMITTED
            due = [record for record in self._workspace.records(only) if record.stage in wanted]
            if due and not yes:
                self._need_terminal("read `remediate bulk diff`, then apply with --yes")
                review = self._review(due)
                review.show_changes(self._screen, copies=False)
                review.show_summary(self._screen, _ROWS)
                self._ask(f"Commit these changes for {repositories(len(due))}? Nothing is pushed.")
            self._run("Committing", due, self._preparer.apply)
            self._finish(self._workspace.records(only), only)

    def push(
        self,
        only: Sequence[str],
        *,
        yes: bool,
        no_pr: bool,
        draft: bool,
        limit: int | None,
        branch: str | None,
    ) -> None:
        if branch is not None:
            check_branch_name(Path(), branch)
        delivery = Delivery(self._preparer, not no_pr, draft, BRANCH, branch)
        with self._workspace.locked():
            if not no_pr:
                self._refresh(only)
            due = self._within(limit, [*filter(delivery.is_due, self._workspace.records(only))])
            if due and not yes:
                self._need_terminal("read `remediate bulk status`, then push with --yes")
                shown, more = first(due, _ROWS)
                self._screen.table([((delivery.branch_of(r), "dim"), "→", r.url) for r in shown])
                self._screen.line(f"  {more}")
                pulls = "" if no_pr else f", and open {'draft ' * draft}pull requests"
                self._ask(f"Push to {repositories(len(due))}{pulls}?")
            done = self._run("Pushing", due, delivery.deliver)
            if worth_a_look := [r for r in done if r.stage in SENT and (r.pull_request or r.note)]:
                show_status(self._screen, worth_a_look)
            self._finish(self._workspace.records(only), only)

    def status(self, only: Sequence[str], *, as_json: bool, asks: bool) -> None:
        if asks:
            with self._workspace.locked():
                self._refresh(only)
        records = self._workspace.records(only)
        if as_json:
            sys.stdout.write(render_status(records))
        else:
            show_status(self._screen, records)
            self._conclude(records, only)

    def forget(self, names: Sequence[str]) -> None:
        with self._workspace.locked():
            for record in self._workspace.records(names):
                self._workspace.forget(record)
                self._screen.line(f"Forgot {record.name}.")

    def _run(self, label: str, records: Sequence[Record], step: Step) -> list[Record]:
        done = []
        try:
            with progress(label) as report:
                for record in each(self._workspace, records, step, self._jobs):
                    done.append(record)
                    if report:
                        report(len(done), len(records))
        except BaseException:
            self._preparer.planners.abandon()
            raise
        self._preparer.planners.close()
        return sorted(done, key=lambda record: record.name)

    def _refresh(self, only: Sequence[str]) -> None:
        asked = [record for record in self._workspace.records(only) if record.stage in _UNDECIDED]
        self._run("Checking pull requests", asked, refresh)

    def _review(self, records: Sequence[Record]) -> Review:
        return Review(records, {r.name: self._workspace.plan(r) for r in records if r.plan})

    def _within(self, limit: int | None, due: list[Record]) -> list[Record]:
        """Earlier runs count, so that repeating a canary does not widen it."""
        if limit is None:
            return due
        out = {r.name for r in self._workspace.records() if r.stage in SENT or r.pull_request}
        waiting = sorted((r for r in due if r.name not in out), key=lambda r: bool(r.error))
        room = max(limit - len(out), 0)
        if held := waiting[room:]:
            self._screen.line(f"--limit {limit} holds back {repositories(len(held))}.")
        return [record for record in due if record.name in out] + waiting[:room]

    def _need_terminal(self, advice: str) -> None:
        if not can_ask(self._screen):
            raise RemediateError(f"there is no terminal to ask on, so nothing was done; {advice}")

    def _ask(self, question: str) -> None:
        if not click.confirm(question):
            self._screen.line("Nothing was done. To choose among the repositories, add --only.")
            sys.exit(0)

    def _finish(
        self,
        records: Sequence[Record],
        only: Sequence[str] = (),
        *,
        failed: bool = False,
    ) -> NoReturn:
        self._screen.flush()
        failed |= show_trouble(self._errors, records)
        self._conclude(records, only)
        sys.exit(int(failed))

    def _conclude(
        self, records: Sequence[Record], only: Sequence[str], *, after_review: bool = False
    ) -> None:
        show_totals(self._screen, records)
        stages = {record.stage for record in records if not record.error}
        if stages.intersection(UNCOMMITTED):
            step = "apply" if after_review else "diff"
        elif Stage.COMMITTED in stages:
            step = "push"
        else:
            return
        chosen = (word for pattern in only for word in ("--only", pattern))
        suggest(self._screen, shlex.join(["remediate", "bulk", step, *self._hint, *chosen]))
