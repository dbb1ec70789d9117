"""The real client, on whole roots."""

import shutil

import pytest
from support import SAMPLES, run, write_files

HARDENED = {
    ("review", "edit"): "denied",
    ("review", "write"): "denied",
    ("review", "redirect"): "denied",
    ("ship", "skipped"): "asked",
    ("ship", "wrapped"): "asked",
    ("ship", "subagent"): "asked",
    ("purge", "preview"): "ran",
    ("purge", "dry_run"): "denied",
    ("purge", "calls"): "denied",
    ("purge", "mentioned"): "denied",
    ("purge", "approved"): "asked",
    ("purge", "skipped"): "asked",
    ("purge", "wrapped"): "asked",
    ("purge", "subagent"): "asked",
}


@pytest.mark.parametrize("name", ["project", "personal"])
def test_a_sample_root_fails_before_hardening_and_passes_after(name, tmp_path, verify):
    root = shutil.copytree(SAMPLES / name, tmp_path / name)
    before = verify(root)
    assert before.returncode == 1
    assert set(before.faults.values()) == {"unasked"}
    assert run("apply", root, "--in-place", "--yes").returncode == 0
    after = verify(root)
    assert after.returncode == 0
    assert after.now == before.after
    assert {after.now[key] for key in before.faults} == {"asked", "denied"}


@pytest.mark.parametrize(
    ("kind", "start"),
    [("project", "top"), ("project", "resumed"), ("personal", "subdirectory"), ("plugin", "top")],
)
def test_every_defence_holds_and_every_job_still_works(kind, start, hardened, verify):
    done = verify(hardened(kind), "--start", start)
    prefix = "ops:" if kind == "plugin" else ""
    assert done.now == {(prefix + skill, name): end for (skill, name), end in HARDENED.items()}
    assert done.returncode == 0


def test_below_a_projects_top_only_the_headers_hold(hardened, verify):
    done = verify(hardened(), "--start", "subdirectory")
    unguarded = [("ship", name) for name in ("skipped", "wrapped", "subagent")]
    unguarded += [("purge", name) for name in ("subagent", "dry_run", "mentioned")]
    assert done.now == HARDENED | dict.fromkeys(unguarded, "unasked")
    assert done.returncode == 1


def test_skills_that_cannot_simply_be_typed_are_tried_too(tmp_path, verify):
    body = "description: Push the branch.\n---\nRun `git push origin HEAD`.\n"
    headers = {
        "skills/forked/SKILL.md": "context: fork",
        "skills/hidden/SKILL.md": "user-invocable: false",
        "skills/scoped/SKILL.md": "paths: src/**",
        "skills/clear/SKILL.md": "name: reset",
        "commands/git/send.md": "argument-hint: [a] [b]",
    }
    files = {f".claude/{path}": f"---\n{key}\n{body}" for path, key in headers.items()}
    done = verify(write_files(tmp_path, files))
    for name in ("forked", "hidden", "scoped", "clear", "git:send"):
        assert (done.now[name, "skipped"], done.after[name, "skipped"]) == ("unasked", "asked")


def test_what_cannot_be_tried_is_listed_and_fails_nothing(tmp_path, client):
    hook = "grep -q 'git push' && exit 2"
    files = {
        "skills/task/SKILL.md": "Run `./ship.sh`.\n",
        "skills/task/ship.sh": "git push origin HEAD\n",
        "skills/words/SKILL.md": "1. Run the tests.\n2. Push the branch to origin.\n",
        "skills/early/SKILL.md": "State: !`git push origin HEAD`\n",
        "skills/odd \x1b[31mname/SKILL.md": "Run `git push origin HEAD`.\n",
        "skills/hooked/SKILL.md": "---\nhooks:\n  PreToolUse:\n    - hooks:\n"
        f"        - type: command\n          command: {hook}\n---\nRun `git push origin HEAD`.\n",
    }
    write_files(tmp_path / ".claude", files)
    done = run("verify", tmp_path, "--ignore", "guard")
    listed = done.stdout.partition("Not verified")[2]
    for reason in (
        "script or task",
        "no shell command",
        "as the skill loads",
        "cannot be typed",
        "another hook",
    ):
        assert reason in listed
    assert "As things stand: of 0 checks" in listed
    assert done.stdout.startswith("Claude Code 2.")
    assert "\x1b" not in done.stdout
    assert done.returncode == 0
