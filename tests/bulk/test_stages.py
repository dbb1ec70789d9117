"""Plan, apply and push, with remotes on disk."""

import shutil
import subprocess

import pexpect
import pytest
from bulk.fleet import (
    BRANCH,
    MORE,
    NO_SKILLS,
    SHIP,
    SHIP_PATH,
    SKILLS,
    files_under,
    heads,
    push_commit,
    skill_running,
    tree,
    tree_of_plain_apply,
    work_of,
)
from support import REMEDIATE, commit_all, git, write_files


def test_one_failure_stops_no_other(remote, bulk, tmp_path):
    good, guarded = remote("good", SKILLS), remote("guarded", SKILLS)
    write_files(guarded, {"hooks/pre-receive": "#!/bin/sh\necho Not today\nexit 1\n"})
    (guarded / "hooks/pre-receive").chmod(0o755)
    remote("misspelt", SKILLS | {"remediate.toml": "exclud = []\n"})
    git(remote("headless", SKILLS), "symbolic-ref", "HEAD", "refs/heads/gone")
    remote("plain", NO_SKILLS)
    said = bulk("plan", good.parent, tmp_path / "absent", status=1).stderr
    assert "absent: no such file" in said and "misspelt.git: remediate.toml:1" in said
    assert "headless.git: it has no default branch" in said
    bulk("apply", "--yes", status=1)
    assert "Not today" in bulk("push", "--yes", status=1).stderr
    assert tree(good) == tree_of_plain_apply(work_of(good))
    failed = {name for name, record in bulk.records().items() if record["error"]}
    assert failed == {"guarded", "misspelt", "headless"}

    (guarded / "hooks/pre-receive").unlink()
    bulk("forget", "misspelt", "head*")
    bulk("push", "--yes")
    assert bulk.stages() == {"good": "pushed", "guarded": "pushed", "plain": "no-skills"}
    bulk.afresh()("plan", good.with_name("plain.git"), status=3)


def test_a_users_clone_is_never_changed(remote, bulk, tmp_path):
    origin = remote("app", SKILLS, "trunk")
    clone = work_of(origin)
    git(clone, "switch", "-qc", "wip")
    commit_all(write_files(clone, MORE))
    write_files(clone, {SHIP_PATH: "Half an edit"})
    alone = commit_all(write_files(clone.with_name("alone"), SKILLS))
    before = files_under(clone.parent)
    said = bulk.all(clone.parent, status=1).stderr
    assert files_under(clone.parent) == before
    assert git(origin, "merge-base", "trunk", BRANCH).strip() == heads(origin)["trunk"]
    assert "clean-up" not in git(origin, "ls-tree", "-r", BRANCH)
    subprocess.run(said.partition("run there: ")[2], shell=True, cwd=alone, check=True)
    assert tree(alone) == tree(origin)


def test_a_repository_that_moved_needs_a_new_review(remote, bulk):
    app = remote("app", SKILLS)
    bulk("plan", app)
    push_commit(work_of(app), NO_SKILLS)
    assert "the patch is the same" in bulk("apply", "--yes", status=1).stderr
    bulk("diff")
    bulk("apply", "--yes")
    moved = push_commit(work_of(app), MORE)
    assert "the patch differs" in bulk("push", "--yes", status=1).stderr
    bulk("apply", "--yes", status=1)
    assert (bulk.stages(), list(heads(app))) == ({"app": "moved"}, ["main"])
    assert "clean-up-execute" in bulk("diff").stdout
    bulk("apply", "--yes")
    bulk("push", "--yes")
    assert git(app, "merge-base", "main", BRANCH).strip() == moved
    assert tree(app) == tree_of_plain_apply(work_of(app))


def test_apply_commits_the_plan_that_was_reviewed(remote, bulk, tmp_path):
    app = remote("app", SKILLS | MORE)
    config = write_files(tmp_path, {"all.toml": 'exclude = ["clean-up"]\n'}) / "all.toml"
    bulk("plan", app, "--config", config, "--ignore", "guard", "--split", "elsewhere")
    config.write_text("")
    bulk("apply", "--yes")
    bulk("push", "--yes")
    assert git(app, "diff", "--name-only", "main", BRANCH).split() == [SHIP_PATH]
    bulk("plan")
    shown = bulk("diff").stdout
    assert "clean-up-execute" in shown and "settings.json" not in shown


def test_a_plan_that_new_settings_replace_is_not_committed(remote, bulk):
    app = remote("app", SKILLS)
    bulk("plan", app)
    away = app.rename(app.with_name("away"))
    bulk("plan", "--ignore", "guard", status=1)
    away.rename(app)
    bulk("apply", "--yes", status=1)
    assert bulk.stages() == {"app": "new"}


def test_what_a_person_did_to_the_branch_is_never_overwritten(remote, bulk, tmp_path):
    amended, reworded, raced = (remote(name, SKILLS) for name in ("amended", "reworded", "raced"))
    bulk.all(amended.parent)
    message = git(reworded, "log", "-1", "--format=%B", BRANCH)
    theirs = {
        amended: push_commit(work_of(amended), NO_SKILLS, BRANCH, "--amend", "--no-edit"),
        reworded: push_commit(work_of(reworded), {}, BRANCH, "--amend", "-m", f"My {message}"),
    }
    ours = heads(raced)[BRANCH]
    theirs[raced] = push_commit(work_of(raced), NO_SKILLS, BRANCH)
    git(raced, "update-ref", f"refs/heads/{BRANCH}", ours)
    for bare in theirs:
        push_commit(work_of(bare), MORE)
    bulk.prepare()
    # This person pushes after the command has looked, and just before it pushes.
    real = shutil.which("git")
    race = f'"{real}" --git-dir "{raced}" update-ref refs/heads/{BRANCH} {theirs[raced]}'
    shim = f'#!/bin/sh\ncase "$*" in *" push "*) {race};; esac\nexec "{real}" "$@"\n'
    (write_files(tmp_path / "bin", {"git": shim}) / "git").chmod(0o755)
    bulk.env["PATH"] = str(tmp_path / "bin")
    bulk("push", "--yes", status=1)
    assert all("someone's own commit" in record["error"] for record in bulk.records().values())
    assert {bare: heads(bare)[BRANCH] for bare in theirs} == theirs
    del bulk.env["PATH"]
    bulk("push", "--yes", "--only", "amended", "--branch", "harden/2")
    assert "harden/2" in heads(amended) and "harden/2" not in heads(raced)


def test_a_default_branch_is_never_pushed_and_a_canary_never_widens(remote, bulk):
    remotes = [remote(name, SKILLS) for name in "abc"]
    before = [heads(bare) for bare in remotes]
    said = bulk.all(remotes[0].parent, push=["--branch", "main"], status=1).stderr
    assert f"{', '.join(map(str, remotes))}: main is its default branch" in said
    for name in ("a:main", "-x", "@"):
        assert "not a valid branch" in bulk("push", "--yes", f"--branch={name}", status=2).stderr
    assert [heads(bare) for bare in remotes] == before
    for _ in range(2):
        bulk("push", "--yes", "--limit", "2", status=1)
        assert [BRANCH in heads(bare) for bare in remotes] == [True, True, False]


def test_commits_are_signed_if_the_user_signs(remote, bulk, tmp_path):
    signer = "#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\necho signed\n"
    settings = "[user]\nname=A\nemail=a@example.com\n[commit]\ngpgSign=true\n[gpg]\nprogram="
    write_files(tmp_path, {"sign": signer, "config": f"{settings}{tmp_path / 'sign'}\n"})
    (tmp_path / "sign").chmod(0o755)
    app = remote("app", SKILLS)
    bulk.env["GIT_CONFIG_GLOBAL"] = str(tmp_path / "config")
    bulk.all(app)
    assert "gpgsig signed" in git(app, "cat-file", "commit", BRANCH)
    later = bulk.afresh()
    later.all(app)
    assert later.records()["app"]["note"] is None  # it is still known as ours


@pytest.mark.parametrize(("answer", "branches"), [("n", ["main"]), ("y", ["main", BRANCH])])
def test_it_asks_first(remote, bulk, answer, branches):
    app = remote("app", {SHIP_PATH: SHIP, ".claude/commands/a.md": skill_running("ls")})
    bulk("plan", app)
    assert "no terminal" in bulk("apply", status=2).stderr
    for step, shown, typed in (("apply", "AskUserQuestion", "y"), ("push", str(app), answer)):
        terminal = pexpect.spawn(REMEDIATE, ["bulk", "--workspace", str(bulk.workspace), step])
        terminal.expect_exact(shown)
        terminal.expect_exact("[y/N]")
        terminal.sendline(typed)
        terminal.expect(pexpect.EOF)
        assert terminal.wait() == 0
    assert list(heads(app)) == branches
