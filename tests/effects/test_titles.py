import pytest
from hardening import Result, assert_unchanged, named, skill


def asks(body, description="Do the job.", name="x"):
    return "AskUserQuestion" in named(name, description, body)


@pytest.mark.parametrize(
    ("title", "is_live"),
    [
        ("Pipeline (stop, then see the examples)", True),
        ("Pipeline (example)", False),
    ],
)
def test_a_remark_in_a_heading_does_not_say_what_its_section_is(title, is_live):
    assert asks(f"## {title}\n\n1. Run `git push`.\n") == is_live


def test_a_bold_sentence_does_not_set_the_steps_aside():
    assert asks("**前提: 本番を指している。**\n\n1. `git push` を実行する。\n")


def test_a_mode_is_no_recap_of_the_steps():
    mode = '## If the argument is "sync"\n\n```sh\ngit push origin dev\n```\n\n'
    body = f"{mode}## Steps\n\n1. Run `git push origin main`.\n"
    assert len(Result(skill(body, header="argument-hint: sync\n")).checkpoints) == 2


def test_a_script_that_a_step_only_writes_is_not_run():
    script = "```bash\n#!/bin/bash\nkubectl rollout undo deploy/a\n```\n"
    assert asks(f"## Step 1: Go back\n\nRun this:\n\n{script}")
    assert_unchanged(skill(f"## Step 1: Go back\n\nCreate `ci/undo.sh`:\n\n{script}"))


def test_a_name_may_say_that_a_migration_is_of_a_database():
    steps = "1. Run `bun run db:migrate`.\n"
    assert asks(steps, "Apply a Drizzle migration.", "db-migrate")
    assert not asks(steps, "Apply a Drizzle migration.", "migrate")


@pytest.mark.parametrize(
    ("description", "step"),
    [
        ("Update CLAUDE.md from this session.", "Write it up"),
        ("CLAUDE.md를 갱신한다.", "갱신 실행"),
    ],
)
def test_the_step_that_is_named_for_changing_the_agents_file(description, step):
    assert asks(f"1. Think.\n2. **{step}**\n", description)
    assert not asks(f"1. Think.\n2. **{step}**\n")


def test_a_document_needs_a_path_somewhere():
    step = "## 2. Write the report\n\nWrite the final document.\n"
    assert not asks(step)
    assert asks(f"## 1. Choose a name\n\nIt is `docs/<topic>.md`.\n\n{step}")


@pytest.mark.parametrize(
    "body",
    [
        "1. Ship:\n\n   ```powershell\n   .\\scripts\\deploy.ps1 -Quiet\n   ```\n",
        "1. Run `pwsh -ExecutionPolicy Bypass -File scripts/deploy.ps1 -Quiet`.\n",
        "1. With a long timeout:\n   `./scripts/deploy.sh web`\n   It takes a while.\n",
    ],
)
def test_a_script_as_people_write_it(body):
    assert asks(body)
    assert not asks(body.replace("deploy", "status"))


def test_a_skills_name_tells_what_a_script_behind_an_unknown_wrapper_does():
    step = "1. Run `railway ssh -- node api/migrate.mjs`.\n"
    assert asks(step, "Migrate the production database.", "migrate-prod")
    assert not asks(step)


@pytest.mark.parametrize(
    ("name", "description"),
    [("배포", "서버에 배포한다."), ("部署", "部署网站。"), ("デプロイ", "サイトをデプロイする。")],
)
def test_a_name_in_another_script_announces_an_action(name, description):
    assert asks("1. `docker compose up -d`\n", description, name)
    assert not asks("1. `docker compose up -d`\n")


def test_a_reset_of_the_development_database_is_left_to_the_guard():
    step = "1. Run `npx prisma migrate reset --force`.\n"
    assert asks(step, "Reset the database.")
    assert not asks(step, "Reset the development database.")


@pytest.mark.parametrize(
    ("step", "is_live"),
    [
        ("Write HANDOFF.md with the open questions.", True),
        ("Use `slack_schedule_message` for noon.", True),
        ("Use `slack_read_thread` for context.", False),
        ("Close the duplicate with a comment.", True),
        ("Publish it to the shop.", True),
        ("Share the folder with the client.", True),
        ("Share the document with the user.", False),
        ("Open PR: keep the branch.", False),
    ],
)
def test_steps_in_words(step, is_live):
    assert asks(f"1. {step}\n") == is_live


@pytest.mark.parametrize(
    "body",
    [
        "1. Commit.\n\n**You MUST NOT:**\n\n- Force-push (`git push --force`).\n",
        "1. Commit. Let the user review and push manually.\n",
        "1. 배포는 담당자가 한다. 다음을 안내:\n   - `git push`\n",
    ],
)
def test_what_is_forbidden_or_left_to_the_user(body):
    assert_unchanged(skill(body, "Release it.", "argument-hint: v\n"))


def test_a_file_that_is_named_with_and_without_its_folder_is_one_file():
    body = "1. **Write NOTES.md:** Save the notes to `docs/NOTES.md`.\n"
    assert "to docs/NOTES.md?" in Result(skill(body)).checkpoints[0]
