"""Open the repositories that the user's paths lie in, each with its config."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from remediate.config.load import FILE_NAME, find_config, folders_up, load_config
from remediate.config.model import Options
from remediate.effects.repository import Repository
from remediate.errors import NoSkillsError, RemediateError
from remediate.model import Problem
from remediate.skills.scope import Scope, resolve
from remediate.skills.tree import Tree, is_within, join
from remediate.skills.walk import walk


def find_repositories(
    paths: Sequence[str | os.PathLike[str]], options: Options
) -> tuple[Path, list[Repository], list[Problem]]:
    """The plan's base, each repository as it stands, and those that cannot be opened."""
    base, scopes = resolve(paths)
    problems: list[Problem] = []
    repositories: list[Repository] = []
    for scope in scopes:
        try:
            repositories += _repositories(base, scope, options, problems)
        except RemediateError as error:
            if len(scopes) == 1:
                raise
            problems.append(Problem(scope.top, str(error)))
    places = [place for repository in repositories for place in repository.selected]
    if not places and not problems and not any(r.roots or r.finder.outside for r in repositories):
        where = ", ".join(map(str, paths))
        raise NoSkillsError(f"no SKILL.md or commands/*.md in {where}; name a folder that has some")
    for name in options.splits:
        if not any(place.answers_to(name) for place in places):
            raise RemediateError(
                f"--split {name}: no such skill here; `remediate audit` lists them"
            )
    return base, repositories, problems


def _repositories(
    base: Path, scope: Scope, options: Options, problems: list[Problem]
) -> Iterator[Repository]:
    """One for each config that governs part of the scope; and other checkouts in a plain folder."""
    listing = walk(base, scope.top)
    problems += [p for p in listing.problems if any(is_within(p.path, t) for t in scope.targets)]
    configured = {
        posixpath.dirname(path) for path in listing.files if path.endswith(f"/{FILE_NAME}")
    }
    inner = {f for f in configured if any(is_within(f, t) and f != t for t in scope.targets)}
    targets: dict[Path | None, list[str]] = {}
    for target in sorted({*scope.targets, *inner}):
        config = find_config(folders_up(base / target, base / scope.top))
        targets.setdefault(config, []).append(target)
    for config, its in targets.items():
        folder = join(config.parent.relative_to(base).as_posix()) if config else scope.top
        skipped = tuple(other for other in inner if not is_within(folder, other))
        settings = load_config(folders_up(base / folder, base / scope.top), options.config)
        part = Scope(scope.top, tuple(its), folder, skipped)
        yield Repository(Tree(base), part, listing, settings, options)
    if not os.path.exists(base / scope.top / ".git"):
        for checkout in listing.checkouts:
            is_asked_for = any(is_within(checkout, target) for target in scope.targets)
            if is_asked_for and not any(is_within(path, checkout) for path in listing.files):
                yield from _repositories(base, Scope(checkout, (checkout,)), options, problems)
