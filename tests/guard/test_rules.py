"""The order of the rules, as the installed hook applies it."""

import pytest

from remediate.skills.header import Header

USER_ONLY = "disable-model-invocation: true\n"
PLUGIN = {".claude-plugin/plugin.json": '{"name": "ops"}'}
PURGE = "aws s3 rm s3://staging/2026-05/ --recursive"
HALF = ".claude/skills/load-execute/SKILL.md"


def verdicts(site, expected, **options):
    assert {command: site.verdict(command, **options) for command in expected} == expected


@pytest.fixture(scope="module")
def split(site):
    execute = [
        "aws s3 rm s3://staging/<month>/ --recursive",
        "npm publish",
        "git push origin HEAD",
        "kubectl delete pod $POD",
        "kubectl delete job tunnel",
    ]
    files = {
        ".claude/skills/load/SKILL.md": site.skill("kubectl delete job tunnel"),
        HALF: site.skill(*execute, header=USER_ONLY),
        ".claude/skills/tidy/SKILL.md": site.skill("kubectl delete pod scratch-{id}"),
    }
    return site(files).harden()


def test_a_project_guards_the_programs_that_its_skills_use(site):
    project = site({".claude/skills/a/SKILL.md": site.skill("git push", "adb install a.apk")})
    expected = {
        "git -C x push": "ask",
        "git reset --hard": "ask",
        "git push -f": "deny",
        "git push && git push -f": "deny",
        "adb shell reboot": "ask",
        "reboot": "pass",
        "terraform destroy": "pass",
        "git push --dry-run": "pass",
    }
    verdicts(project.harden(), expected)


def test_a_plugin_guards_only_the_commands_that_its_skills_run(site):
    skill = site.skill("git push origin HEAD", "kubectl delete pod tmp-$ID")
    expected = {
        "git push -u origin fix": "ask",
        "git push --force": "deny",
        "kubectl delete pod tmp-7": "ask",
        "kubectl delete namespace theirs": "pass",
        "git reset --hard": "pass",
    }
    verdicts(site({**PLUGIN, "skills/a/SKILL.md": skill}, root="").harden(), expected)


def test_the_config_comes_first(site):
    rules = {"git push origin wip": "pass", "acme wipe *": "deny", "terraform destroy": "ask"}
    config = "".join(f'[[command]]\nmatch = "{m}"\nverdict = "{v}"\n' for m, v in rules.items())
    half = site.skill("terraform destroy", "git push", header=USER_ONLY)
    expected = {**rules, "sudo acme --eu wipe a": "deny", "git push origin wip; git push": "ask"}
    verdicts(site({HALF: half, "remediate.toml": config}).harden(), expected)


def test_a_skills_own_command_is_asked_about_and_no_other(site):
    skill = site.skill(
        "git push origin $B", "kubectl delete pod tmp-<id>", "helm uninstall RELEASE"
    )
    expected = {
        "kubectl -n a delete pod tmp-7": "ask",
        "kubectl delete pod tmp-7 db": "deny",
        "kubectl delete pod db": "deny",
        "helm uninstall web": "ask",
        "git push origin main --force": "deny",
    }
    verdicts(site({".claude/skills/a/SKILL.md": skill}).harden(), expected)


def test_scripts_and_tasks_are_known_by_name(site):
    commands = [
        "bash ${CLAUDE_SKILL_DIR}/scripts/check.sh",
        "make ship",
        "./tool.sh list",
        "./tool.sh go",
    ]
    files = {
        ".claude/skills/a/SKILL.md": site.skill(*commands),
        ".claude/skills/a/scripts/check.sh": "git push origin HEAD\n",
        "tool.sh": "git push origin HEAD\n",
        "Makefile": "ship:\n\tnpm publish\n",
    }
    expected = {
        "sh /srv/app/.claude/skills/a/scripts/check.sh main": "ask",
        "cd scripts && ./check.sh": "ask",
        "./check.sh --dry-run": "pass",
        "cat scripts/check.sh": "pass",
        "make -j2 ship V=1": "ask",
        "make test": "pass",
        "./tool.sh go": "ask",
        "./tool.sh list": "pass",
    }
    verdicts(site(files).harden(), expected)


def test_commands_that_the_catalogue_lacks_are_known_by_their_subcommand_or_address(site):
    post = "curl -X POST -H 'Key: demo' https://hooks.slack.com/services/$HOOK -d @message.json"
    skill = site.skill("acme builds upload --file ./App.zip", post)
    project = site({".claude/skills/a/SKILL.md": skill}).harden()
    expected = {
        "acme builds upload --wait --file out/b.zip": "ask",
        "acme builds list": "pass",
        "curl -sX POST https://hooks.slack.com/services/T1 -d hello": "ask",
        "curl -X POST https://example.com/login": "pass",
    }
    verdicts(project, expected)


def test_the_lock_opens_for_the_typed_turn_only(split):
    verdict, reason = split.send(split.call(PURGE, "before"))
    assert verdict == "deny"
    assert "/load-execute" in reason
    split.type("other-execute", "other")
    split.type("load-execute", "typed")
    assert [split.verdict(PURGE, turn) for turn in ("other", "typed", "next")] == [
        "deny",
        "ask",
        "deny",
    ]
    assert split.verdict("npm publish", "typed") == "ask"
    assert split.verdict("aws s3 rm s3://production/ --recursive", "typed") == "deny"


def test_shared_and_everyday_commands_are_not_locked(split):
    expected = {
        "npm publish": "deny",
        "kubectl delete pod web": "deny",
        "kubectl delete pod scratch-1": "ask",
        "kubectl delete job tunnel": "ask",
        "git push origin HEAD": "ask",
    }
    verdicts(split, expected)


def test_the_lock_asks_where_it_cannot_know_what_was_typed(split, tmp_path):
    assert split.verdict(PURGE, turn=None) == "ask"
    (tmp_path / "file").write_text("")
    assert split.verdict(PURGE, XDG_STATE_HOME=tmp_path / "file") == "ask"


@pytest.mark.parametrize("name", ["load", "load-execute"])
def test_the_header_hook_acts_only_from_a_subdirectory(split, name, tmp_path):
    text = (split.root / f"skills/{name}/SKILL.md").read_text()
    hook = Header("", text).values["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    assert split.verdict(PURGE, hook=hook) == "pass"
    expected = {PURGE: "ask", "git push -f": "deny", "ls": "pass"}
    verdicts(split, expected, hook=hook, CLAUDE_PROJECT_DIR=split.folder / "a/b")
    assert split.verdict(PURGE, hook=hook, CLAUDE_PROJECT_DIR=tmp_path) == "pass"
    # A guard above the repository is someone else's code.
    (split.folder / name / ".git").mkdir(parents=True)
    assert split.verdict(PURGE, hook=hook, CLAUDE_PROJECT_DIR=split.folder / name / "a") == "pass"


def test_in_ci_only_denials_hold(split):
    verdicts(split, {"git push": "pass", "git push -f": "deny", PURGE: "deny"}, CI="true")
    assert split.verdict("git push", CI="false") == "ask"


def test_a_plugin_refuses_the_models_call_of_an_execute_skill(site):
    half = site.skill("terraform destroy", header=USER_ONLY)
    plugin = site({**PLUGIN, "skills/load-execute/SKILL.md": half}, root="").harden()
    assert plugin.settings()["hooks"]["PreToolUse"][0]["matcher"] == "Bash|Skill"
    expected = {
        "ops:load-execute": "deny",
        "/load-execute": "deny",
        "b:load-execute": "pass",
        "load": "pass",
    }
    calls = {name: {"tool_name": "Skill", "tool_input": {"skill": name}} for name in expected}
    assert {name: plugin.send(call)[0] for name, call in calls.items()} == expected
    plugin.type("ops:load-execute", "typed")
    assert [plugin.verdict("terraform destroy", turn) for turn in ("typed", "next")] == [
        "ask",
        "deny",
    ]


def test_a_personal_guard_lets_a_projects_skill_ask(site, split):
    files = {"settings.json": "{}", "skills/a/SKILL.md": site.skill("git push")}
    personal = site(files, root="").harden()
    assert personal.verdict("kubectl delete pod scratch-1") == "deny"
    expected = {"kubectl delete pod scratch-1": "ask", "kubectl delete namespace a": "deny"}
    verdicts(personal, expected, CLAUDE_PROJECT_DIR=split.folder)
