"""The folder that holds a migration.

    workspace.json              the format's version
    texts/DIGEST                the guard's own files, which every plan shares
    repositories/ID/record.json where the repository stands; it names the two below
                    DIGEST.json its plan
                    COMMIT.git  a bare clone of that commit

Whatever a record names is complete before the record is replaced, in one step. So a run may be
killed at any moment.
"""

import dataclasses
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from remediate.bulk.record import Record
from remediate.bulk.stored import digest, from_json, to_json
from remediate.errors import RemediateError
from remediate.model import Plan

Value = TypeVar("Value")

VERSION = 1
_MARK, _RECORD = "workspace.json", "record.json"


def is_workspace(folder: Path) -> bool:
    return os.path.isfile(folder / _MARK) and os.path.isdir(folder / "repositories")


class Workspace:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder.resolve()
        self._scratch = self.folder / "scratch"
        if not (self.folder / _MARK).exists():
            if not create:
                raise RemediateError(
                    f"{folder} is not a workspace; start with `remediate bulk plan SOURCE`, "
                    "or name one with --workspace"
                )
            self._create()
        version = _load(self.folder / _MARK, lambda values: int(values["version"]))
        if version > VERSION:
            raise RemediateError(f"{folder} is from a later release; upgrade remediate")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """For a run that writes. The system frees the lock when the process ends."""
        from filelock import FileLock, Timeout

        try:
            lock = FileLock(self.folder / "lock").acquire(timeout=0)
        except Timeout:
            raise RemediateError(f"another run is using {self.folder}; wait for it") from None
        with lock:
            shutil.rmtree(self._scratch, ignore_errors=True)
            self._scratch.mkdir(exist_ok=True)
            yield

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def records(self, patterns: Sequence[str] = ()) -> list[Record]:
        """By name. A pattern is a glob of the whole name, or of its last parts."""
        files = self.folder.glob(f"repositories/*/{_RECORD}")
        read = partial(from_json, cl=Record)
        found = sorted((_load(file, read) for file in files), key=lambda record: record.name)
        for pattern in patterns:
            if not any(_is_named(record, pattern) for record in found):
                raise RemediateError(
                    f"no repository is called {pattern}; `remediate bulk status` lists them"
                )
        return [r for r in found if not patterns or any(_is_named(r, p) for p in patterns)]

    def save(self, record: Record) -> Record:
        """Then drops the clones and plans that the record no longer names."""
        home = self._home(record)
        self._write(home / _RECORD, json.dumps(to_json(record), indent=1))
        kept = (home / _RECORD, self.clone_path(record), self._plan_path(record))
        for path in home.iterdir():
            if path not in kept:
                self._discard(path)
        return record

    def forget(self, record: Record) -> None:
        self._discard(self._home(record))

    def clone_path(self, record: Record) -> Path:
        return self._home(record) / f"{record.base}.git"

    def save_plan(self, record: Record, plan: Plan) -> Record:
        values = to_json(dataclasses.replace(plan, base=Path(plan.base.name)))
        for edit in _copies(values):
            name = digest(edit["after"])
            if not (path := self.folder / "texts" / name).exists():
                self._write(path, edit["after"])
            edit["after"] = name
        text = json.dumps(values)
        record = record._replace(plan=digest(text))
        self._write(self._plan_path(record), text)
        return record

    def plan(self, record: Record) -> Plan:
        def read(values: Any) -> Plan:
            if digest(json.dumps(values)) != record.plan:
                raise ValueError("it was edited")
            for edit in _copies(values):
                edit["after"] = _shared_text(self.folder / "texts" / edit["after"])
            return from_json(values, Plan)

        return _load(self._plan_path(record), read)

    def _plan_path(self, record: Record) -> Path:
        return self._home(record) / f"{record.plan}.json"

    def _home(self, record: Record) -> Path:
        label = re.sub(r"[^A-Za-z0-9_-]+", "-", record.name.rpartition("/")[2])[:40]
        return self.folder / "repositories" / f"{label}-{digest(record.name)[:12]}"

    def _create(self) -> None:
        ours = {self._scratch.name, ".gitignore", "repositories"}  # of a start that was killed
        if self.folder.exists() and not {path.name for path in self.folder.iterdir()} <= ours:
            raise RemediateError(f"{self.folder} holds other files; give --workspace a new folder")
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in (self._scratch.name, "repositories"):
            (self.folder / name).mkdir(exist_ok=True)
        self._write(self.folder / ".gitignore", "*\n")
        self._write(self.folder / _MARK, json.dumps({"version": VERSION}))

    def _write(self, path: Path, text: str) -> None:
        """Staged under a name of its own: two workers may write one shared text at once."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self._scratch, delete=False) as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, path)

    def _discard(self, path: Path) -> None:
        """Moved away first, so that half a clone is never left under its name."""
        with self.scratch() as bin_:
            path.rename(bin_ / "old")


def _is_named(record: Record, pattern: str) -> bool:
    name, glob = record.name.lower(), pattern.lower().rstrip("/").removesuffix(".git")
    return any(fnmatchcase(name.removesuffix(".git"), form) for form in (glob, f"*/{glob}"))


def _copies(plan: Any) -> list[Any]:
    decisions = (decision for root in plan["roots"] for decision in root["decisions"])
    return [edit for d in decisions for edit in d["edits"] if edit["copied"] and edit["after"]]


@cache
def _shared_text(path: Path) -> str:
    text = path.read_bytes().decode()
    if digest(text) != path.name:
        raise ValueError(f"{path} was edited")
    return sys.intern(text)


def _load(path: Path, read: Callable[[Any], Value]) -> Value:
    try:
        return read(json.loads(path.read_bytes()))
    except (ValueError, TypeError, KeyError, FileNotFoundError) as error:
        raise RemediateError(
            f"{path} is damaged ({error}); delete {path.parent} and run `remediate bulk plan` again"
        ) from None
