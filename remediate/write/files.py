"""Read and replace whole files, with their modes."""

import os
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from remediate.errors import RemediateError
from remediate.skills.tree import folders_above


class Content(NamedTuple):
    """A `text` of None means no file; a `mode` of None, the one that any new file gets."""

    text: str | None
    mode: int | None = None


def check_path(base: Path, name: str) -> Path:
    """`name` under `base`, unless it leads out of it, through a link, or into git's own files."""
    parts = name.replace("\\", "/").split("/")
    if "\0" in name or any(part.lower().rstrip(". ") in ("", ".git") for part in parts):
        raise RemediateError(f"{name} is not among the files under {base}; nothing was written")
    path = base / name
    if not path.is_relative_to(base) or Path(os.path.realpath(path)) != path:
        raise RemediateError(f"{name} is reached through a link; nothing was written")
    return path


def enclosing_folders(paths: Iterable[str]) -> list[str]:
    """Every folder above the given files, deepest first."""
    folders = {folder for path in paths for folder in folders_above(path) if folder}
    return sorted(folders, reverse=True)


def read(path: Path) -> Content:
    try:
        text = path.read_bytes().decode(errors="surrogateescape")
    except (FileNotFoundError, NotADirectoryError):
        return Content(None)
    return Content(text, stat.S_IMODE(path.stat().st_mode))


def replace_all(files: Mapping[Path, Content]) -> None:
    """Every byte is on disk before any file is replaced, so a full disk replaces none."""
    try:
        for path, content in files.items():
            if content.text is not None:
                _stage(path, content.text, content.mode)
        # New files go first and deletions last: moved text is never in neither place.
        for path in sorted(files, key=lambda path: (files[path].text is None, path.exists())):
            if files[path].text is None:
                path.unlink(missing_ok=True)
            else:
                os.replace(_staged(path), path)
    finally:
        for path in files:
            discard_staged(path)


def discard_staged(path: Path) -> None:
    with suppress(OSError):
        _staged(path).unlink()


def _staged(path: Path) -> Path:
    return path.with_name(f".{path.name}.remediate-new")


def _stage(path: Path, text: str, mode: int | None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    discard_staged(path)
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    with open(os.open(_staged(path), flags, 0o666 if mode is None else 0o600), "wb") as file:
        file.write(text.encode(errors="surrogateescape"))
        file.flush()
        os.fsync(file.fileno())
    if hasattr(os, "chown"):
        # Run by root, as in a container, the files must stay their owner's.
        owner = (path if path.exists() else path.parent).stat()
        with suppress(OSError):
            os.chown(_staged(path), owner.st_uid, owner.st_gid)
    if mode is not None:
        _staged(path).chmod(mode)
