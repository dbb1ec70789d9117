from pathlib import Path

import pytest

from remediate.model import (
    Decision,
    Defence,
    Evidence,
    FileChange,
    Finding,
    Layer,
    Plan,
    Problem,
    Risk,
    Root,
    RootReport,
    SkillClass,
    SkillReport,
    Status,
)

ROOT = Root("project", ".claude")
HOSTILE = (
    "::error::x <img src=x onerror=\"document.title='ran'\"></script>\x1b]0;x\x07\x9b"
    "\u202e @team fixes #12 [skip ci] ` [a](https://example.com) ##[error]%0A,\n::stop-commands::"
)


def skill(name, words):
    path = f".claude/skills/{name}/SKILL.md"
    evidence = Evidence(path, 2, words)
    edit = FileChange(path, f"# Title\n{words}\n", f"# Title\nAsk first: {words}\n{words}\n")
    decisions = (
        Decision("checkpoint", path, Status.CHANGED, words, (evidence,), "", words, (edit,)),
        Decision("split", path, Status.MANUAL, words, (evidence,), words),
        Decision("read-only", path, Status.NOTHING, words),
    )
    risk = Risk("push", evidence, Defence(Layer.NONE, words), Defence(Layer.CHECKPOINT, words))
    finding = Finding("pre-approved", words, evidence, words, "high")
    return SkillReport(
        *(name, path, ROOT, SkillClass.DESTRUCTIVE, words),
        *((evidence,), (risk,), decisions, (finding,), (evidence,)),
    )


@pytest.fixture(scope="session")
def plan_of():
    """Makes a plan with a skill for each name, and `words` wherever a skill's text can reach."""

    def make(*names, words="git push"):
        copy = FileChange(".claude/hooks/remediate/guard.py", None, "copied code\n", copied=True)
        guard = Decision("guard", ROOT.path, Status.CHANGED, words, edits=(copy,))
        skills = tuple(skill(name, words) for name in names)
        roots = (RootReport(ROOT, (guard,), ()),)
        return Plan(Path("/repo"), skills, roots, (), (Problem(f"{words}.md", words),))

    return make


@pytest.fixture(scope="session")
def hostile(plan_of):
    """Every name, path, reason and line in it tries to act on whatever shows it."""
    return plan_of(HOSTILE, words=HOSTILE)
