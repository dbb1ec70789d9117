"""Make commits in git's object store alone: no checkout, index or branch is touched."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from remediate.errors import RemediateError
from remediate.model import Commit, FileChange
from remediate.write.git import GitError, git, ignored_among, null_separated

_SCRATCH_SETTINGS = {
    "core.bare": "false",
    "core.fileMode": "false",  # each file keeps the mode that it has in the parent commit
    "core.safecrlf": "false",
    "core.ignoreStat": "false",
    "core.sparseCheckout": "false",
    "core.splitIndex": "false",
    "index.sparse": "false",
    "i18n.commitEncoding": "UTF-8",
}


class _Scratch:
    """A throw-away index and work tree, in which git converts line ends as `git add` would."""

    def __init__(self, git_dir: str, folder: Path) -> None:
        self._tree = folder / "tree"
        self._tree.mkdir()
        self._env = {
            "GIT_DIR": git_dir,
            "GIT_WORK_TREE": str(self._tree),
            "GIT_INDEX_FILE": str(folder / "index"),
        }

    def git(self, *args: str, stdin: bytes = b"") -> str:
        return git(self._tree, *args, stdin=stdin, env=self._env, settings=_SCRATCH_SETTINGS)

    def stage(self, files: Mapping[str, str | None]) -> None:
        for name, text in files.items():
            path = self._tree / name
            if text is None:
                path.unlink(missing_ok=True)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode())
        names = null_separated(files)
        self.git("update-index", "--add", "--remove", "-z", "--stdin", stdin=names)


@contextmanager
def _scratch(repository: Path, parent: str) -> Iterator[_Scratch]:
    with tempfile.TemporaryDirectory(prefix="remediate-") as folder:
        scratch = _Scratch(git(repository, "rev-parse", "--absolute-git-dir"), Path(folder))
        scratch.git("read-tree", parent)
        yield scratch


def check_identity(repository: Path) -> None:
    try:
        git(repository, "var", "GIT_AUTHOR_IDENT")
        git(repository, "var", "GIT_COMMITTER_IDENT")
    except GitError:
        raise RemediateError(
            "git does not know who you are; set user.name and user.email with `git config`, "
            "or use --in-place"
        ) from None


def differing(repository: Path, parent: str, changes: Iterable[FileChange]) -> list[str]:
    """The files whose text before the change is not what the commit `parent` holds."""
    with _scratch(repository, parent) as scratch:
        scratch.stage({change.path: change.before for change in changes})
        names = scratch.git("diff-index", "--cached", "--name-only", "-z", parent, "--")
    return names.split("\0")[:-1]


def ignored(repository: Path, changes: Iterable[FileChange]) -> list[str]:
    """The files that git ignores. Merging one in would overwrite a teammate's own, unasked."""
    return ignored_among(repository, (change.path for change in changes))


def make_commits(repository: Path, parent: str, commits: Sequence[Commit]) -> str:
    """Add `commits` on top of the commit `parent`, and return the last one's id."""
    signs = git(repository, "config", "--type=bool", "commit.gpgSign", ok=(0, 1)) == "true"
    with _scratch(repository, parent) as scratch:
        for commit in commits:
            scratch.stage({change.path: change.after for change in commit.changes})
            # A partial clone lacks the blobs of the files that stay as they are.
            tree = scratch.git("write-tree", "--missing-ok")
            args = ("-p", parent, *(["-S"] if signs else []), tree)
            parent = scratch.git("commit-tree", *args, stdin=commit.message.encode())
    return parent
