"""Commit changes to a new branch, leaving the checkout, index and current branch alone."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NoReturn

from remediate.errors import RemediateError
from remediate.model import Commit, FileChange
from remediate.write.commits import check_identity, differing, ignored, make_commits
from remediate.write.files import enclosing_folders
from remediate.write.git import git


def check_branch(base: Path, name: str, changes: Sequence[FileChange]) -> str:
    """Refuse whatever would make the branch wrong. Returns the commit that it starts from."""
    _check_repository(base, changes)
    head = git(base, "rev-parse", "--quiet", "--verify", "HEAD^{commit}", ok=(0, 1))
    if not head:
        raise RemediateError(f"{base} has no commit yet; commit the skills, or use --in-place")
    check_branch_name(base, name)
    _check_name_is_free(base, name)
    check_identity(base)
    if paths := ignored(base, changes):
        _refuse(paths, "is ignored by git; stop ignoring it")
    if paths := differing(base, head, changes):
        if git(base, "ls-tree", head, "--", f"./{paths[0]}"):
            _refuse(paths, "differs from HEAD; commit or stash your edits")
        _refuse(paths, "is not committed; commit it")
    return head


def check_branch_name(folder: Path, name: str) -> None:
    """Git can store a few names that its own commands then take for something else."""
    normal = git(folder, "check-ref-format", "--normalize", f"refs/heads/{name}", ok=(0, 1))
    if normal != f"refs/heads/{name}" or name.startswith("-") or name in ("HEAD", "@"):
        raise RemediateError(f'"{name}" is not a valid branch name; give another to --branch')


def create_branch(base: Path, name: str, parent: str, commits: Sequence[Commit]) -> None:
    """The branch appears in one step, with all of its commits, and never replaces another."""
    tip = make_commits(base, parent, commits)
    git(base, "update-ref", "-m", "remediate apply", f"refs/heads/{name}", tip, "")


def _check_repository(base: Path, changes: Sequence[FileChange]) -> None:
    folders = map(PurePosixPath, enclosing_folders(change.path for change in changes))
    inner = sorted(folder for folder in folders if (base / folder / ".git").exists())
    if (base / ".git").exists():
        if inner:
            raise RemediateError(
                f"{base / inner[0]} is a repository of its own; apply there, or use --in-place"
            )
    elif inner:
        raise RemediateError(
            f"{base} is a folder of repositories; name one, "
            "or use `remediate bulk plan` or --in-place"
        )
    else:
        raise RemediateError(f"{base} is not in a git repository; use --in-place")


def _check_name_is_free(base: Path, name: str) -> None:
    for other in git(base, "for-each-ref", "--format=%(refname:strip=2)", "refs/heads").split("\n"):
        if f"{name}/".startswith(f"{other}/") or other.startswith(f"{name}/"):
            clash = "" if other == name else f", so git cannot make {name}"
            raise RemediateError(
                f"the branch {other} already exists{clash}; merge and delete it, "
                "or give another name to --branch"
            )


def _refuse(paths: Sequence[str], cause: str) -> NoReturn:
    more = f" (and {len(paths) - 1} more)" if len(paths) > 1 else ""
    raise RemediateError(f"{paths[0]}{more} {cause}, or use --in-place")
