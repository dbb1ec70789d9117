"""Change the files themselves, all or none, and undo that."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from remediate.errors import RemediateError
from remediate.model import FileChange
from remediate.write.files import (
    Content,
    check_path,
    discard_staged,
    enclosing_folders,
    read,
    replace_all,
)
from remediate.write.journal import Entry, Journal, Record, latest_base, read_record


def write_in_place(base: Path, changes: Sequence[FileChange]) -> None:
    journal = Journal(base)
    with _writing(journal):
        record = _record(base, changes)
        journal.begin(record)
        try:
            replace_all({base / e.path: Content(e.after, e.mode) for e in record.entries})
            journal.finish()
        except BaseException:
            _take_back(journal)
            raise
    _remove_empty(base, enclosing_folders(e.path for e in record.entries if e.after is None))


def undo(path: Path) -> list[str]:
    """Revert the last in-place apply that changed something under `path`; returns its files."""
    target = path.resolve()
    for folder in (target, *target.parents):
        if interrupted := recover(folder):
            return interrupted
    journal, stored = _last_under(target)
    with _writing(journal):
        record = read_record(stored)
        _to_restore(journal.base, record, "undo would lose that, so revert your edit first")
        stored.rename(journal.pending)
        try:
            _take_back(journal)
        except OSError:
            if len(_to_restore(journal.base, record, "")) == len(record.entries):
                journal.pending.rename(stored)
            raise
    return [entry.path for entry in record.entries]


def recover(base: Path) -> list[str]:
    """Take back what an interrupted run left. Returns its files."""
    journal = Journal(base)
    if not journal.pending.exists():
        return []
    with journal.locked():
        return _take_back(journal)


@contextmanager
def _writing(journal: Journal) -> Iterator[None]:
    """Hold the lock, with a second process standing by to recover should this one be killed."""
    try:
        with (
            journal.locked(),
            subprocess.Popen(
                [sys.executable, "-P", "-m", "remediate.write.watchdog", journal.base],
                stdin=subprocess.PIPE,
                start_new_session=True,
            ) as watchdog,
        ):
            try:
                _take_back(journal)
                yield
            finally:
                watchdog.kill()
    except OSError as error:
        left = "the next run restores the files" if journal.pending.exists() else "no file changed"
        where = Path(os.fsdecode(error.filename)).parent if error.filename else journal.base
        message = f"cannot write in {where} ({error.strerror}); {left}. Fix that and run again"
        raise RemediateError(message) from None


def _record(base: Path, changes: Sequence[FileChange]) -> Record:
    entries = []
    for change in changes:
        now = read(check_path(base, change.path))
        if now.text != change.before:
            raise RemediateError(f"{change.path} has changed since it was read; run again")
        entries.append(Entry(change.path, change.before, change.after, now.mode))
    folders = enclosing_folders(change.path for change in changes)
    return Record(
        str(base), entries, [folder for folder in folders if not (base / folder).exists()]
    )


def _take_back(journal: Journal) -> list[str]:
    if not journal.pending.exists():
        return []
    record = read_record(journal.pending)
    for entry in record.entries:
        discard_staged(journal.base / entry.path)
    advice = f"that run was cut short; to keep the files as they are, delete {journal.pending}"
    entries = _to_restore(journal.base, record, advice)
    replace_all({journal.base / e.path: Content(e.before, e.mode) for e in entries})
    _remove_empty(journal.base, record.new_folders)
    journal.pending.unlink()
    return [entry.path for entry in record.entries]


def _to_restore(base: Path, record: Record, advice: str) -> list[Entry]:
    entries = []
    for entry in record.entries:
        now = read(check_path(base, entry.path)).text
        if now == entry.after:
            entries.append(entry)
        elif now != entry.before:
            raise RemediateError(f"{entry.path} was edited after the last apply; {advice}")
    return entries


def _last_under(target: Path) -> tuple[Journal, Path]:
    for journal in map(Journal, (target, *target.parents)):
        for stored in reversed(journal.finished()):
            entries = read_record(stored).entries
            if any((journal.base / entry.path).is_relative_to(target) for entry in entries):
                return journal, stored
    advice = "undo reverts only `apply --in-place`"
    if latest := latest_base():
        advice = f"for the last apply elsewhere, run `remediate undo {shlex.quote(str(latest))}`"
    raise RemediateError(f"nothing to undo in {target}; {advice}")


def _remove_empty(base: Path, folders: list[str]) -> None:
    for folder in folders:
        with suppress(OSError):
            (base / folder).rmdir()
