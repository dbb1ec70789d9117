"""Everything that git does over the network, from bare clones that never get a checkout."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from remediate.bulk.address import PROTOCOLS, parse
from remediate.bulk.forges import locate
from remediate.bulk.retry import TransientError, retrying
from remediate.errors import RemediateError
from remediate.write.git import GitError, git

_SETTINGS = {
    "gc.auto": "0",  # our commits have no ref
    "fastimport.unpackLimit": "0",
    "i18n.commitEncoding": "UTF-8",
    "maintenance.auto": "false",
    "fetch.negotiationAlgorithm": "noop",
    "fetch.writeCommitGraph": "false",
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "300",
}
_ENV = {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": ":".join(PROTOCOLS), "LC_ALL": "C"}
_TRANSIENT = re.compile(
    r"(?:error:|HTTP) (?:429|5\d\d)\b|RPC failed; curl|Empty reply|Connection (?:reset|closed)"
    r"|(?:Recv|Send) failure|timed out|too slow|early EOF|transfer closed|HTTP/2 stream|TLS conn"
    r"|stale info|cannot lock ref"  # the branch changed since we looked, so look again
)
_ADVICE = (
    (r"error: 30\d", "it has moved, and a token follows no redirect; give its new URL"),
    (r"Username|Authentication|denied|error: 40[134]|not found", "check the URL and your access"),
    (r"who you are|empty ident", "set user.name and user.email with `git config --global`"),
    (r"rejected", "check the repository's rules for branches"),
    (r"", "fix that and run again"),
)


class Heads(NamedTuple):
    """All are empty for a repository that has no commit."""

    default_branch: str
    base: str
    tip: str  # of the branch that was asked about, if it exists


class Clone:
    """`path` need not exist before `create`."""

    def __init__(self, url: str, path: Path) -> None:
        self.url, self.path = url, path
        self._is_local = parse(url).scheme == "file"

    def git(self, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> str:
        return self._git(*args, stdin=stdin, ok=ok, git_dir=str(self.path))

    def look(self, branch: str = "") -> Heads:
        ours = f"refs/heads/{branch}"
        refs = self._list("HEAD", ours)
        default = next((ref for ref, name in refs if name == "HEAD" and " " in ref), "")
        commits = {name: ref for ref, name in refs if " " not in ref}
        if default and "HEAD" in commits:
            name = default.removeprefix("ref: refs/heads/")
            return Heads(name, commits["HEAD"], commits.get(ours, ""))
        if self._list("refs/heads/*"):
            raise RemediateError("it has no default branch; point its HEAD at one")
        return Heads("", "", "")

    def create(self, branch: str) -> str:
        """One commit's folders, without their files, and its id. Local objects are borrowed."""
        little = ["--shared"] if self._is_local else ["--depth=1", "--filter=blob:none"]
        args = ["--quiet", "--bare", "--template=", "--origin=origin", "--no-tags", *little]
        args += ["--single-branch", f"--branch={branch}", "--", self.url, str(self.path)]
        retrying(lambda: self._git("clone", *args))
        return self.git("rev-parse", "HEAD")

    def fetch_blobs(self, ids: Collection[str]) -> None:
        """In one request; left to itself, git would make one for each."""
        if not self._is_local:
            present = self.git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)")
            if missing := set(ids).difference(present.split()):
                self._fetch("--stdin", stdin="\n".join(missing).encode())

    def read_commit(self, commit: str) -> str:
        """One that the remote has, such as the tip of a branch."""
        (self.path / "shallow.lock").unlink(missing_ok=True)  # of a run that was killed
        self._fetch(*([] if self._is_local else ["--depth=1"]), commit)
        return self.git("cat-file", "commit", commit)

    def push(self, commit: str, branch: str, *, replacing: str) -> None:
        """The server refuses unless the branch is still at `replacing`; "" means absent."""
        ref = f"refs/heads/{branch}"
        flags = ("--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no")
        lease = f"--force-with-lease={ref}:{replacing}"
        self.git("push", *flags, lease, "origin", f"{commit}:{ref}")

    def _list(self, *patterns: str) -> list[tuple[str, str]]:
        text = retrying(lambda: self._git("ls-remote", "--symref", "--", self.url, *patterns))
        return [line.partition("\t")[::2] for line in text.split("\n") if line]

    def _fetch(self, *args: str, stdin: bytes = b"") -> None:
        flags = ("--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no")
        retrying(lambda: self.git("fetch", *flags, "origin", *args, stdin=stdin))

    def _git(
        self, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,), git_dir: str = os.devnull
    ) -> str:
        """Git is told its folder, or it would use the settings of one around the workspace."""
        env = {**_ENV, **self._credentials(), "GIT_DIR": git_dir}
        try:
            return git(
                Path(self.path.anchor), *args, stdin=stdin, env=env, settings=_SETTINGS, ok=ok
            )
        except GitError as error:
            said = str(error).removeprefix(f"{git_dir}: ").rstrip(".")
        if _TRANSIENT.search(said):
            raise TransientError(said)
        advice = next(text for sign, text in _ADVICE if re.search(sign, said))
        raise RemediateError(f"{said}; {advice}")

    def _credentials(self) -> dict[str, str]:
        """Through the environment: other users can read a command line, and a config stays."""
        located = locate(self.url)
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        env = {}
        for number, (key, value) in enumerate(located[0].git_settings() if located else [], first):
            env[f"GIT_CONFIG_KEY_{number}"], env[f"GIT_CONFIG_VALUE_{number}"] = key, value
            env["GIT_CONFIG_COUNT"] = str(number + 1)
        return env
