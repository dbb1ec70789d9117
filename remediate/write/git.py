"""Run git without running anything that the repository configures to be run on the side."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

from remediate.errors import RemediateError

_SETTINGS = {"core.hooksPath": os.devnull, "core.fsmonitor": "false"}
# Git sets these for its hooks, and they would point us at another repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitError(RemediateError):
    """Git ran and refused."""


def git(
    folder: Path,
    *args: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    settings: Mapping[str, str] | None = None,
    ok: tuple[int, ...] = (0,),
) -> str:
    """What git prints, without the last newline. An exit status outside `ok` is an error."""
    inherited = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    pairs = {**_SETTINGS, **(settings or {})}.items()
    flags = [word for name, value in pairs for word in ("-c", f"{name}={value}")]
    try:
        done = subprocess.run(
            ["git", *flags, "-C", os.fspath(folder), *args],
            input=stdin,
            capture_output=True,
            env={**inherited, **(env or {})},
        )
    except FileNotFoundError:
        raise RemediateError(
            "git is not installed; install it, or use `apply --in-place`"
        ) from None
    if done.returncode not in ok:
        said = " ".join(done.stderr.decode(errors="replace").split())
        where = (env or {}).get("GIT_DIR", folder)
        raise GitError(f"{where}: git {args[0]} failed: {said}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def ignored_among(
    folder: Path,
    paths: Iterable[str],
    *flags: str,
    env: Mapping[str, str] | None = None,
    settings: Mapping[str, str] | None = None,
) -> list[str]:
    """The paths that git ignores. After `./`, a leading colon is only part of a name."""
    names = null_separated(f"./{path}" for path in paths)
    args = ("check-ignore", *flags, "-z", "--stdin")
    found = git(folder, *args, stdin=names, env=env, settings=settings, ok=(0, 1))
    return [name.removeprefix("./") for name in found.split("\0")[:-1]]


def null_separated(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)
