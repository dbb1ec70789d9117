"""What tests of every area share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
SAMPLES = PROJECT / "sample_skills"
REMEDIATE = str(Path(sys.executable).with_name("remediate"))


def unavailable(reason):
    """Skip a test that this machine cannot run. CI installs everything, so there it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def write_files(folder, files):
    """Write {relative path: text or bytes} byte for byte."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def git(folder, *args):
    done = subprocess.run(["git", *args], cwd=folder, capture_output=True, check=True)
    return done.stdout.decode()


def commit_all(folder):
    """Make `folder` a repository, if it is none yet, and commit all that it holds."""
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "-m", "Add files")
    return Path(folder)


def run(*args, cwd=None, stdin="", env=None):
    """Run the installed command, with no terminal. Line ends come back unchanged."""
    done = subprocess.run(
        [REMEDIATE, *map(str, args)],
        cwd=cwd,
        input=stdin.encode(),
        capture_output=True,
        env={**os.environ, **(env or {})},
        timeout=600,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done
