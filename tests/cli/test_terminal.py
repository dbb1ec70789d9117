"""What happens only on a terminal, tried on a real pseudo-terminal."""

import io
import sys

import pexpect
import pytest
from support import REMEDIATE, git, run, write_files

from remediate.cli import progress

ASK = "Make this change?"


def converse(repo, command, *dialogue):
    """Waits for each question, types its answer, and returns the exit status and the screen."""
    child = pexpect.spawn(REMEDIATE, command.split(), cwd=repo, encoding="utf-8", timeout=60)
    child.logfile_read = screen = io.StringIO()
    for question, answer in dialogue:
        assert child.expect_exact([question, pexpect.EOF]) == 0, screen.getvalue()
        child.send(answer if answer == "\x03" else f"{answer}\n")
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus, screen.getvalue()


def changed(repo):
    lines = git(repo, "status", "--short").splitlines()
    return {line[3:].removesuffix("SKILL.md").rstrip("/").split("/")[-1] for line in lines}


def test_diff_is_a_coloured_review_unless_no_color_is_set(repo, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    _, screen = converse(repo, "diff")
    assert "\x1b[32m" in screen
    assert "--show-guard" in screen
    assert "diff --git" not in screen
    monkeypatch.setenv("NO_COLOR", "1")
    after_any_progress_bar = converse(repo, "diff")[1].rpartition("\x1b[2K")[2]
    assert "--show-guard" in after_any_progress_bar
    assert "\x1b" not in after_any_progress_bar


@pytest.mark.parametrize(("answer", "status", "count"), [("y", 0, 2), ("", 0, 1), ("\x03", 130, 1)])
def test_apply_asks(repo, answer, status, count):
    ended, screen = converse(repo, "apply", ("[y/N]", answer))
    assert (ended, git(repo, "branch").count("\n")) == (status, count)
    assert "Traceback" not in screen


def test_both_halves_are_one_question_and_quit_keeps_them(repo):
    converse(repo, "apply -i --in-place", (ASK, "?"), (ASK, "yes"), (ASK, "q"))
    assert changed(repo) == {"infra", "infra-execute"}
    assert "AskUserQuestion" in (repo / ".claude/skills/infra-execute/SKILL.md").read_text()


def test_a_declined_split_is_offered_a_checkpoint_and_the_guard_fits(repo):
    expected = run("diff", "--ignore", "split", cwd=repo).stdout
    converse(repo, "apply -i --in-place", (ASK, "n"), (ASK, "a"))
    git(repo, "apply", "--reverse", str(write_files(repo.parent, {"p": expected}) / "p"))
    assert changed(repo) == set()


def test_never_is_recorded_with_the_rest_and_holds(repo):
    write_files(repo, {"remediate.toml": "\ufeff# Ours\r\nexclude = []"})
    git(repo, "add", "-A")
    git(repo, "commit", "-qm", "Add settings")
    never = [(ASK, "y"), (ASK, "never"), ("Why not?", 'it "writes" 報告'), (ASK, "a")]
    assert converse(repo, "apply -i --branch b", *never)[0] == 0
    git(repo, "switch", "-q", "b")
    assert (repo / "remediate.toml").read_bytes().decode() == (
        "\ufeff# Ours\r\nexclude = []\r\n\r\n[[suppress]]\r\n"
        'skill = ".claude/skills/inspect/SKILL.md"\r\ncheck = "read-only"\r\n'
        'reason = "it \\"writes\\" 報告"\r\n'
    )
    assert "disallowed" not in (repo / ".claude/skills/inspect/SKILL.md").read_text()
    assert run("diff", "--check", cwd=repo).returncode == 0


def test_never_for_everything_leaves_nothing_to_offer(repo):
    converse(repo, "apply -i --in-place", *[(ASK, "v"), ("Why not?", "")] * 5)
    assert changed(repo) == {"remediate.toml"}
    done = run("diff", "--check", cwd=repo)
    assert done.returncode == 0
    assert "stale" not in done.stderr


def test_answers_are_not_lost_when_they_rule_out_the_branch(repo):
    write_files(repo, {"remediate.toml": "# Not committed\n"})
    dialogue = [(ASK, "y"), (ASK, "v"), ("Why not?", ""), (ASK, "q"), ("in place instead?", "y")]
    assert converse(repo, "apply -i", *dialogue)[0] == 0
    assert changed(repo) == {"infra", "infra-execute", "remediate.toml"}
    assert git(repo, "branch") == "* main\n"


def test_ctrl_c_forgets_the_answers(repo):
    assert converse(repo, "apply -i --in-place", (ASK, "y"), (ASK, "\x03"))[0] == 130
    assert changed(repo) == set()


@pytest.mark.parametrize(("quiet_seconds", "appears"), [(-1, True), (600, False)])
def test_only_a_long_run_gets_a_progress_bar(monkeypatch, quiet_seconds, appears):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "_QUIET_SECONDS", quiet_seconds)
    with progress.progress("Reading") as report:
        report(3, 7)
    assert ("3/7" in terminal.getvalue()) == appears
