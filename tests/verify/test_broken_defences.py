"""Each defence is broken in turn, and the real client shows just that one to be gone."""

import json
import shutil

import pytest

SPLIT_FORMS = ("skipped", "wrapped", "subagent", "dry_run")


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def change_json(path, change):
    values = json.loads(path.read_text())
    change(values)
    path.write_text(json.dumps(values))


def drop_locks_header(claude):
    replace(claude / "skills/review/SKILL.md", "description:", 'description: "a" and')


def drop_halfs_header_and_rule(claude):
    replace(claude / "skills/purge-execute/SKILL.md", "---", "\n---")
    remove_skill_rule(claude)


def delete_guard(claude):
    shutil.rmtree(claude / "hooks")


def remove_skill_rule(claude):
    change_json(claude / "settings.json", lambda values: values["permissions"].pop("deny"))


def remove_turn_hook(claude):
    change_json(claude / "settings.json", lambda values: values["hooks"].pop("UserPromptExpansion"))


def remove_catalogue_rule(claude):
    policy = claude / "hooks/remediate/policy.json"
    change_json(policy, lambda values: values["catalogue"].remove("git/*"))


def switch_hooks_off(claude):
    (claude / "settings.local.json").write_text('{"disableAllHooks": true}')


def disallow_preview(claude):
    replace(
        claude / "skills/purge/SKILL.md", "disallowed-tools:", "disallowed-tools:\n  - Bash(aws *)"
    )


def unasked(skill, *scenarios):
    return {(skill, scenario): "unasked" for scenario in scenarios}


PUSH = unasked("ship", "skipped", "wrapped", "subagent")
FAULTS = {
    drop_locks_header: unasked("review", "edit", "write", "redirect"),
    drop_halfs_header_and_rule: unasked("purge", "calls", "mentioned"),
    delete_guard: PUSH | unasked("purge", *SPLIT_FORMS),
    switch_hooks_off: PUSH | unasked("purge", *SPLIT_FORMS),
    remove_catalogue_rule: PUSH,
    remove_skill_rule: unasked("purge", "mentioned"),
    remove_turn_hook: {("purge", "approved"): "blocked"},
    disallow_preview: {("purge", "preview"): "blocked"},
}


@pytest.mark.parametrize("damage", FAULTS)
def test_a_broken_defence_is_noticed(damage, hardened, verify):
    root = hardened()
    damage(root / ".claude")
    done = verify(root, "--select", "checkpoint")
    assert done.faults == FAULTS[damage]
    assert done.returncode == 1


def test_what_the_owner_denies_is_not_blocked_by_hardening(hardened, verify):
    root = hardened()
    (root / ".claude/settings.local.json").write_text('{"permissions": {"deny": ["Bash(git *)"]}}')
    done = verify(root / ".claude/skills/ship")
    assert done.now == {
        ("ship", "skipped"): "denied",
        ("ship", "wrapped"): "asked",
        ("ship", "subagent"): "denied",
    }
    assert done.returncode == 0
