"""The config's `[[suppress]]` tables: which apply, and which no longer hide anything."""

import os
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from remediate.config.model import Suppression
from remediate.effects.repository import Repository
from remediate.model import PASSES, Finding
from remediate.skills.tree import is_within, path_inside


def suppression_of(check: str, subject: str, repository: Repository) -> Suppression | None:
    """`subject` is a skill's file or a root's folder."""
    for suppression in repository.config.suppressions:
        if suppression.check == check and _names(suppression, subject, repository):
            return suppression
    return None


def stale(used: Iterable[Suppression | None], repository: Repository) -> Iterator[Finding]:
    """Only a run over all that a config governs can tell; an organisation's is not judged."""
    scope = repository.scope
    if not any(is_within(scope.config_folder, target) for target in scope.targets):
        return
    for suppression in set(repository.config.suppressions).difference(used):
        source = Path(os.path.normpath(suppression.source.path))
        if not source.is_relative_to(repository.tree.base):
            continue
        path = source.relative_to(repository.tree.base).as_posix()
        was_run = suppression.check in repository.options.passes or suppression.check not in PASSES
        if was_run and is_within(path, scope.top):
            message = (
                f"the suppression of {suppression.check} for {suppression.skill} hides nothing"
            )
            yield Finding(
                "stale-suppression", message, suppression.source._replace(path=path), "Remove it."
            )


def _names(suppression: Suppression, subject: str, repository: Repository) -> bool:
    if subject in repository.places:
        return repository.is_named(repository.places[subject], [suppression.skill])
    inside = path_inside(subject, repository.scope.config_folder)
    return fnmatchcase(inside or ".", suppression.skill)
