"""Push a branch and open its pull request.

Each decision rests on what the remote and the forge show now, and none on the workspace's memory.
So a run that was killed, or one from a new workspace, does nothing twice.
"""

import re
import shlex
from typing import NamedTuple

from remediate.bulk.address import parse
from remediate.bulk.commits import sealed_patch
from remediate.bulk.forges import locate
from remediate.bulk.forges.api import RefusedError
from remediate.bulk.forges.forge import Forge, Proposal, Pull
from remediate.bulk.parallel import StepError
from remediate.bulk.preparing import Preparer
from remediate.bulk.record import Record, Stage
from remediate.bulk.retry import retrying
from remediate.bulk.stored import digest
from remediate.errors import RemediateError
from remediate.report.markdown import TITLE, render_markdown

_FOOTER = (
    "To decline, close this pull request: it will not be opened again. "
    "A commit that you add to its branch is never overwritten."
)
_MARK = re.compile(r"<!-- remediate patch:(\w+) text:(\w+) -->")
_ALREADY_OPEN = (409, 422)


class Delivery(NamedTuple):
    preparer: Preparer
    opens_pulls: bool
    as_drafts: bool
    usual_branch: str
    chosen_branch: str | None

    def branch_of(self, record: Record) -> str:
        """A repository keeps to the branch that it was first pushed to."""
        chosen = self.chosen_branch if record.stage is Stage.COMMITTED else None
        return chosen or record.branch or self.usual_branch

    def is_due(self, record: Record) -> bool:
        awaits_pull = record.stage is Stage.PUSHED and self._wants_pull(record)
        return awaits_pull or record.stage is Stage.COMMITTED

    def deliver(self, record: Record) -> Record:
        record = record._replace(note="", branch=self.branch_of(record))
        if record.is_own_clone:
            source = shlex.quote(str(self.preparer.clone(record).path))
            raise RemediateError(
                "it has no remote, and your clone is never changed; to take the branch, run "
                f"there: git fetch {source} {record.commit}:refs/heads/{record.branch}"
            )
        if not self._wants_pull(record):
            return retrying(lambda: self._push(record, is_out=record.stage is Stage.PUSHED))
        forge, project = _forge_of(record)
        pull = forge.current_pull(project, record.branch)
        if pull and _is_settled(pull, record):
            return _with_pull(record, pull)
        is_out = record.stage is Stage.PUSHED or (pull is not None and _holds(pull, record))
        pushed = retrying(lambda: self._push(record, is_out=is_out))
        if pushed.stage is not Stage.PUSHED:
            return pushed
        self.preparer.workspace.save(pushed)
        try:
            return _with_pull(pushed, self._propose(forge, project, pushed, pull))
        except RemediateError as error:
            raise StepError(str(error), pushed) from None

    def _wants_pull(self, record: Record) -> bool:
        return self.opens_pulls and parse(record.url).scheme != "file"

    def _push(self, record: Record, *, is_out: bool) -> Record:
        """`is_out`: this patch is known to have reached the branch before."""
        clone, branch = self.preparer.clone(record), record.branch
        heads = clone.look(branch)
        if branch == heads.default_branch:
            raise RemediateError(f"{branch} is its default branch; give another to --branch")
        if heads.tip and clone.path.exists():
            is_ours = heads.tip == record.commit
            patch = record.patch if is_ours else sealed_patch(clone.read_commit(heads.tip))
            if patch == record.patch:
                return record._replace(stage=Stage.PUSHED)
            if patch is None:
                theirs = f"{branch} has someone's own commit, so it was left as it is"
                if is_out:
                    return record._replace(stage=Stage.PUSHED, note=theirs)
                raise RemediateError(f"{theirs}; merge and delete it, or give another --branch")
        if self.preparer.has_moved(record, heads):
            return self.preparer.plan_again(record, heads)
        record = record if record.commit else self.preparer.commit(record)
        clone.push(record.commit, branch, replacing=heads.tip)
        return record._replace(stage=Stage.PUSHED)

    def _propose(self, forge: Forge, project: str, record: Record, known: Pull | None) -> Pull:
        text = render_markdown({record.name: self.preparer.workspace.plan(record)})
        mark = f"<!-- remediate patch:{record.patch} text:{digest(text)} -->"
        body = f"{text}\n---\n\n{_FOOTER}\n\n{mark}\n"
        proposal = Proposal(record.branch, record.default_branch, TITLE, body, self.as_drafts)
        first_look = [known]

        def attempt() -> Pull:
            """A request whose answer was lost may have worked, so a second try looks first."""
            pull = first_look.pop() if first_look else forge.current_pull(project, record.branch)
            if pull and pull.state == "open":
                if mark not in pull.body:  # while it is there, a person's edits stay
                    forge.describe(project, pull, body)
                return pull._replace(body=body)
            if pull and _is_settled(pull, record):
                return pull
            return forge.open_pull(project, proposal)

        try:
            return retrying(attempt)
        except RefusedError as error:
            if error.status not in _ALREADY_OPEN:
                raise
            return retrying(attempt)


def refresh(record: Record) -> Record:
    """Ask what has become of a pull request."""
    forge, project = _forge_of(record)
    pull = forge.current_pull(project, record.branch)
    if pull is None:
        return record
    if record.stage is Stage.DECLINED and pull.state == "open" and not _holds(pull, record):
        return record._replace(stage=Stage.COMMITTED)  # reopened, with an older patch
    return _with_pull(record, pull)


def _forge_of(record: Record) -> tuple[Forge, str]:
    if not (located := locate(record.url)):
        raise RemediateError(
            f"no forge is known at {parse(record.url).host}; "
            "set GITHUB_SERVER_URL, GITLAB_URL or GITEA_URL, or push with --no-pr"
        )
    if not located[0].has_token:
        raise RemediateError(f"a pull request needs {located[0].variable}; set it, or use --no-pr")
    return located


def _holds(pull: Pull, record: Record) -> bool:
    return any(mark[1] == record.patch for mark in _MARK.finditer(pull.body))


def _is_settled(pull: Pull, record: Record) -> bool:
    """A patch that was merged and is needed again was reverted, which is a way to decline it."""
    return pull.state == "declined" or (pull.state == "merged" and _holds(pull, record))


def _with_pull(record: Record, pull: Pull) -> Record:
    return record._replace(stage=Stage(pull.state), pull_request=pull.url)
