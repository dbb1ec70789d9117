"""The files under one folder, as they are on disk and as the passes have changed them."""

import copy
import os
import posixpath
import stat
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

from remediate.errors import UnreadableError
from remediate.model import FileChange

MAX_FILE_BYTES = 4_000_000


def join(*parts: str) -> str:
    """A normal relative path, with "" for the base."""
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def is_within(path: str, folder: str) -> bool:
    if not folder:
        return not f"{path}/".startswith(("../", "/"))
    return path == folder or path.startswith(f"{folder}/")


def path_inside(path: str, folder: str) -> str:
    """`path` from `folder` on, which it must be within."""
    return path[len(folder) :].lstrip("/")


def folders_above(path: str) -> list[str]:
    """Each folder that `path` is within, from the base down."""
    below = list(accumulate(path.split("/")[:-1], "{}/{}".format))
    return ["", *below] if is_within(path, "") else []


class Tree:
    """Reads each file once. A change is held in memory, and later reads see it."""

    def __init__(self, base: Path) -> None:
        self.base = base
        self._prefix = os.path.join(base, "")
        self._disk: dict[str, str | None] = {}
        self._real: dict[str, str] = {}
        self._changed: dict[str, str | None] = {}

    def read(self, path: str) -> str | None:
        """The text with its BOM and line ends, or None if there is no such file."""
        if path in self._changed:
            return self._changed[path]
        if path not in self._disk:
            self._disk[path] = self._load(path)
        return self._disk[path]

    def exists(self, path: str) -> bool:
        if path in self._changed:
            return self._changed[path] is not None
        return os.path.lexists(self._prefix + path)

    def size(self, path: str) -> int:
        """In bytes on disk, without reading it; 0 if it is not there."""
        try:
            return os.path.getsize(self._prefix + path)
        except OSError:
            return 0

    def real(self, path: str) -> str:
        """Where `path` leads once links are followed; it starts with `..` outside the base."""
        folder = posixpath.dirname(path)
        is_plain = self._resolve(folder) == folder and not os.path.islink(self._prefix + path)
        return join(path) if is_plain else self._resolve(path)

    def edit(self, path: str, after: str | None, *, copied: bool = False) -> FileChange:
        """Describe a change to `path`, without making it."""
        return FileChange(path, self.read(path), after, copied)

    def changed(self, edits: Iterable[FileChange]) -> "Tree":
        """A tree with `edits` made. This one stays as it is."""
        tree = copy.copy(self)
        tree._changed = self._changed | {edit.path: edit.after for edit in edits}
        return tree

    def _resolve(self, path: str) -> str:
        if path not in self._real:
            try:
                real = os.path.relpath(os.path.realpath(self._prefix + path), self.base)
            except ValueError:  # on another drive
                real = ".."
            self._real[path] = join(real.replace(os.sep, "/"))
        return self._real[path]

    def _load(self, path: str) -> str | None:
        try:
            status = os.stat(self._prefix + path)
            if not stat.S_ISREG(status.st_mode):
                return None
            if status.st_size > MAX_FILE_BYTES:
                limit = f"{MAX_FILE_BYTES // 1_000_000} MB"
                raise UnreadableError(path, f"is over the {limit} limit; shorten or exclude it")
            with open(self._prefix + path, "rb") as file:
                return file.read().decode()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except UnicodeDecodeError:
            raise UnreadableError(path, "is not UTF-8; save it as UTF-8 and run again") from None
        except OSError as error:
            reason = f"cannot be read ({error.strerror}); fix that and run again"
            raise UnreadableError(path, reason) from None
