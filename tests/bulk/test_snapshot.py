"""A clone holds little, runs nothing, and still gives the plan of a full checkout."""

import json

from bulk.fleet import (
    BRANCH,
    NO_SKILLS,
    SHIP,
    SHIP_PATH,
    SKILLS,
    has_object,
    push_commit,
    skill_running,
    tree,
    tree_of_plain_apply,
    work_of,
)
from support import git, write_files

from remediate import texts


def test_only_what_the_planner_reads_is_fetched(github, bulk):
    files = {
        SHIP_PATH: skill_running("./tools/outer"),
        "tools/outer": "#!/bin/sh\nbash tools/deep/inner.bash\n",
        "tools/deep/inner.bash": "terraform destroy\n",
        ".claude/skills/nightly/SKILL.md": SHIP.replace("ship", "nightly"),
        ".github/workflows/ci.yml": 'jobs: {a: {steps: [{run: "claude -p /nightly"}]}}\n',
        ".claude/skills/dropped/SKILL.md": SHIP,
        "remediate.toml": 'extends = "team/shared.cfg"\ntemplates = "team"\n',
        "team/en.toml": (texts.FOLDER / "en.toml").read_text().replace("?", ", really?"),
        "team/shared.cfg": 'exclude = ["dropped"]\n',
        "video.bin": bytes(range(256)) * 100,
    }
    app, plain = github.add("app", files), github.add("plain", NO_SKILLS)
    first = git(app, "rev-parse", "main").strip()
    push_commit(work_of(app), NO_SKILLS)
    bulk.all("github:acme", push=["--no-pr"])
    assert tree(app) == tree_of_plain_apply(work_of(app))
    assert ", really?" in git(app, "show", f"{BRANCH}:{SHIP_PATH}")
    changed = git(app, "diff", "--name-only", "main", BRANCH).split()
    assert [path for path in changed if path.endswith("SKILL.md")] == [SHIP_PATH]

    def was_fetched(bare, revision):
        (clone,) = bulk.workspace.glob(f"repositories/{bare.stem}-*/*.git")
        return has_object(clone, git(bare, "rev-parse", revision).strip())

    assert was_fetched(app, "main:tools/deep/inner.bash")
    assert not any(was_fetched(app, name) for name in ("main:video.bin", "main:README.md", first))
    assert not was_fetched(plain, "main:README.md")


def test_nothing_is_run_or_converted(remote, bulk, tmp_path):
    odd = '.claude/skills/配送 "x"/SKILL.md'
    app = remote("app", {odd: "\ufeff" + SHIP.replace("\n", "\r\n"), "src/a": "a"})
    work = work_of(app)
    (work / odd).chmod(0o755)
    git(work, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    module = f'[submodule "vendor"]\npath = vendor\nurl = {tmp_path / "absent"}\n'
    write_files(work, {".gitmodules": module, ".gitattributes": "* filter=trap\n"})
    git(work, "add", ".claude", ".gitmodules", ".gitattributes")
    git(work, "commit", "-qm", "More")
    git(work, "push", "-q", "origin", "main")
    trap = tmp_path / "hooks/reference-transaction"
    write_files(tmp_path, {trap: f'#!/bin/sh\n[ "$PWD" = "{app}" ] || touch "{tmp_path}/ran"\n'})
    trap.chmod(0o755)
    (tmp_path / "config").write_text(
        "[user]\nname=A\nemail=a@example.com\n[submodule]\nrecurse=true\n"
        f"[core]\nautocrlf=true\nhooksPath={trap.parent}\n"
        f'[filter "trap"]\nclean={trap}\nsmudge={trap}\n'
    )
    bulk.env["GIT_CONFIG_GLOBAL"] = str(tmp_path / "config")
    bulk.all(app)
    assert not (tmp_path / "ran").exists()
    text = git(app, "show", f"{BRANCH}:{odd}")
    assert (
        text[0] == "\ufeff" and "AskUserQuestion" in text and text.count("\n") == text.count("\r")
    )
    assert git(app, "ls-tree", BRANCH, odd).startswith("100755")
    assert git(app, "ls-tree", BRANCH, "vendor").startswith("160000")


def test_links_work_inside_the_repository_and_lead_nowhere_outside(remote, bulk, tmp_path):
    private = {"permissions": {"allow": ["Bash(git push private-remote)"]}}
    outside = write_files(tmp_path, {"private.json": json.dumps(private)}) / "private.json"
    app = remote("app", {"shared/ship/SKILL.md": SHIP, ".claude/keep": ""})
    (work_of(app) / ".claude/skills").symlink_to("../shared")
    (work_of(app) / ".claude/settings.json").symlink_to(outside)
    push_commit(work_of(app), {})
    outside.write_text(json.dumps(private | {"disableAllHooks": True}))
    bulk.env["CLAUDE_CONFIG_DIR"] = str(
        write_files(tmp_path, {"settings.json": outside.read_text()})
    )
    bulk.all(app)
    assert git(app, "diff", "--name-only", "main", BRANCH).split() == ["shared/ship/SKILL.md"]
    shown = bulk("diff", "--all").stdout
    assert "disableAllHooks" not in shown and "private" not in shown


def test_a_file_that_git_ignores_is_not_added(remote, bulk):
    app = remote("app", SKILLS | {".gitignore": ".claude/*\n!.claude/skills\n"})
    bulk("plan", app)
    assert "git ignores its new file" in bulk("diff").stdout
    bulk("apply", "--yes")
    bulk("push", "--yes")
    assert git(app, "diff", "--name-only", "main", BRANCH).split() == [SHIP_PATH]


def test_an_unreadable_skill_is_named_and_the_rest_are_planned(remote, bulk):
    app = remote("app", SKILLS | {".claude/commands/old.md": "café".encode("latin-1")})
    assert "old.md: is not UTF-8" in bulk("plan", app, status=1).stderr
    assert bulk.stages() == {"app": "planned"}
