import json

import pytest
from support import write_files

from remediate.config.model import CommandRule, Config
from remediate.effects.defences.permissions import covers
from remediate.model import Layer
from remediate.passes.guard import managed_settings
from remediate.shell.commands import read_commands

SHIP = ".claude/skills/ship/SKILL.md"
SETTINGS = ".claude/settings.json"
PUSH = "git push origin HEAD"


def rules(**lists):
    return json.dumps({"permissions": lists})


def defence(site, files=(), command=PUSH, header=""):
    (skill,) = site({SHIP: site.skill(command, header=header), **dict(files)}).plan().skills
    return skill.risks[0].now


@pytest.mark.parametrize(
    ("rule", "command", "is_stopped"),
    [
        ("Bash(git push *)", "git push", True),
        ("Bash(git push:*)", "cd a && sudo /usr/bin/git push origin", True),
        ("Bash", "sh -c 'git push'", True),
        ("Bash(git push)", PUSH, False),
        ("Bash(git push --force *)", PUSH, False),
        ("Bash(git push *)", "git -C a push", False),
        ("Bash(git push *)", "sh -c 'cd a && git push'", False),
        ("Bash(git push *)", "ssh host git push", False),
        ("Bash(wrangler *)", "npx wrangler deploy", False),
        ("Read(git push *)", PUSH, False),
    ],
)
def test_a_permission_rule_counts_only_where_the_client_applies_it(site, rule, command, is_stopped):
    found = defence(site, {SETTINGS: rules(ask=[rule])}, command)
    assert (found.layer is Layer.ENFORCED) == is_stopped


def test_deny_comes_before_ask_and_allow_and_managed_settings_first(site, tmp_path, monkeypatch):
    git = ["Bash(git *)"]
    assert "pre-approves" in defence(site, {SETTINGS: rules(allow=git)}).by
    files = {SETTINGS: rules(deny=git), ".claude/settings.local.json": rules(ask=git, allow=git)}
    assert defence(site, files).by == f"the deny rule `Bash(git *)` in {SETTINGS}"
    monkeypatch.setenv(
        "CLAUDE_CONFIG_DIR", str(write_files(tmp_path, {"settings.json": rules(ask=git)}))
    )
    assert "your user settings" in defence(site).by
    monkeypatch.setattr("remediate.effects.defences.settings.MANAGED_FOLDERS", [tmp_path])
    write_files(tmp_path, {"managed-settings.d/git.json": rules(deny=git)})
    assert "managed settings" in defence(site, files).by
    only = '{"allowManagedPermissionRulesOnly": true}'
    write_files(tmp_path, {"managed-settings.d/git.json": only})
    assert defence(site, files).layer is Layer.NONE


@pytest.mark.parametrize(
    ("script", "is_stopped"),
    [
        ("if echo \"$c\" | grep -qE 'git\\s+push'; then\n  echo no >&2\n  exit 2\nfi", True),
        ('case $c in *"git push"*) exit 2 ;; esac', True),
        (
            'BAD = [r"rm -rf", r"git push"]\nfor p in BAD:\n  if re.search(p, c):\n    sys.exit(2)',
            True,
        ),
        ("if grep -q 'git push.*--force'; then exit 2; fi", False),
        ("if grep -qE 'git push.*(main|master)'; then exit 2; fi", False),
        ("if grep -q 'git push'; then\n  if ! npm test; then exit 2; fi\nfi", False),
        ("if grep -q 'git push'; then\n  npm test || exit 2\nfi", False),
        ("if grep -q 'git push'; then echo pushed >> log; exit 1; fi", False),
        ("if grep -q 'git push'; then exit 0; fi\nexit 2", False),
        ("# blocks 'git push'\nif grep -q 'rm -rf'; then exit 2; fi", False),
    ],
)
def test_another_hook_counts_only_where_its_text_gives_grounds(site, script, is_stopped):
    hook = {"type": "command", "command": '"$CLAUDE_PROJECT_DIR"/.claude/hooks/check.sh'}
    settings = {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [hook]}]}}
    found = defence(site, {SETTINGS: json.dumps(settings), ".claude/hooks/check.sh": script})
    assert (found.layer is Layer.ENFORCED) == is_stopped


def test_a_skills_own_header_can_be_the_defence(site):
    assert "disallowed-tools" in defence(site, header="disallowed-tools: Bash(git push *)\n").by
    user_only = "disable-model-invocation: true\n"
    assert defence(site, header=user_only).layer is Layer.NONE
    half = site({".claude/skills/ship-execute/SKILL.md": site.skill(PUSH, header=user_only)})
    assert "only the user" in half.plan().skills[0].risks[0].now.by
    assert defence(site, header="disallowed-tools: Edit, Write\n").layer is Layer.NONE


@pytest.mark.parametrize(
    "damage",
    [
        {SETTINGS: "{}"},
        {".claude/settings.local.json": '{"disableAllHooks": true}'},
        {".claude/hooks/remediate/policy.json": "{"},
        {SHIP: "## Step 1: Run it\n```bash\nnpm publish\n```\n"},
    ],
)
def test_our_guard_counts_only_while_it_would_act(site, damage):
    project = site({SHIP: site.skill(PUSH)}).harden()
    assert project.plan().skills[0].risks[0].now == (Layer.ENFORCED, "the guard asks")
    project.write(damage)
    assert project.plan().skills[0].risks[0].now.layer is Layer.NONE


def test_a_pre_approval_comes_with_the_narrower_list(site):
    header = "allowed-tools: Read, Bash(git *), Bash(ls *)\n"
    text = site.skill("git status -s", "git log -3", "git log", "ls", PUSH, header=header)
    (finding,) = site({SHIP: text}).plan().skills[0].findings
    narrower = "allowed-tools: Read, Bash(ls *), Bash(git status *), Bash(git log *)"
    assert (finding.code, finding.advice) == ("pre-approved", f"Use `{narrower}`.")
    text = text.replace(header, f"{narrower}\n")
    assert not site({SHIP: text}).plan().skills[0].findings


def test_the_narrower_list_keeps_a_dry_run_and_takes_in_no_other_risk(site):
    commands = ("python3 load.py a --dry-run", "gh pr view 1", "python3 load.py a --execute --yes")
    text = site.skill(*commands, header="allowed-tools: Bash\n") + "Read `git log -3`.\n"
    (finding,) = site({SHIP: text}).plan().skills[0].findings
    assert finding.message.endswith("`load.py`")
    narrower = "Bash(python3 load.py a *--dry-run*), Bash(gh pr view *), Bash(git log *)"
    assert narrower in finding.advice


def test_risky_settings_are_flagged_without_quoting_their_secrets(site):
    values = {"env": {"KEY": "hunter2"}, "permissions": {"defaultMode": "bypassPermissions"}}
    settings = json.dumps({**values, "disableAllHooks": True})
    findings = site({SHIP: site.skill("ls"), SETTINGS: settings}).plan().roots[0].findings
    assert [finding.code for finding in findings] == ["bypass-permissions", "hooks-disabled"]
    assert "hunter2" not in repr(findings)


def test_managed_settings_deny_no_more_than_the_policy():
    own = (CommandRule("kubectl delete pod tunnel-*", "pass"), CommandRule("acme wipe *", "deny"))
    permissions = managed_settings(Config(commands=own))["permissions"]

    def verdict(text):
        (command,) = read_commands(text)
        hits = (v for v in ("deny", "ask") if any(covers(r, command) for r in permissions[v]))
        return next(hits, "pass")

    expected = {
        "git push --force": "deny",
        "git push origin main -f": "deny",
        "aws s3 rm s3://a/b": "deny",
        "acme wipe eu": "deny",
        "./load.py --execute --yes": "deny",
        "git push --force-with-lease": "ask",
        "git push": "ask",
        "kubectl delete pod tunnel-1": "ask",
        **dict.fromkeys(
            ["git status", "psql -c 'SELECT 1'", "rm -rf build", "ls", "npm test"], "pass"
        ),
    }
    assert {command: verdict(command) for command in expected} == expected
