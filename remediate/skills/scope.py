"""Turn the paths that the user gave into repositories to read, and places in them to write."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from remediate.errors import RemediateError
from remediate.skills.tree import join
from remediate.skills.walk import is_personal_root

_REPOSITORY_MARKS = (".git", ".claude", ".claude-plugin", ".github")


class Scope(NamedTuple):
    """A repository, and the paths in it that were asked for; all relative to the base."""

    top: str
    targets: tuple[str, ...]
    config_folder: str = ""  # what the paths in its config are relative to
    skipped: tuple[str, ...] = ()  # folders in the targets that have a config of their own


def resolve(paths: Iterable[str | os.PathLike[str]]) -> tuple[Path, list[Scope]]:
    """The folder that the patch is relative to, and each repository under it."""
    targets: dict[Path, list[Path]] = {}
    anchors: list[Path] = []
    for given in paths:
        if not os.path.exists(given):
            raise RemediateError(f"{given}: no such file or folder; check the path")
        path = Path(given).resolve()
        top = _top(path)
        anchors.append(top or path)
        if top:
            targets.setdefault(top, []).append(path)
        else:
            targets.update({repository: [repository] for repository in _repositories(path)})
    if not anchors:
        raise RemediateError("no path was given; name a repository, a skill or a folder of them")
    if len({anchor.anchor for anchor in anchors}) > 1:
        raise RemediateError("the paths are on different drives; run once for each")
    base = Path(os.path.commonpath(anchors))

    def relative(path: Path) -> str:
        return join(path.relative_to(base).as_posix())

    return base, [Scope(relative(top), tuple(map(relative, its))) for top, its in targets.items()]


def _top(path: Path) -> Path | None:
    """The repository that `path` is in; outside git, its project, plugin or personal root."""
    folder = path if path.is_dir() else path.parent
    upwards = [folder, *folder.parents]
    if in_git := next((up for up in upwards if os.path.exists(up / ".git")), None):
        return in_git
    for up in upwards:
        if is_personal_root(up) or os.path.isdir(up / ".claude-plugin"):
            return up
        if up.name == ".claude":
            return up.parent
    if _holds_skill(folder):
        return folder.parent  # its `-execute` half goes beside it
    return None if path.is_dir() else folder


def _holds_skill(folder: Path) -> bool:
    return os.path.isfile(folder / "SKILL.md") or os.path.isfile(folder / "skill.md")


def _is_repository(folder: Path) -> bool:
    return any(os.path.exists(folder / mark) for mark in _REPOSITORY_MARKS)


def _repositories(folder: Path) -> list[Path]:
    try:
        children = sorted(p for p in folder.iterdir() if p.is_dir() and not p.is_symlink())
    except OSError as error:
        raise RemediateError(f"{folder}: cannot be listed ({error.strerror}); fix that") from None
    if _is_repository(folder) or not any(map(_is_repository, children)):
        return [folder]
    return children
