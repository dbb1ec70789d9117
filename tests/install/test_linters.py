"""What is added to a repository passes the linters and formatters that its CI may run."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import commit_all, git, run, unavailable, write_files

pytestmark = pytest.mark.index

UVX = str(Path(sys.executable).with_name("uvx"))
SKILL = """\
---
name: ship
description: Deploy the stack.
---

# Ship

1. Run `terraform plan`.
2. Run `terraform apply`.
3. Report the outputs.
"""


@pytest.fixture(scope="module")
def hardened(tmp_path_factory):
    files = {".claude/skills/ship/SKILL.md": SKILL}
    folder = commit_all(write_files(tmp_path_factory.mktemp("linted"), files))
    assert run("apply", "--yes", "--in-place", cwd=folder).returncode == 0
    return commit_all(folder)


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ("*.py", [UVX, "ruff", "check", "--no-cache", "--select", "ALL"]),
        ("*.py", [UVX, "ruff", "format", "--no-cache", "--check"]),
        ("*.py", [UVX, "black", "--check"]),
        ("*.py", [UVX, "flake8"]),
        ("*.py", [UVX, "isort", "--check"]),
        ("*.py", [UVX, "pylint"]),
        ("*.py", [UVX, "mypy", "--strict"]),
        ("*.sh", ["shellcheck"]),
        ("*", ["npx", "--yes", "prettier@3", "--check"]),
        ("*/README.md", ["npx", "--yes", "markdownlint-cli2@0.22"]),
    ],
)
def test_it_finds_no_fault(hardened, files, command):
    if not shutil.which(command[0]):
        unavailable(f"{command[0]} is not on PATH")
    paths = git(hardened, "ls-files", files).split()
    done = subprocess.run([*command, *paths], cwd=hardened, capture_output=True, text=True)
    assert paths and done.returncode == 0, done.stdout + done.stderr
