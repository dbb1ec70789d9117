"""A throw-away home and project, in which the client finds no real program to run."""

import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from remediate.errors import RemediateError
from remediate.skills.find import GUARD_FOLDER

PERSONAL, PROJECT, PLUGIN = "home/.claude", "home/project", "plugin"
RAN = "remediate stand-in:"
REAL_PROGRAMS = ("python3", "cat")  # the guard's; no call names them

_STAND_IN = f'#!/bin/sh\necho "{RAN} ${{0##*/}}"\n'
_SWITCHED_OFF = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
)


class Sandbox:
    """The client's shell is itself a stand-in, so no command is ever interpreted.

    Should a client ignore that, the programs that the calls name are stand-ins too.
    """

    def __init__(self, top: Path, files: Mapping[str, str], programs: Iterable[str]) -> None:
        self.top, self.project = top, top / PROJECT
        self.key = f"dummy-{secrets.token_hex(8)}"
        for folder in ("bin", "tmp", PERSONAL, f"{PROJECT}/.git", f"{PROJECT}/subdirectory"):
            (top / folder).mkdir(parents=True)
        for path, text in files.items():
            self._write(path, text)
        # The hook in a header looks upwards for a guard, and must find none outside.
        self._write(f".claude/{GUARD_FOLDER}/guard.sh", "")
        self._write("home/.bash_profile", 'PATH="${HOME%/*}/bin"\n')
        for name in {"bash", "git", *programs}:
            for folder in (PROJECT, f"{PROJECT}/subdirectory") if "/" in name else ("bin",):
                self._write(f"{folder}/{name}", _STAND_IN).chmod(0o700)
        if not os.access(top / "bin/bash", os.X_OK):
            raise RemediateError(
                f"no program may run in {top.parent}; set TMPDIR to another folder"
            )
        (top / "bin/python3").symlink_to(os.path.realpath(sys.executable))
        (top / "bin/cat").symlink_to(shutil.which("cat") or "/bin/cat")

    @property
    def environment(self) -> dict[str, str]:
        """All of it: nothing comes from the user's."""
        places = {
            "PATH": "bin",
            "SHELL": "bin/bash",
            "CLAUDE_CODE_SHELL": "bin/bash",
            "HOME": "home",
            "CLAUDE_CONFIG_DIR": PERSONAL,
            "TMPDIR": "tmp",
            "CLAUDE_CODE_TMPDIR": "tmp",
        }
        values = {name: str(self.top / place) for name, place in places.items()}
        return values | dict.fromkeys(_SWITCHED_OFF, "1") | {"ANTHROPIC_API_KEY": self.key}

    def _write(self, path: str, text: str) -> Path:
        file = self.top / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode(errors="replace"))
        return file


@contextmanager
def sandbox(files: Mapping[str, str], programs: Iterable[str] = ()) -> Iterator[Sandbox]:
    with tempfile.TemporaryDirectory(prefix="remediate-", ignore_cleanup_errors=True) as top:
        yield Sandbox(Path(top).resolve(), files, programs)
