"""What Windows does differently, as far as another system can be made to do it."""

import io
import os
import subprocess
import sys

from support import git, run

from remediate.report.screen import Screen

# Standard output as Windows opens it for a pipe or a file.
WINDOWS_OUTPUT = r"""
import sys
from remediate.cli import main
sys.stdout.reconfigure(encoding="cp1252", newline="\r\n")
main()
"""


def test_the_patch_is_utf8_with_its_own_line_ends(project):
    patch = subprocess.check_output([sys.executable, "-c", WINDOWS_OUTPUT, "diff"], cwd=project)
    assert not patch.isascii()
    assert patch.decode() == run("diff", cwd=project).stdout


def test_no_file_is_opened_in_the_locales_encoding(project):
    strict = {"PYTHONWARNDEFAULTENCODING": "1", "PYTHONWARNINGS": "error::EncodingWarning"}
    (project / "remediate.toml").write_text('exclude = ["草稿"]\n', "utf-8")
    for command in (
        "audit --update-baseline",
        "audit --check --format sarif",
        "diff --html ../page.html",
        "apply --in-place --yes",
        "undo",
    ):
        done = run(*command.split(), cwd=project, env=strict)
        assert done.returncode == 0, done.stderr


def test_a_crlf_checkout_gets_the_same_commits(project, tmp_path):
    git(tmp_path, "clone", "-q", "--config", "core.autocrlf=true", project, "crlf")
    crlf = tmp_path / "crlf"
    assert b"\r\n" in (crlf / ".claude/skills/open-pr/SKILL.md").read_bytes()
    trees = set()
    for folder in (project, crlf):
        assert run("apply", "--yes", cwd=folder).returncode == 0
        trees.add(git(folder, "rev-parse", "remediate/harden-skills^{tree}"))
    assert len(trees) == 1
    git(crlf, "switch", "-q", "remediate/harden-skills")
    assert run("diff", "--check", cwd=crlf).returncode == 0


def test_a_null_device_that_claims_to_be_a_terminal_is_none():
    class Nul(io.TextIOWrapper):
        def isatty(self):
            return True

    with Nul(open(os.devnull, "wb"), "utf-8") as stream:
        assert not Screen(stream).is_terminal
