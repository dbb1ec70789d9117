"""From what the user names to the repositories that it stands for."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from remediate.bulk.address import is_url, parse, without_credentials
from remediate.bulk.forges import KINDS, forge_named, locate
from remediate.bulk.forges.forge import Forge
from remediate.bulk.stored import digest
from remediate.bulk.workspace import is_workspace
from remediate.errors import RemediateError
from remediate.write.git import git

_FOLDER_DEPTH = 3  # host/owner/name, as clone managers lay them out
_MAX_LIST_BYTES = 10_000_000
_FORMS = "give a git URL, a clone, a folder of clones, a list of them, or github:ORG"


class Source(NamedTuple):
    name: str  # the same however the repository is reached
    url: str
    is_own_clone: bool = False  # a clone with no remote: it is read, and never pushed to


def is_in_shard(name: str, index: int, total: int) -> bool:
    """By name alone, so that jobs agree even if the list changes between their starts."""
    return int(digest(name), 16) % total == index - 1


class Sources:
    """A source that fails is put in `errors`, and the others are still read."""

    def __init__(self, given: Iterable[str]) -> None:
        self.found: dict[str, Source] = {}
        self.errors: list[str] = []
        self._lists: set[Path] = set()
        for text in given:
            self._add(text, Path(), "")

    def _add(self, text: str, folder: Path, place: str) -> None:
        try:
            for source in self._expand(text, folder, place):
                self.found.setdefault(source.name, source)
        except RemediateError as error:
            self.errors.append(f"{place}{error}")
        except OSError as error:
            self.errors.append(f"{place}{error.filename}: {error.strerror}; fix that")

    def _expand(self, text: str, folder: Path, place: str) -> Iterator[Source]:
        kind, _, owner = text.partition(":")
        path = folder / os.path.expanduser(text)
        if kind in KINDS and re.fullmatch(r"[\w.-][\w./-]*", owner):
            yield from _on_forge(forge_named(kind), owner.rstrip("/"))
        elif text and os.path.isdir(path):
            if _is_repository(path):
                yield _local(path.resolve())
                return
            if not (clones := list(_clones(path.resolve(), _FOLDER_DEPTH))):
                raise RemediateError(f"{text} holds no git repository; name a clone's top folder")
            for clone in clones:
                self._add(str(clone), folder, place)
        elif text and os.path.exists(path):
            self._read_list(path)
        elif is_url(text):
            url = without_credentials(text)
            forge, project = locate(url) or (None, "")
            yield from _on_forge(forge, project) if forge and "/" not in project else [_at(url)]
        else:
            raise RemediateError(f"{text}: no such file or folder; {_FORMS}")

    def _read_list(self, path: Path) -> None:
        if path.resolve() in self._lists:
            return
        self._lists.add(path.resolve())
        with path.open("rb") as file:
            data = file.read(_MAX_LIST_BYTES + 1)
        if len(data) > _MAX_LIST_BYTES:
            raise RemediateError(f"{path} is over 10 MB, too long for a list; {_FORMS}")
        text = data.decode("utf-8-sig", errors="replace")
        if "\ufffd" in text or "\0" in text:
            raise RemediateError(f"{path} is not UTF-8 text; save the list as UTF-8")
        folder = path.parent if path.is_file() else Path()  # a pipe is in no folder
        for number, line in enumerate(text.splitlines(), 1):
            if entry := re.sub(r"(^|\s)#.*", "", line).strip().strip("\"'"):
                self._add(entry, folder, f"{path}:{number}: ")


def _on_forge(forge: Forge, path: str) -> list[Source]:
    """Only on GitLab can an organisation's own name hold a slash."""
    is_project = "/" in path and forge.kind != "gitlab"
    projects = [path.removesuffix(".git")] if is_project else list(forge.projects(path))
    if not projects:
        raise RemediateError(
            f"{forge.url}/{path} shows no active repository; check the name, and {forge.variable}"
        )
    return [_at(forge.clone_url(project)) for project in projects]


def _at(url: str) -> Source:
    address = parse(url)
    if address.scheme == "file":
        path = os.path.realpath(address.path)
        return Source(path, path)
    if located := locate(url):
        forge, project = located
        is_web = address.scheme == forge.address.scheme  # without `.git`, forges redirect
        name = f"{forge.address.name}/{project}".lower()
        return Source(name, forge.clone_url(project) if is_web else url)
    return Source(address.name, url)


def _local(path: Path) -> Source:
    """A clone stands for its remote; a bare repository is a remote."""
    if not (path / ".git").exists():
        return _at(str(path))
    listed = git(path, "config", "--local", "-z", "--get-regexp", r"^remote\..*\.url$", ok=(0, 1))
    urls = dict(reversed([entry.partition("\n")[::2] for entry in listed.split("\0")[:-1]]))
    if not urls:
        return Source(str(path), str(path), is_own_clone=True)
    if len(urls) > 1 and "remote.origin.url" not in urls:
        raise RemediateError(f"{path} has several remotes and no origin; give the URL of one")
    url = urls.get("remote.origin.url") or next(iter(urls.values()))
    return _at(without_credentials(url) if is_url(url) else str(path / os.path.expanduser(url)))


def _is_repository(path: Path) -> bool:
    is_bare = os.path.isfile(path / "HEAD") and os.path.isdir(path / "objects")
    return is_bare or os.path.exists(path / ".git")


def _clones(folder: Path, depth: int) -> Iterator[Path]:
    for child in sorted(folder.iterdir()):
        if _is_repository(child):
            yield child
        elif depth > 1 and os.access(child, os.R_OK) and child.is_dir() and not is_workspace(child):
            yield from _clones(child, depth - 1)
