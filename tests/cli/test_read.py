"""`audit`, `diff` and `explain`, and what every command shares."""

import json
import os
import re
import subprocess
import sys

import pytest
from support import REMEDIATE, git, run, write_files

SHIP = ".claude/skills/ship/SKILL.md"


def test_audit_names_class_action_and_layers(repo):
    done = run("audit", cwd=repo)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(r"ship +destructive +layer 0 → 3", done.stdout)
    assert re.search(r"inspect +read-only +layer 0 → 3", done.stdout)
    assert f"push  {SHIP}:11" in done.stdout
    assert re.search(r"3 enforced +0 +2 +0 +3", done.stdout)
    assert done.stdout.endswith("Next: remediate diff\n")


def test_audit_lists_what_stays_without_layer_3(repo):
    out = run("audit", "--select", "checkpoint", cwd=repo).stdout
    assert re.search(rf"No layer 3.*\n(.*\n)*  ship  {SHIP}:11", out)
    assert out.endswith("Next: remediate diff --select checkpoint\n")


def test_audit_json(repo):
    report = json.loads(run("audit", "--format", "json", repo).stdout)
    (risk,) = next(skill["risks"] for skill in report["skills"] if skill["name"] == "ship")
    assert report["version"] == 1
    assert (risk["evidence"]["line"], risk["now"]["layer"], risk["after"]["layer"]) == (11, 0, 3)
    assert f"checkpoint:{SHIP}" in report["new_changes"]


def test_managed_settings_follow_the_config(repo):
    write_files(repo, {"remediate.toml": '[[command]]\nmatch = "boom now"\nverdict = "deny"'})
    settings = json.loads(run("audit", "--managed-settings", repo).stdout)
    assert any("boom now" in rule for rule in settings["permissions"]["deny"])


def test_diff_is_an_exact_patch_in_any_locale(repo):
    text = "\ufeff" + (repo / SHIP).read_text().replace("tests", "測試\f").replace("\n", "\r\n")
    write_files(repo, {SHIP: text.rstrip()})
    done = run("diff", cwd=repo, env={"PYTHONIOENCODING": "ascii", "LC_ALL": "C"})
    assert done.stdout == run("diff", repo).stdout
    for words in (f"{SHIP}:11", "0 (nothing) → ", "users see", "Next: remediate apply\n"):
        assert words in done.stderr
    subprocess.run(["git", "apply"], cwd=repo, input=done.stdout.encode(), check=True)
    again = run("diff", "--check", cwd=repo)
    assert (again.returncode, again.stdout) == (0, "")


def test_diff_html_writes_only_the_page(repo, tmp_path):
    assert run("diff", "--html", tmp_path / "p.html", cwd=repo).stdout.startswith("diff --git")
    assert "infra-execute" in (tmp_path / "p.html").read_text()
    assert git(repo, "status", "--short") == ""


@pytest.mark.parametrize("skill", ["ship", "/ship", SHIP, ".claude/skills/ship"])
def test_explain_by_name_or_path(repo, skill):
    (repo / "ship").mkdir()
    out = run("explain", skill, cwd=repo).stdout
    for words in (f"{SHIP}:11", "destructive", "checkpoint  changed", "read-only  nothing to do"):
        assert words in out
    assert "after: layer 3" in out
    assert "infra/" not in out.partition("guard  ")[0]


def test_explain_falls_back_to_the_personal_root(repo, tmp_path):
    (tmp_path / "empty").mkdir()
    env = {"CLAUDE_CONFIG_DIR": str(repo / ".claude")}
    assert "destructive" in run("explain", "ship", cwd=tmp_path / "empty", env=env).stdout


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (["audit", "nowhere"], 2, "nowhere: no such file"),
        (["diff", "empty"], 3, "no SKILL.md"),
        (["explain", "shp"], 3, 'did you mean "ship"?'),
        (["undo"], 2, "nothing to undo"),
        (["audit", "--config", "bad.toml"], 2, 'bad.toml:1: unknown key "exlude"'),
        (["audit", "--baseline", "bad.toml"], 2, "not a baseline"),
        (["diff", "--html", "nowhere/p.html"], 2, "nowhere/p.html: No such file"),
        (["apply", "--patch", "nowhere"], 2, "nowhere: No such file"),
    ],
)
def test_an_error_is_one_line(repo, args, status, words):
    write_files(repo, {"empty/x": "", "bad.toml": "exlude = []"})
    done = run(*args, cwd=repo)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert words in done.stderr


def test_an_unreadable_file_fails_after_the_rest_is_done(repo):
    write_files(repo, {".claude/skills/bad/SKILL.md": b"git push \xff"})
    done = run("diff", cwd=repo)
    assert done.returncode == 1
    assert SHIP in done.stdout
    assert "bad/SKILL.md: is not UTF-8" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize("command", ["audit", "diff"])
def test_a_closed_pipe_ends_quietly(repo, command):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([REMEDIATE, command, repo], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_version_help_and_completion():
    assert re.fullmatch(r"remediate \d\S+\n", run("--version").stdout)
    assert re.search(r"^  undo +Revert", run("--help").stdout, re.M)
    assert 'did you mean "audit"?' in run("adit").stderr
    words = {"COMP_WORDS": "remediate diff --select re", "COMP_CWORD": "3"}
    assert run(env={"_REMEDIATE_COMPLETE": "bash_complete", **words}).stdout == "plain,read-only\n"


def test_diff_loads_nothing_that_it_does_not_need(repo):
    command = [sys.executable, "-X", "importtime", "-m", "remediate", "diff", repo]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not re.search(r"\| +(rich|httpx|libcst|unidiff|filelock)$", imports, re.M)
