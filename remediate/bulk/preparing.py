"""The steps that change nothing outside the workspace: plan, and commit."""

from pathlib import Path

import remediate
from remediate import texts
from remediate.bulk.commits import make_sealed_commits
from remediate.bulk.planners import Planners
from remediate.bulk.record import SENT, Record, Stage
from remediate.bulk.remote import Clone, Heads
from remediate.bulk.snapshot import first_needed, list_files, may_hold_skills
from remediate.bulk.sources import Source
from remediate.bulk.stored import digest
from remediate.bulk.workspace import Workspace
from remediate.config.load import load_config
from remediate.config.model import Options
from remediate.report.commit import commits_of


class Preparer:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.planners = Planners(workspace)
        self._recipes: dict[str, str] = {}

    def recipe(self, options: Options) -> str:
        """A digest of all that a plan depends on, but for the repository."""
        if (key := repr(options)) not in self._recipes:
            config = load_config([], options.config)
            # The code itself, because installs from two commits can have one version number.
            files = [*Path(remediate.__file__).parent.rglob("*"), *texts.FOLDER.rglob("*")]
            files += config.templates.glob("*.toml") if config.templates else []
            sources = (file for file in files if "__pycache__" not in file.parts and file.is_file())
            contents = sorted({file.read_text("latin-1") for file in sources})
            self._recipes[key] = digest(key, repr(config), *contents)
        return self._recipes[key]

    def clone(self, record: Record) -> Clone:
        return Clone(record.url, self.workspace.clone_path(record))

    def enter(self, source: Source | Record, old: Record | None, options: Options) -> Record:
        """A plan that these settings replace is dropped now, in case the new one is not made."""
        record = old or Record(source.name, source.url)
        if record.url != source.url:
            record = record._replace(base="")  # its clone fetches from the old address
        if record.recipe != self.recipe(options) and record.stage not in SENT:
            record = record._replace(stage=Stage.NEW, recipe="", plan="", changes=0)
        record = record._replace(url=source.url, is_own_clone=source.is_own_clone, options=options)
        return record if record == old else self.workspace.save(record)

    def plan(self, record: Record) -> Record:
        heads = self.clone(record).look()
        if self.has_moved(record, heads) or record.recipe != self.recipe(record.options):
            return self._plan(record, heads)
        return record._replace(stage=Stage.PLANNED) if record.stage is Stage.MOVED else record

    def apply(self, record: Record) -> Record:
        heads = self.clone(record).look()
        if self.has_moved(record, heads):
            return self.plan_again(record, heads)
        return self.commit(record)._replace(stage=Stage.COMMITTED, note="")

    def commit(self, record: Record) -> Record:
        commits = commits_of(self.workspace.plan(record))
        return record._replace(commit=make_sealed_commits(self.clone(record), record, commits))

    def has_moved(self, record: Record, heads: Heads) -> bool:
        is_lost = bool(record.base) and not self.clone(record).path.exists()
        return is_lost or (heads.default_branch, heads.base) != (record.default_branch, record.base)

    def plan_again(self, record: Record, heads: Heads) -> Record:
        """For a repository that moved after its review."""
        new = self._plan(record._replace(stage=Stage.PLANNED), heads)
        if new.stage is not Stage.PLANNED:
            return new
        outcome = "is the same" if new.patch == record.patch else "differs"
        note = f"{heads.default_branch} moved, so it was planned again; the patch {outcome}"
        return new._replace(stage=Stage.MOVED, note=note)

    def _plan(self, old: Record, heads: Heads) -> Record:
        new = Record(
            *(old.name, old.url, old.is_own_clone, old.options, Stage.NO_SKILLS),
            default_branch=heads.default_branch,
            base=heads.base,
            recipe=self.recipe(old.options),
            branch=old.branch,
            pull_request=old.pull_request,
        )
        if not heads.base:
            return new._replace(note="it has no commit")
        new = self._cloned(new)
        clone = self.clone(new)
        files = list_files(clone, new.base)
        if may_hold_skills(files):
            clone.fetch_blobs({files[path].blob for path in first_needed(files)})
            new = self.planners.plan(new, files)
        if not new.patch and old.stage in (Stage.OPEN, Stage.MERGED):
            return new._replace(stage=old.stage, note="nothing is left to change")
        if not new.patch:
            return new._replace(stage=Stage.UNCHANGED) if new.plan else new
        if new.patch != old.patch or old.stage not in SENT:
            return new._replace(stage=Stage.PLANNED)
        # The branch that is out there still merges, but its description may be out of date.
        is_stale = old.stage is Stage.OPEN and new.plan != old.plan
        return new._replace(stage=Stage.PUSHED if is_stale else old.stage)

    def _cloned(self, record: Record) -> Record:
        if self.clone(record).path.exists():
            return record
        with self.workspace.scratch() as scratch:
            fresh = Clone(record.url, scratch / "clone.git")
            record = record._replace(base=fresh.create(record.default_branch))
            if not (path := self.clone(record).path).exists():
                fresh.path.rename(path)
        return record
