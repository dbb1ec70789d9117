import pytest
from hardening import Result, assert_unchanged, skill

POST = "1. Draft it.\n2. Ask for confirmation.\n3. Post it with `./bot go`.\n"


def test_the_step_that_a_go_ahead_leads_to_is_an_action():
    result = Result(skill(POST, "Post a thread."))
    assert result.shape.index("2. ") < result.shape.index("CHECK") < result.shape.index("3. ")
    assert "get that confirmation" in result.checkpoints[0]


@pytest.mark.parametrize(
    ("body", "description"),
    [
        (POST, "Draft a thread."),
        (POST.replace("Ask for confirmation", "Count the words"), "Post a thread."),
        (POST.replace("Ask for", "If it is long, ask for"), "Post a thread."),
        (POST.replace("Post it", "Format it"), "Post a thread."),
    ],
)
def test_it_takes_the_question_the_title_and_the_description(body, description):
    assert_unchanged(skill(body, description))


@pytest.mark.parametrize(
    ("step", "kind"),
    [
        ('Ask: "May I write these findings to `docs/debt.md`?"', "write"),
        ("Ask the user if they'd like to save this to `ideas/{name}.md`.", "write"),
        ("Get the user's approval before writing `CLAUDE.md`.", "agent-config"),
    ],
)
def test_a_question_about_saving_a_file_becomes_the_tool_call(step, kind):
    (checkpoint,) = Result(skill(f"1. Look.\n2. {step}\n")).checkpoints
    assert f"{kind}=1" in checkpoint


@pytest.mark.parametrize(
    "step",
    [
        'Ask: "May I write this to `/tmp/notes.md`?"',
        "Ask for confirmation that `docs/plan.md` is the right plan.",
        "Once confirmed, write `session-state/active.md`.",
        "Read `docs/plan.md`. Wait for approval before writing any code.",
    ],
)
def test_a_question_about_something_else_stays_as_it_is(step):
    assert_unchanged(skill(f"1. Look.\n2. {step}\n"))


def test_a_question_that_a_line_introduces_names_the_file():
    body = '1. Draft it.\n\n## Step 2\n\nAsk the user:\n\n> "May I write this to `docs/a.md`?"\n'
    (checkpoint,) = Result(skill(body)).checkpoints
    assert "write=1" in checkpoint


def test_any_go_ahead_counts_in_a_skill_that_is_there_to_change_claude_md():
    body = "1. Write the plan to a temp file.\n2. Ask if the user wants to apply the changes.\n"
    result = Result(skill(body, "Update CLAUDE.md with what was learnt."))
    assert result.shape.index("2. ") < result.shape.index("CHECK")
    assert "Apply these changes to CLAUDE.md?" in result.checkpoints[0]
    assert_unchanged(skill(body, "Tidy the code."))


def test_a_question_and_the_write_that_follows_it_are_one_action():
    body = '## Step 1\n\nAsk: "May I write `docs/a.md`?"\n\nIf yes, write the file.\n'
    assert len(Result(skill(body)).report.risks) == 1


@pytest.mark.parametrize(("lead", "count"), [("Confirm with the user, then", 1), ("Use", 0)])
def test_an_entry_in_a_table_is_meant_if_it_has_a_confirmation_of_its_own(lead, count):
    table = f"| State | Next |\n|---|---|\n| green | {lead} `gh pr merge` |\n"
    assert len(Result(skill(f"1. Look.\n\n## Next\n\n{table}")).checkpoints) == count
