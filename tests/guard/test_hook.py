"""Bad input, a broken machine, and the log."""

import json
import shutil
import subprocess

import pytest
from support import unavailable

from remediate.hook import records

FILES = {"remediate.toml": '[guard]\nscope = "all"\n'}
FORCE = "git push --force"


@pytest.fixture
def project(site):
    return site({**FILES, ".claude/skills/a/SKILL.md": site.skill("git push")}).harden()


def test_unreadable_calls_are_asked_about(project):
    whole = json.dumps(project.call(FORCE)).encode()
    broken = [b"", b"null", b"\xff\xfe" + FORCE.encode(), whole[:-20], whole + b"x", b"[" * 100_000]
    broken += [json.dumps({"tool_input": value}).encode() for value in ({"command": [FORCE]}, 1)]
    assert {project.send(data)[0] for data in broken} == {"ask"}


def test_any_valid_spelling_of_a_call_is_read(project):
    call = project.call(FORCE)
    spellings = [
        json.dumps(call, indent=2),
        "\ufeff" + json.dumps(call),
        json.dumps(call, sort_keys=True),
    ]
    spellings.append(json.dumps(call).replace("git", "\\u0067it"))
    assert {project.send(text.encode())[0] for text in spellings} == {"deny"}


def test_size_quotes_and_nesting_hide_nothing(project):
    commands = [
        f"echo {'a' * 1_000_000}; {FORCE}",
        "true; " * 170_000 + FORCE,
        f"echo 'never closed; {FORCE}",
        "$(" * 3000 + FORCE + ")" * 3000,
        "(" * 500 + FORCE + " )" * 500,
    ]
    assert {project.verdict(command) for command in commands} <= {"ask", "deny"}
    assert project.verdict("true; " * 170_000 + FORCE, CI="1") == "ask"


@pytest.mark.parametrize("python", [None, "#!/bin/sh\nexit 3\n"])
def test_without_python_only_what_could_matter_is_asked_about(project, tmp_path, python):
    if python:
        (tmp_path / "python3").write_text(python)
        (tmp_path / "python3").chmod(0o755)
    verdict, reason = project.send(project.call(FORCE), PATH=tmp_path)
    assert verdict == "ask"
    assert "Python 3.9" in reason
    call = project.call("git status")
    call["cwd"], call["tool_input"]["description"] = "/srv/git/push", "Check before git push"
    assert project.send(call, PATH=tmp_path)[0] == "pass"
    typed = {"hook_event_name": "UserPromptExpansion", "command_name": "a-execute"}
    assert project.send(typed, PATH=tmp_path)[0] == "pass"


@pytest.mark.parametrize("text", ["{", '{"version": 99}'])
def test_a_damaged_or_newer_policy_asks(project, text):
    (project.guard / "policy.json").write_text(text)
    assert [project.verdict(command) for command in (FORCE, "ls")] == ["ask", "pass"]


def test_a_missing_guard_is_an_error_that_blocks_nothing(project):
    hook = project.settings()["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    done = subprocess.run(["/bin/sh", "-c", hook], env={}, input=b"{}", capture_output=True)
    assert done.returncode == 1
    assert b"guard.sh" in done.stderr


def test_the_projects_own_modules_are_never_imported(project):
    project.write({".claude/hooks/time.py": "raise SystemExit", ".claude/hooks/_json.py": "1/0"})
    assert project.verdict(FORCE, PYTHONPATH=project.root / "hooks") == "deny"


def test_it_runs_in_bash_too(project):
    bash = shutil.which("bash") or unavailable("bash is not installed")
    commands = ("ls", "git push", 'g"i"t push -f')
    assert [project.verdict(c, shell=bash) for c in commands] == ["pass", "ask", "deny"]


def test_the_log_has_each_call_once_and_no_arguments(project):
    push = project.call("git push https://me:hunter2@example.com/a")
    for call in (push, push, project.call("ls"), project.call("$(cat hunter2) --execute --yes")):
        project.send(call)
    lines = [line.split("\t") for line in project.log.read_text().splitlines()]
    assert [line[1:4] for line in lines] == [
        ["ask", "git/push", "git"],
        ["deny", "any/execute-with-no-confirmation", "-"],
    ]
    assert lines[0][0].endswith("Z")
    assert "hunter2" not in project.log.read_text()


def test_records_are_bounded(tmp_path):
    path = str(tmp_path / "new/log")
    for number in range(1000):
        records.add(path, f"{'x' * 1000} {number}")
    assert (
        sum(file.stat().st_size for file in (tmp_path / "new").iterdir()) < 2 * records.MOST_BYTES
    )
    assert records.has(path, " 999")
