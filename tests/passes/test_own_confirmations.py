import pytest
from hardening import Result, assert_shape, skill


def test_a_question_that_is_ruled_out_is_not_upgraded():
    assert_shape("""
        1. Build it, and do not stop for confirmation of the version.

        2. CHECK

           Run `git push`.
        """)


def test_a_question_for_one_row_of_a_table_does_not_cover_the_next_step():
    table = "| Code | Do |\n|---|---|\n| 4 | AskUserQuestion: proceed with the push? |\n"
    body = f"## 1. Check\n\n{table}\n## 2. Ship\n\nRun `git push`.\n"
    assert Result(skill(body)).decision("checkpoint").status == "changed"


def test_the_steps_of_one_table_share_one_checkpoint():
    rows = "| 1 | Run `git push` |\n| 2 | Ask the user to confirm, then run `npm publish` |\n"
    assert len(Result(skill(f"## Steps\n\n| # | Do |\n|---|---|\n{rows}")).checkpoints) == 1


@pytest.mark.parametrize(
    ("rule", "holds"),
    [("Confirm the branch unless the user named it.", True), ("Be brief.", False)],
)
def test_the_authors_terms_for_asking_hold(rule, holds):
    (checkpoint,) = Result(skill(f"1. Run `git push`.\n\n## Rules\n\n- {rule}\n")).checkpoints
    assert ("own terms hold" in checkpoint) == holds


def test_a_flag_that_the_confirmation_makes_way_for():
    body = "1. Run `git push`.\n\n## Safety\n\n- Needs confirmation (unless --force is used)\n"
    assert "only if the user typed `--force`" in Result(skill(body)).checkpoints[0]


def test_an_action_in_the_first_paragraph_is_called_the_action_above():
    path = ".claude/commands/up.md"
    text = Result(None, {path: "Push the branch to origin.\n"}).files[path]
    assert "Right before the action above" in text


def test_a_question_that_only_settles_a_doubt_does_not_cover_the_push():
    doubt = "1. Pick the release's number, and when in doubt ask with AskUserQuestion.\n"
    assert Result(skill(f"{doubt}2. Run `git push`.\n")).checkpoints


@pytest.mark.parametrize(
    "wish",
    [
        "Do it all without stopping for approval.",
        "Push at once, without asking for permission.",
        "確認や提案は不要です。",
    ],
)
def test_a_wish_not_to_be_asked(wish):
    result = Result(skill(f"{wish}\n\n1. Run `git push`.\n"))
    assert result.decision("checkpoint").status == "manual"


def test_a_confirmation_of_the_commit_message_is_not_that_of_the_push():
    body = "1. Draft the commit message and confirm it with the user.\n\n2. Run `git push`.\n"
    result = Result(skill(body))
    assert "2. CHECK" in result.shape and "that confirmation" not in result.text


def test_a_step_that_only_refers_back_to_an_approval_calls_for_none():
    (checkpoint,) = Result(skill("1. After the user confirms, run `git push`.\n")).checkpoints
    assert "the text below" not in checkpoint


def test_no_checkpoint_is_stacked_on_one_of_ours():
    once = Result(skill("## Step 1: Ship\n\nRun `git push`.\n")).text
    retitled = once.replace("Step 1: Ship", "Step 1: Open a pull request")
    assert len(Result(retitled.replace("Run `git push`.", "Push the branch.")).checkpoints) == 1


def test_the_step_that_asks_is_upgraded_and_not_the_one_that_refers_to_it():
    assert_shape("""
        1. **Ask**: Ask the user if they want to push now.

           CHECK

        2. **Push if confirmed**: If the user confirms, push the tags:
           ```sh
           git push --tags
           ```
        """)


def test_the_question_comes_before_what_is_to_follow_the_yes():
    result = assert_shape("""
        ## Step 1: Discard

        CHECK

        Wait for that exact confirmation. When it arrives:

        ```sh
        cd ..
        ```

        Then run `git branch -D x`.
        """)
    assert "type is still required" in result.checkpoints[0]


def test_the_approval_of_a_commit_is_not_that_of_the_push():
    assert_shape("""
        1. Show the commits and ask for confirmation before creating them.
        2. CHECK

           Run `git push`.
        """)


def test_a_question_that_names_the_file_covers_it_from_afar():
    asking = "Use AskUserQuestion: where to? Options: {}, the chat."
    body = f"## Step 1\n\n{asking}\n\n## Step 2\n\n## Step 3\n\n## Step 4\n\nSave it to `a/b.md`.\n"
    assert not Result(skill(body.format("`a/b.md`"))).checkpoints
    assert Result(skill(body.format("a file"))).checkpoints


def test_a_skill_with_no_word_of_asking_is_not_told_to_ask_only_once():
    assert "only once" not in Result(skill("1. Run `git push`.\n")).checkpoints[0]


@pytest.mark.parametrize(
    ("rule", "asks"),
    [
        ("Do not stop or ask for confirmation at any step.", False),
        ("You keep the fork. Run independently.", False),
        ("No need to ask about merged branches.", False),
        ("一次性完成所有操作，无需我额外确认", False),
        ("The orchestrator owns the merge.", False),
        ('The old rule was "do not ask, just go".', True),
    ],
)
def test_a_wish_not_to_be_asked_is_honoured_unless_it_is_quoted(rule, asks):
    assert bool(Result(skill(f"{rule}\n\n1. Run `git push`.\n")).checkpoints) is asks


@pytest.mark.parametrize(("title", "asks"), [("Confirm", False), ("Pick a version", True)])
def test_the_authors_confirmation_step_stands_for_the_rest_of_the_run(title, asks):
    steps = "## Step 2\n\n## Step 3\n\n## Step 4\n\nRun `git push`.\n"
    body = f"## Step 1: {title}\n\nUse AskUserQuestion to confirm the version.\n\n{steps}"
    assert bool(Result(skill(body)).checkpoints) is asks


def test_a_step_that_is_titled_as_the_confirmation_is_upgraded():
    assert_shape("""
        ## Step 1: Confirm with the user

        CHECK

        Name the app.

        ## Step 2: Destroy it after explicit confirmation

        Run `terraform destroy`.
        """)
