"""The plan's own check, on generated skills and on passes made to go wrong."""

import re

import pytest
import yaml
from hardening import EXECUTE, PATH, SKILL_PASSES, Result, skill
from hypothesis import given, settings
from hypothesis import strategies as st
from support import write_files

import remediate
from remediate.model import Decision, Status
from remediate.planning import run
from remediate.skills.skill import Document

COMMANDS = [
    "git status",
    "git push origin <branch>",
    "terraform plan",
    "terraform apply",
    "npm publish",
    "npm publish --dry-run",
    'adb -s "$S" reboot',
    "aws s3 rm s3://b/$0",
    "make deploy",
]
SENTENCES = [
    "Report the result.",
    "Confirm with the user before proceeding.",
    "Never run `git push -f`.",
    "Skip to step 3.",
    "Return to step 1.",
    "Push it to the remote.",
    "列出結果 ✓",
    "Open the tunnel.",
    "Close the tunnel.",
    "If it is ready:",
    "Save the notes to `notes.md`.",
    "Fix the code.",
]
FORMS = [
    "Run `%s`.",
    "Run:\n\n```sh\n%s\n```",
    "~~~\n%s\n~~~",
    "- One\n- Run `%s`",
    "> Run `%s`",
    "1. Look\n2. Run `%s`",
    "| # | Do |\n|---|---|\n| 1 | `%s` |",
    "- [ ] Run `%s`",
]
HEADERS = [
    "",
    "# a comment\n",
    "disallowed-tools: WebFetch\n",
    "disallowed-tools: [WebFetch]\n",
    "disallowed-tools:\n- WebFetch\nmodel: opus\n",
    "metadata:\n  a: 1\n",
    "notes: |\n  a\n\n  b\n",
]

parts = st.sampled_from(SENTENCES) | st.builds(
    str.__mod__, *map(st.sampled_from, (FORMS, COMMANDS))
)
steps = st.lists(st.lists(parts, min_size=1, max_size=3), min_size=1, max_size=5)


@st.composite
def skills(draw):
    style = draw(
        st.sampled_from(["## Step {}\n\n", "### {}. Go\n", "**Step {}**\n\n", "{}. Go on.\n\n"])
    )
    indent = "   " if style.startswith("{") else ""
    body = "\n\n".join(
        style.format(n) + re.sub(r"(?m)^(?=.)", indent, "\n\n".join(step))
        for n, step in enumerate(draw(steps), 1)
    )
    description = draw(st.sampled_from(["Review the state.", "Ship it."]))
    return skill(body, description, draw(st.sampled_from(HEADERS))) + draw(
        st.sampled_from(["", "\n"])
    )


def header_of(text):
    return yaml.safe_load(text.split("---")[1])


@settings(max_examples=300)
@given(skills())
def test_a_second_run_is_empty_no_line_is_lost_and_the_header_holds(text):
    files = Result(text).files
    together = files[PATH] + files.get(EXECUTE, "")
    for line in text.split("---\n", 2)[2].split("\n"):
        assert re.sub(r"^\s*\d+\. ", "", line).strip() in together
    before, after = header_of(text), header_of(files[PATH])
    assert ("WebFetch" in text) == ("WebFetch" in str(after.pop("disallowed-tools", "")))
    assert after == {key: value for key, value in before.items() if key != "disallowed-tools"}


@settings(max_examples=60)
@given(skills())
def test_a_file_saved_on_windows_gets_the_same_edit_and_keeps_its_bytes(text):
    windows = Result("\ufeff" + text.replace("\n", "\r\n")).text
    assert windows == "\ufeff" + Result(text).text.replace("\n", "\r\n")


@settings(max_examples=100)
@given(skills(), st.sampled_from([r"(.*) (?=<!-- remediate:)", r"(\*\*Checkpoint:\*\*) "]))
def test_our_paragraph_still_counts_when_a_formatter_breaks_its_line(text, up_to_break):
    files = {
        path: re.sub(f"(?m)^( *){up_to_break}", r"\1\2\n\1", hardened)
        for path, hardened in Result(text).files.items()
    }
    assert Result(None, files).changed == {}
    for path, broken in files.items():
        assert len(Document(path, broken).outline.ours) == broken.count("<!-- remediate:")


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda text: text.replace("2. Report.\n", ""), "would be lost"),
        (lambda text: text.replace("name: x", "name: y"), "another header key"),
        (lambda text: text.replace("name: x", "name: x\nname: x"), "a key twice"),
        (lambda text: text.replace("2. Report", "```\n2. Report"), "structure"),
        (lambda text: text + "\n", "second run"),
    ],
)
def test_a_change_that_fails_the_check_is_dropped_and_reported(
    tmp_path, monkeypatch, damage, reason
):
    def faulty(facts, repository):
        edit = repository.tree.edit(PATH, damage(facts.skill.text))
        return Decision("checkpoint", PATH, Status.CHANGED, "", edits=(edit,))

    monkeypatch.setitem(run._SKILL_PASSES, "checkpoint", faulty)
    write_files(tmp_path, {PATH: skill("1. Think.\n2. Report.\n")})
    plan = remediate.plan(tmp_path, remediate.Options(passes=SKILL_PASSES))
    assert plan.changes == ()
    assert reason in plan.decisions[-1].reason
