import shutil

import pytest
from support import git, run, write_files

BRANCH = "remediate/harden-skills"
SHIP = ".claude/skills/ship/SKILL.md"


def assert_untouched(repo):
    assert git(repo, "status", "--short") == ""
    assert git(repo, "branch") == "* main\n"


def test_one_commit_for_each_pass_and_then_nothing_to_do(repo):
    done = run("apply", "--yes", cwd=repo)
    assert done.stdout.endswith(f"Next: git switch {BRANCH}\n")
    assert git(repo, "status", "--short", "--branch") == "## main\n"
    subjects = git(repo, "log", "--reverse", "--format=%s", f"main..{BRANCH}").splitlines()
    assert [subject.split()[0] for subject in subjects] == ["Split", "Lock", "Ask", "Guard"]
    assert f"{SHIP}:11" in git(repo, "log", "-1", f"{BRANCH}~")
    git(repo, "switch", "-q", BRANCH)
    again = run("apply", cwd=repo)
    assert again.returncode == 0
    assert "nothing to change" in again.stdout


def test_in_place_writes_what_the_branch_holds_and_undo_reverts_it(repo):
    run("apply", "--yes", "--branch", "b", repo)
    assert run("apply", "--yes", "--in-place", repo).returncode == 0
    git(repo, "add", "-A")
    assert git(repo, "diff", "--cached", "b") == ""
    assert run("undo", repo).returncode == 0
    assert git(repo, "diff", "HEAD") == ""


def test_outside_git_it_names_in_place(repo):
    shutil.rmtree(repo / ".git")
    done = run("apply", "--yes", cwd=repo)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "--in-place" in done.stderr
    assert run("diff", cwd=repo).stderr.endswith("Next: remediate apply --in-place\n")


@pytest.mark.parametrize("args", [[], ["--in-place"], ["--interactive"]])
def test_with_no_terminal_nothing_is_written(repo, args):
    done = run("apply", *args, cwd=repo, stdin="y\n" * 9)
    assert done.returncode == 2
    assert "--yes" in done.stderr
    assert_untouched(repo)


@pytest.mark.parametrize("args", [["--in-place", "--branch", "b"], ["-i"], ["--branch", ""]])
def test_options_that_make_no_sense(repo, args):
    assert run("apply", "--yes", *args, cwd=repo).returncode == 2
    assert_untouched(repo)


@pytest.mark.parametrize(("options", "commits"), [([], 4), (["--select", "checkpoint"], 1)])
def test_a_saved_patch_gives_exactly_its_bytes(repo, options, commits):
    patch = run("diff", *options, cwd=repo).stdout
    assert run("apply", "--yes", "--patch", "-", cwd=repo, stdin=patch).returncode == 0
    assert git(repo, "rev-list", "--count", f"main..{BRANCH}") == f"{commits}\n"
    git(repo, "apply", "--index", str(write_files(repo.parent, {"p": patch}) / "p"))
    assert git(repo, "diff", BRANCH) == ""


def test_a_saved_patch_is_refused_after_an_edit(repo):
    write_files(repo.parent, {"p": run("diff", cwd=repo).stdout})
    write_files(repo, {SHIP: (repo / SHIP).read_text().replace("current", "present")})
    done = run("apply", "--yes", "--in-place", "--patch", "../p", cwd=repo)
    assert done.returncode == 2
    assert f"{SHIP} has changed since" in done.stderr
    assert git(repo, "status", "--short") == f" M {SHIP}\n"
