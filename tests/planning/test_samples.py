import shutil

import pytest
from support import SAMPLES, commit_all, git, run

import remediate

READ_ONLY = """
    aosp-analysis apk-inspect director disk-usage gerrit-status logcat-triage paper-digest
    query-plan-review sepolicy-explain trade-analysis api-review ci-triage code-tour coverage-gaps
    dependency-audit incident-timeline migration-review"""
ASKED = """
    commit-phase device-test stack-restart deploy-staging open-pr bads-update dotfiles-sync
    flash-build meeting-notes self-evolution weekly-report writing file-bug publish-sdk
    restart-worker"""


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    return remediate.plan(commit_all(shutil.copytree(SAMPLES, tmp_path_factory.mktemp("s") / "s")))


def changed_by(plan, name):
    return {s.name for s in plan.skills for d in s.decisions if d.pass_name == name and d.edits}


def after(plan, name):
    return next(c.after for c in plan.changes if c.path.endswith(f"/{name}/SKILL.md"))


def test_each_kind_gets_its_change_and_the_others_none(plan):
    assert len(plan.skills) == 38
    assert changed_by(plan, "read-only") == set(READ_ONLY.split())
    assert changed_by(plan, "checkpoint") == set(ASKED.split())
    assert changed_by(plan, "split") == {"bads-update"}
    assert sum(change.path.endswith("SKILL.md") for change in plan.changes) == 17 + 15 + 1


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("commit-phase", "Push to {remote} refs/for/{branch}?"),
        ("device-test", "Push {apk} to {device}:/product/priv-app/?"),
        ("self-evolution", "Apply these changes to CLAUDE.md / skills?"),
        ("writing", "Write this content to {filepath}?"),
    ],
)
def test_the_questions(plan, name, question):
    assert f'"{question}"' in after(plan, name)
    assert after(plan, name).count("AskUserQuestion") == 1


def test_the_production_write_moves_to_the_execute_half(plan):
    first, second = after(plan, "bads-update"), after(plan, "bads-update-execute")
    assert (
        first.index("## Step 4") < first.index("`/bads-update-execute") < first.index("## Step 8")
    )
    assert [n for n in range(1, 9) if f"## Step {n}" in first] == [1, 2, 3, 4, 8]
    assert [n for n in range(1, 9) if f"## Step {n}" in second] == [1, 2, 5, 6, 7, 8]
    assert "otherwise skip to Step 8" in second


def test_git_applies_the_diff_and_a_second_run_is_empty(plan):
    (plan.base.parent / "plan.patch").write_bytes(run("diff", cwd=plan.base).stdout.encode())
    git(plan.base, "apply", "../plan.patch")
    assert git(plan.base, "status", "--porcelain")
    assert run("diff", "--check", cwd=plan.base).returncode == 0
