import json

import pytest
from support import commit_all, git, run

from remediate.model import Status
from remediate.skills.header import Header

SHIP = ".claude/skills/ship/SKILL.md"
SETTINGS = ".claude/settings.json"
PLUGIN = {".claude-plugin/plugin.json": '{"name": "ops"}'}
USER_ONLY = "disable-model-invocation: true\n"
THEIRS = {
    "permissions": {"deny": [], "ask": ["Bash(make *)"]},
    "hooks": {"PreToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "é"}]}]},
    "model": "opus",
}


@pytest.mark.parametrize(
    "settings",
    [
        None,
        "{}\n",
        json.dumps(THEIRS),
        json.dumps(THEIRS, indent="\t", ensure_ascii=False),
        "\ufeff" + json.dumps(THEIRS, indent=4).replace("\n", "\r\n") + "\r\n",
    ],
)
def test_removing_the_guard_restores_every_byte(site, settings):
    half = ".claude/skills/ship-execute/SKILL.md"
    project = site({SHIP: site.skill("ls"), **({SETTINGS: settings} if settings else {})})
    before = project.files()
    project.write({half: site.skill("terraform destroy", header=USER_ONLY)})
    after = project.harden().files()
    assert project.settings()["permissions"]["deny"] == ["Skill(ship-execute)"]
    assert list(project.settings()["hooks"]) == ["PreToolUse", "UserPromptExpansion"]
    if settings and "\r" in settings:
        assert b"\n" not in after[SETTINGS].replace(b"\r\n", b"")
    assert project.decision().status is Status.PROTECTED
    (project.folder / half).unlink()
    assert project.decision().reason.startswith("removes")
    assert project.harden().files() == before


def test_an_update_follows_the_skills_and_keeps_the_owners_changes(site):
    project = site({SHIP: site.skill("git push")}).harden()
    assert project.verdict("npm publish") == "pass"
    settings = project.settings()
    settings["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = 20
    project.write({SHIP: site.skill("npm publish"), SETTINGS: json.dumps(settings)})
    changed = [edit.path.rpartition("/")[2] for edit in project.decision().edits]
    assert changed == ["filter.sh", "policy.json"]
    assert [project.harden().verdict(c) for c in ("npm publish", "git push")] == ["ask", "pass"]


def test_a_rule_that_the_owner_wrote_is_neither_doubled_nor_removed(site):
    theirs = '{"permissions": {"deny": ["Skill(ship-execute)"]}}'
    half = ".claude/skills/ship-execute/SKILL.md"
    project = site({half: site.skill("git push", header=USER_ONLY), SETTINGS: theirs}).harden()
    assert project.settings()["permissions"] == {"deny": ["Skill(ship-execute)"]}
    project.write({half: site.skill("ls")})
    assert project.harden().files()[SETTINGS] == theirs.encode()


def test_the_same_input_gives_the_same_bytes(site):
    project = site(
        {SHIP: site.skill("git push", "aws s3 rm s3://a/b", "adb reboot", "./deploy.sh")}
    )
    one, two = (run("diff", project.folder, env={"PYTHONHASHSEED": n}).stdout for n in "12")
    assert one == two
    assert "policy.json" in one


@pytest.mark.parametrize(
    "text", ['{\n"a": 1,\n}', "[]", '{"hooks": []}', '{"permissions": {"deny": null}}', b"\xff{}"]
)
def test_invalid_settings_are_reported_and_left_alone(site, text):
    plan = site({SHIP: site.skill("git push"), SETTINGS: text}).plan()
    assert not plan.changes
    assert plan.decisions[0].status is Status.MANUAL
    assert SETTINGS in plan.decisions[0].reason
    assert plan.decisions[0].evidence == (plan.roots[0].findings[0].evidence,)
    assert [finding.code for finding in plan.roots[0].findings] == ["invalid-settings"]


def test_nothing_is_written_outside_the_path_or_through_a_link(site, tmp_path):
    project = site({SHIP: site.skill("git push")})
    decision = project.decision(".claude/skills/ship")
    assert (decision.status, decision.edits) == (Status.MANUAL, ())
    (tmp_path / "settings.json").write_text("{}")
    (project.folder / SETTINGS).symlink_to(tmp_path / "settings.json")
    assert (project.decision().status, project.decision().edits) == (Status.MANUAL, ())


def test_other_folders_are_reported_and_harmless_skills_get_nothing(site):
    assert site({"ship/SKILL.md": site.skill("git push")}).decision().status is Status.MANUAL
    assert site({SHIP: site.skill("git status")}).decision().status is Status.NOTHING


def test_a_newer_guard_and_someone_elses_folder_are_left_alone(site):
    record = {".claude/hooks/remediate/installed.json": '{"version": 99}'}
    assert "newer release" in site({SHIP: site.skill("git push"), **record}).decision().reason
    theirs = {".claude/hooks/remediate/README.md": "Ours."}
    assert "not ours" in site({SHIP: site.skill("git push"), **theirs}).decision().reason


def test_an_update_removes_only_its_own_old_files(site):
    project = site({SHIP: site.skill("git push"), "keep.txt": "x"}).harden()
    record = json.loads((project.guard / "installed.json").read_text())
    record["files"] += ["old.py", "../../../keep.txt"]
    (project.guard / "installed.json").write_text(json.dumps(record))
    (project.guard / "old.py").write_text("")
    (project.guard / "notes.txt").write_text("")
    assert [e.path for e in project.decision().edits if e.after is None] == [
        ".claude/hooks/remediate/old.py"
    ]


def test_the_guard_runs_from_an_autocrlf_checkout_and_leaves_it_clean(site):
    origin = commit_all(site({SHIP: site.skill("git push")}).harden().folder)
    clone = site()
    git(origin, "clone", "-q", "-c", "core.autocrlf=true", ".", str(clone.folder))
    assert b"\r\n" in clone.files()[SETTINGS]
    assert clone.verdict("git push") == "ask"
    assert git(clone.folder, "status", "--porcelain", "--ignored") == ""
    assert not clone.plan().changes


def test_the_guard_runs_when_its_patch_is_applied_under_autocrlf(site, tmp_path):
    project = site({SHIP: site.skill("git push")})
    commit_all(project.folder)
    (tmp_path / "patch").write_bytes(run("diff", project.folder).stdout.encode())
    git(project.folder, "-c", "core.autocrlf=true", "apply", str(tmp_path / "patch"))
    assert [project.verdict(command) for command in ("git push", "ls")] == ["ask", "pass"]
    assert not project.plan().changes


def test_a_load_time_command_gets_an_ask_rule(site):
    body = "---\ndescription: Sync.\n---\n\nResult: !`git push origin $0`\n"
    project = site({SHIP: body}).harden()
    assert project.settings()["permissions"] == {"ask": ["Bash(git push origin *)"]}
    (skill,) = project.plan().skills
    assert [(f.code, f.severity) for f in skill.findings] == [("runs-at-load", "high")]
    assert "ask rule" in skill.risks[0].now.by
    plugin = site({**PLUGIN, "skills/ship/SKILL.md": body}, root="").harden()
    assert plugin.plan().skills[0].risks[0].now.layer < 3


THEIR_HOOK = "- matcher: Edit\n  hooks:\n  - {type: command, command: lint}  # theirs\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "hooks",
    [
        "",
        "hooks:\n    Stop:\n" + "".join(f"    {line}\n" for line in THEIR_HOOK.splitlines()),
        "hooks:\n  PreToolUse:\n"
        + "".join(f"  {line}\n" for line in THEIR_HOOK.splitlines())
        + "  Stop: []\nmodel: opus\n",
    ],
)
def test_the_header_hook_comes_and_goes_with_a_deny_tier_command(site, hooks, newline):
    text = site.skill("terraform destroy", header=hooks).replace("\n", newline)
    project = site({SHIP: text}).harden()
    hardened = project.files()[SHIP].decode()
    assert (
        "guard.sh"
        in Header(SHIP, hardened).values["hooks"]["PreToolUse"][-1]["hooks"][0]["command"]
    )
    project.write({SHIP: hardened.replace("destroy", "apply")})
    assert project.harden().files()[SHIP].decode() == text.replace("destroy", "apply")


@pytest.mark.parametrize(
    "files",
    [
        {"header": "hooks: {Stop: []}\n"},
        {"header": "context: fork\n"},
        {"remediate.toml": 'target = "portable"\n'},
    ],
)
def test_a_header_that_cannot_have_the_hook_is_named(site, files):
    files = dict(files)
    text = site.skill("terraform destroy", header=files.pop("header", ""))
    decision = site({SHIP: text, **files}).decision()
    assert SHIP not in [edit.path for edit in decision.edits]
    assert "subdirectory: ship" in decision.notice
