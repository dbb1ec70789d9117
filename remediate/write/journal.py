"""The records of in-place applies under one folder, kept in the user's state folder.

A record is written as `pending.json` before any file changes, and is renamed to its number when
all have. So a `pending.json` that no running process holds is work to take back.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from remediate.errors import RemediateError
from remediate.write.files import Content, replace_all

VERSION = 1
KEPT = 20
_WAIT_SECONDS = 30


class Entry(NamedTuple):
    path: str
    before: str | None
    after: str | None
    mode: int | None  # before the change


class Record(NamedTuple):
    base: str
    entries: list[Entry]
    new_folders: list[str]


class Journal:
    def __init__(self, base: Path) -> None:
        self.base = base
        self.folder = _home() / hashlib.sha256(bytes(base)).hexdigest()[:24]
        self.pending = self.folder / "pending.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        # Records hold copies of settings files, which can hold secrets.
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with FileLock(self.folder / "lock", timeout=_WAIT_SECONDS):
                yield
        except Timeout:
            message = f"another remediate is writing in {self.base}; wait for it and run again"
            raise RemediateError(message) from None

    def finished(self) -> list[Path]:
        """Oldest first."""
        return sorted(self.folder.glob("[0-9]*.json"))

    def begin(self, record: Record) -> None:
        stored = {
            "version": VERSION,
            "base": record.base,
            "files": [entry._asdict() for entry in record.entries],
            "new_folders": record.new_folders,
        }
        replace_all({self.pending: Content(json.dumps(stored), 0o600)})

    def finish(self) -> None:
        earlier = self.finished()
        number = int(earlier[-1].stem) + 1 if earlier else 1
        self.pending.rename(self.folder / f"{number:08}.json")
        for path in earlier[: 1 - KEPT]:
            with suppress(OSError):
                path.unlink()


def latest_base() -> Path | None:
    """Where the last apply of all was made."""
    latest = max(_home().glob("*/[0-9]*.json"), key=os.path.getmtime, default=None)
    return Path(read_record(latest).base) if latest else None


def _home() -> Path:
    state = os.environ.get("XDG_STATE_HOME", "")
    return Path(state if os.path.isabs(state) else Path.home() / ".local/state", "remediate/undo")


def read_record(path: Path) -> Record:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise RemediateError(f"{path} was written by a later release; upgrade remediate")
        entries = [Entry(**entry) for entry in stored["files"]]
        return Record(stored["base"], entries, stored["new_folders"])
    except (ValueError, KeyError, TypeError):
        raise RemediateError(f"{path} is a damaged undo record; delete it") from None
