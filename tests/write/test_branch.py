import subprocess

import pytest
from support import commit_all, git, write_files

from remediate.errors import RemediateError
from remediate.model import Commit, FileChange
from remediate.write.branch import check_branch, create_branch
from remediate.write.commits import make_commits

EDIT = FileChange("a/x.md", "one\n", "one\ntwo\n")


@pytest.fixture
def repo(tmp_path):
    return commit_all(write_files(tmp_path / "repo", {EDIT.path: EDIT.before, "other": "1\n"}))


def branch(repo, *changes, name="new"):
    create_branch(repo, name, check_branch(repo, name, changes), [Commit("Change\n", changes)])


def test_only_the_new_branch_appears(repo):
    write_files(repo, {"other": "staged\n"})
    git(repo, "add", "other")
    index = (repo / ".git/index").read_bytes()
    commits = [
        Commit("First\n", (EDIT, FileChange("b/技 能.md", None, "new\n"))),
        Commit("Second\n", (FileChange(EDIT.path, EDIT.after, None),)),
    ]
    create_branch(repo, "new", check_branch(repo, "new", commits[0].changes), commits)
    assert (repo / ".git/index").read_bytes() == index
    assert git(repo, "status", "--short", "--branch") == "## main\nM  other\n"
    assert git(repo, "log", "--format=%s", "main..new") == "Second\nFirst\n"
    assert git(repo, "show", "new~:a/x.md") == EDIT.after
    assert git(repo, "ls-tree", "-rz", "--name-only", "new") == "b/技 能.md\0other\0"
    assert git(repo, "show", "new:other") == "1\n"


def test_modes_stay_and_no_hook_runs(repo):
    (repo / EDIT.path).chmod(0o755)
    commit_all(repo)
    for hook in ("reference-transaction", "post-index-change", "pre-commit", "monitor"):
        write_files(repo, {f".git/hooks/{hook}": f"#!/bin/sh\ntouch {repo}/ran\n"})
        (repo / ".git/hooks" / hook).chmod(0o755)
    git(repo, "config", "core.fsmonitor", str(repo / ".git/hooks/monitor"))
    branch(repo, EDIT)
    assert not (repo / "ran").exists()
    assert git(repo, "ls-tree", "new", EDIT.path).startswith("100755")


@pytest.mark.parametrize(
    ("attributes", "autocrlf", "stored"),
    [("", "true", "\n"), ("*.md text eol=crlf\n", "false", "\n"), ("", "false", "\r\n")],
)
def test_line_ends_are_stored_as_git_add_would(tmp_path, attributes, autocrlf, stored):
    repo = write_files(tmp_path, {"a/x.md": "one\r\n", "a/.gitattributes": attributes})
    git(repo, "init", "-q", "-b", "main")
    git(repo, "config", "core.autocrlf", autocrlf)
    commit_all(repo)
    # From here on git converts, except in a file that it already holds with CRLF.
    git(repo, "config", "core.autocrlf", "true" if not attributes else autocrlf)
    git(repo, "config", "core.safecrlf", "true")
    branch(repo, FileChange("a/x.md", "one\r\n", "one\r\ntwo\r\n"), FileChange("g.sh", None, "x\n"))
    assert git(repo, "show", "new:a/x.md") == f"one{stored}two{stored}"


def test_a_linked_work_tree_and_a_bare_clone(repo, tmp_path):
    git(repo, "worktree", "add", "-q", str(tmp_path / "linked"))
    branch(tmp_path / "linked", EDIT)
    assert git(repo, "show", "new:a/x.md") == EDIT.after
    git(tmp_path, "clone", "-q", "--bare", "repo", "bare")
    tip = make_commits(tmp_path / "bare", "HEAD", [Commit("Change\n", (EDIT,))])
    assert git(tmp_path / "bare", "show", f"{tip}:a/x.md") == EDIT.after


def test_a_branch_made_meanwhile_is_not_replaced(repo):
    parent = check_branch(repo, "new", [EDIT])
    git(repo, "branch", "new")
    with pytest.raises(RemediateError, match="already exists"):
        create_branch(repo, "new", parent, [Commit("Change\n", (EDIT,))])
    assert git(repo, "rev-parse", "new").strip() == parent


@pytest.mark.parametrize(
    ("set_up", "change", "cause"),
    [
        ("git branch new", EDIT, "branch new already exists;"),
        ("git branch new/x", EDIT, "new/x already exists, so git cannot"),
        ("echo 2 > a/x.md", EDIT._replace(before="2\n"), "a/x.md differs from HEAD"),
        ("rm a/x.md", EDIT._replace(before=None), "a/x.md differs from HEAD"),
        ("echo 1 > u", FileChange("u", "1\n", "2\n"), "u is not committed"),
        ("echo .claude/ > .gitignore", FileChange(".claude/s", None, ""), "ignored by git"),
        ("git checkout -q --orphan fresh", EDIT, "no commit yet"),
        ("git init -q a", EDIT, "a repository of its own"),
        ("mv .git a/", EDIT, "folder of repositories"),
        ("mv .git .was-git", EDIT, "not in a git repository"),
        ("git config user.name ''", EDIT, "does not know who you are"),
    ],
)
def test_refusals(repo, set_up, change, cause):
    subprocess.run(set_up, shell=True, cwd=repo, check=True)
    with pytest.raises(RemediateError, match=cause):
        check_branch(repo, "new", [change])


@pytest.mark.parametrize("name", ["", "a b", "-x", "a..b", "HEAD", "a//b"])
def test_invalid_names(repo, name):
    with pytest.raises(RemediateError, match="not a valid branch name"):
        check_branch(repo, name, [EDIT])
