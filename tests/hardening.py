"""Plan small skills and read the result, for the tests of the passes."""

import tempfile
from pathlib import Path
from textwrap import dedent

from support import write_files

import remediate

SKILL_PASSES = ("split", "read-only", "checkpoint")
PATH = ".claude/skills/x/SKILL.md"
EXECUTE = ".claude/skills/x-execute/SKILL.md"


def skill(body, description="Do the job.", header="", name="x"):
    return f"---\nname: {name}\ndescription: {description}\n{header}---\n\n{dedent(body).lstrip()}"


class Result:
    """The plan for some files, which is checked to leave nothing for a second run."""

    def __init__(self, text, files=None, path="", **options):
        files = {**({PATH: text} if text is not None else {}), **(files or {})}
        options = remediate.Options(**{"passes": SKILL_PASSES, **options})
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, ".claude").mkdir()
            write_files(folder, files)
            self.plan = remediate.plan(Path(folder, path), options)
            self.changed = {change.path: change.after for change in self.plan.changes}
            write_files(folder, self.changed)
            assert remediate.plan(Path(folder, path), options).changes == ()
        assert not [d.reason for d in self.plan.decisions if "dropped" in d.reason]
        self.files = {**files, **self.changed}
        self.text = self.files.get(PATH)
        self.report = next((s for s in self.plan.skills if s.path == PATH), None)

    def decision(self, name):
        return next(d for d in self.report.decisions if d.pass_name == name)

    @property
    def is_locked(self):
        return "NotebookEdit" in self.text

    @property
    def checkpoints(self):
        return [line.strip() for line in self.text.split("\n") if "remediate:checkpoint" in line]

    @property
    def shape(self):
        """The body, with each checkpoint shortened to CHECK."""
        lines = self.text.split("---\n\n", 1)[1].split("\n")
        return "\n".join(
            line[: line.index("**")] + "CHECK" if "remediate:checkpoint" in line else line
            for line in lines
        )


def named(name, description, body):
    """The hardened text of a skill whose folder has its name."""
    path = f".claude/skills/{name}/SKILL.md"
    return Result(None, {path: skill(body, description, name=name)}).files[path]


def assert_unchanged(text, files=None, **options):
    result = Result(text, files, **options)
    assert result.changed == {}
    assert result.plan.problems == ()
    return result


def assert_shape(expected, description="Do the job."):
    """`expected` is a body with CHECK where a checkpoint goes; the input is that body without."""
    expected = dedent(expected).lstrip()
    body = expected.replace("CHECK\n\n   ", "", expected.count(". CHECK"))
    lines = body.split("\n")
    kept = [
        line
        for before, line in zip(["", *lines], lines, strict=False)
        if "CHECK" not in (line.strip(), before.strip())
    ]
    result = Result(skill("\n".join(kept), description))
    assert result.shape == expected
    return result
