import pytest
from hardening import SKILL_PASSES, skill
from support import commit_all, write_files

import remediate

PUSH = skill("1. Run `git push`.\n")


def plan(path):
    return remediate.plan(path, remediate.Options(passes=SKILL_PASSES))


def found(path):
    return {report.path: (report.name, report.root.kind) for report in plan(path).skills}


def test_each_kind_of_root(tmp_path):
    expected = {
        ".claude/skills/a/SKILL.md": ("a", "project"),
        ".claude/commands/git/b.md": ("git:b", "project"),
        "me/skills/c/SKILL.md": ("c", "personal"),
        "plugins/p/commands/d.md": ("d", "plugin"),
        "loose/e/skill.md": ("e", "other"),
    }
    others = ["me/settings.json", "plugins/p/.claude-plugin/plugin.json", "docs/commands/f.md"]
    others += [".claude/commands/README.md", "node_modules/g/SKILL.md"]
    write_files(tmp_path, dict.fromkeys(expected, PUSH) | dict.fromkeys(others, "{}"))
    assert found(tmp_path) == expected
    assert [f.code for report in plan(tmp_path).skills for f in report.findings] == ["file-name"]


def test_what_git_ignores_is_skipped_but_for_a_claude_folder(tmp_path):
    files = ["build/skills/a/SKILL.md", ".claude/skills/b/SKILL.md", "app/.claude/commands/c.md"]
    write_files(tmp_path, {".gitignore": "build/\n.claude/\n", **dict.fromkeys(files, PUSH)})
    assert set(found(commit_all(tmp_path))) == set(files[1:])


def test_in_a_folder_of_repositories_each_has_its_own_callers_and_config(tmp_path):
    review = skill("List the defects.\n", "Review the diff.")
    files = {f"{name}/.claude/skills/x/SKILL.md": review for name in "abc"}
    files["a/.claude/commands/go.md"] = "1. Run `/x`.\n2. Fix the findings.\n"
    files["c/remediate.toml"] = "nonsense = 1\n"
    result = plan(write_files(tmp_path, files))
    assert [change.path for change in result.changes] == ["b/.claude/skills/x/SKILL.md"]
    assert [problem.path for problem in result.problems] == ["c"]


def test_a_linked_skill_is_edited_once_at_its_real_place(tmp_path):
    write_files(tmp_path, {"skills/x/SKILL.md": PUSH, ".claude/settings.json": "{}"})
    (tmp_path / ".claude/skills").symlink_to("../skills")
    assert found(tmp_path) == {"skills/x/SKILL.md": ("x", "project")}
    assert [change.path for change in plan(tmp_path).changes] == ["skills/x/SKILL.md"]


def test_links_out_of_the_repository_and_loops_are_not_followed(tmp_path):
    write_files(tmp_path, {"far/SKILL.md": PUSH, "repo/.claude/skills/x/SKILL.md": PUSH})
    (tmp_path / "repo/.claude/skills/far").symlink_to(tmp_path / "far")
    (tmp_path / "repo/.claude/skills/loop").symlink_to("loop")
    (tmp_path / "repo/.claude/skills/x/up").symlink_to("..")
    result = plan(tmp_path / "repo")
    assert [change.path for change in result.changes] == [".claude/skills/x/SKILL.md"]
    assert ".claude/skills/far" in [finding.evidence.path for finding in result.findings]


def test_mirrored_copies_stay_equal(tmp_path):
    write_files(tmp_path, {".claude/skills/x/SKILL.md": PUSH, ".agents/skills/x/SKILL.md": PUSH})
    first, second = plan(tmp_path).changes
    assert first.after == second.after


def test_a_guard_is_removed_when_its_last_skill_is_gone(tmp_path):
    write_files(tmp_path, {".claude/skills/x/SKILL.md": PUSH})
    write_files(tmp_path, {c.path: c.after for c in remediate.plan(tmp_path).changes})
    (tmp_path / ".claude/skills/x/SKILL.md").unlink()
    removed = [change.path for change in remediate.plan(tmp_path).changes if change.after is None]
    assert ".claude/hooks/remediate/guard.sh" in removed


def test_no_skills_and_no_such_path(tmp_path):
    with pytest.raises(remediate.NoSkillsError):
        plan(tmp_path)
    with pytest.raises(remediate.RemediateError, match="no such file"):
        plan(tmp_path / "gone")
