"""A commit as a folder for the planner to read, with as few of its files fetched as possible.

Files hold their stored bytes: git checks nothing out, so no filter, hook or submodule is involved.
Every other file is there too, but empty, until the planner is seen to open it.
"""

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from remediate.bulk.remote import Clone
from remediate.errors import RemediateError
from remediate.write.git import ignored_among

EXECUTABLE, _LINK, _SUBMODULE = "100755", "120000", "160000"
_SKILL = re.compile(r"(?:^|/)(?:skill\.md|commands/.*\.md)$", re.I)
_LINK_TO_SKILLS = re.compile(r"(?:^|/)(?:skills|commands|\.claude)(?:/|$)")
# A guess that saves round trips. The plan is the same whatever it matches.
_LIKELY_READ = re.compile(
    r"(?:^|/)(?:(?:skills|commands|agents|hooks|\.claude|\.claude-plugin)/.*\.(?:md|sh|py|json|txt)"
    r"|\.[^/]*/.*\.ya?ml|\.gitlab-ci\.yml|remediate\.toml|skill\.md|[^/]*skills?-lock\.json)$"
    r"|^(?:Makefile|justfile|package\.json|(?:scripts/)?[^/]*\.sh|scripts/[^/]*\.py)$",
    re.I,
)
_UNSAFE = re.compile(r"(?:^|[/\\])(?:\.\.?|\.git[. ]*|)(?:[/\\]|$)|^[a-z]:", re.I)


class Entry(NamedTuple):
    mode: str
    blob: str


Files = dict[str, Entry]


def list_files(clone: Clone, commit: str) -> Files:
    files = {}
    for line in clone.git("ls-tree", "-r", "-z", commit).split("\0")[:-1]:
        facts, _, path = line.partition("\t")
        if _UNSAFE.search(path):
            raise RemediateError(f"it holds the path {path}, which no checkout may; remove it")
        files[path] = Entry(*facts.split()[::2])
    return files


def may_hold_skills(files: Files) -> bool:
    return any(
        (_LINK_TO_SKILLS if entry.mode == _LINK else _SKILL).search(path)
        for path, entry in files.items()
    )


def first_needed(files: Files) -> list[str]:
    return [
        path
        for path, entry in files.items()
        if entry.mode == _LINK or (entry.mode != _SUBMODULE and _LIKELY_READ.search(path))
    ]


class Snapshot:
    """`first_needed` must be fetched already. The folder around `folder` is for it alone."""

    def __init__(self, clone: Clone, files: Files, folder: Path) -> None:
        self._clone, self._files, self.folder = clone, files, folder
        self._empty: set[str] = set()
        for parent in sorted({"", *map(os.path.dirname, files)}):
            os.makedirs(folder / parent, exist_ok=True)
        # The planner stops at this mark, and git finds nothing to ignore: every file is tracked.
        (folder / ".git").touch()
        contents = self._read(first_needed(files))
        for path, entry in files.items():
            if entry.mode == _SUBMODULE:
                (folder / path).mkdir()
            elif entry.mode != _LINK:
                # Of names that differ only in case, some disks keep one.
                with suppress(FileExistsError), open(f"{folder}/{path}", "xb") as file:
                    file.write(contents.get(path, b""))
                    if path not in contents:
                        self._empty.add(path)
        self._link({path: contents[path] for path in contents if files[path].mode == _LINK})

    def fill(self, paths: Iterable[str]) -> bool:
        """Whether any of these files was still empty."""
        if wanted := self._empty.intersection(paths):
            self._clone.fetch_blobs({self._files[path].blob for path in wanted})
            for path, content in self._read(wanted).items():
                (self.folder / path).write_bytes(content)
            self._empty -= wanted
            # Under a new path, nothing that the planner has cached is taken for these files.
            around = self.folder.parent
            self.folder = around.rename(f"{around}+") / self.folder.name
        return bool(wanted)

    def ignored(self, new: Collection[str]) -> set[str]:
        """Those of these new files that the repository's own rules ignore."""
        folders = {folder for path in new for folder in Path(path).parents}
        rules = self._files.keys() & {(folder / ".gitignore").as_posix() for folder in folders}
        if not rules:
            return set()
        self.fill(rules)
        env = {"GIT_DIR": str(self._clone.path), "GIT_WORK_TREE": str(self.folder)}
        settings = {"core.excludesFile": os.devnull}
        return set(ignored_among(self.folder, new, "--no-index", env=env, settings=settings))

    def _read(self, paths: Collection[str]) -> dict[str, bytes]:
        ids = "".join(f"{self._files[path].blob}\n" for path in paths).encode()
        data = os.fsencode(self._clone.git("cat-file", "--batch=%(objectsize)", stdin=ids))
        contents, position = {}, 0
        for path in paths:
            start = data.index(b"\n", position) + 1
            end = start + int(data[position:start])
            contents[path], position = data[start:end], end + 1
        return contents

    def _link(self, targets: dict[str, bytes]) -> None:
        """Made last, so that nothing is written through one. One that leads out leads nowhere."""
        for path, target in targets.items():
            (self.folder / path).symlink_to(os.fsdecode(target))
        for path in targets:
            link = self.folder / path
            if not Path(os.path.realpath(link)).is_relative_to(self.folder):
                link.unlink()
                link.symlink_to(self.folder.with_name(f"{self.folder.name}-outside"))
