import pytest
from hardening import PATH, Result, assert_unchanged, named, skill


def after_checkpoint(text):
    return text.partition("remediate:checkpoint")[2].partition("-->")[2].strip()


@pytest.mark.parametrize(
    ("name", "description", "step", "question"),
    [
        ("deploy", "Deploy the site.", "Deploy:\n   ```sh\n   make go\n   ```", "{environment}"),
        ("deploy", "Deploy the site.", "Run `docker compose up -d`.", "{environment}"),
        ("deploy-web", "Deploy the site.", "Get the user's approval, then apply", "{environment}"),
        ("deploy", "Deploy the bot.", "Run `./restart.sh`.", "{environment}"),
        (
            "restart",
            "Restart it.",
            "Execute restart:\n   ```sh\n   make go\n   ```",
            "{environment}",
        ),
        ("flash", "Flash the board.", "Flash it:\n   ```sh\n   cargo run\n   ```", "{device}"),
        ("clean-up", "Delete merged branches.", "Run `git branch -d <name>`.", "Delete"),
        ("migrate", "Migrate the database.", "Run `npm run db:migrate`.", "{database}"),
        ("deploy", "本番にデプロイする。", "デプロイ\n   ```sh\n   make go\n   ```", "{環境}"),
        ("deploy", "운영에 배포한다.", "배포\n   ```sh\n   make go\n   ```", "{환경}"),
        ("deploy", "部署到正式環境。", "部署\n   ```sh\n   make go\n   ```", "{環境}"),
    ],
)
def test_a_skill_named_for_an_action_is_asked_about_at_the_step_that_takes_it(
    name, description, step, question
):
    first = {"本": "準備する。", "운": "준비한다.", "部": "檢查這個專案的設定。"}
    text = named(name, description, f"1. {first.get(description[0], 'Prepare.')}\n2. {step}\n")
    assert text.count("remediate:checkpoint") == 1
    assert text.index("\n2. ") < text.index("AskUserQuestion")
    assert question in text


@pytest.mark.parametrize(
    ("name", "description", "body"),
    [
        ("x", "Start the app.", "1. Run `docker compose up -d`.\n"),
        ("x", "Tidy up.", "1. Run `git branch -d <name>`.\n"),
        ("deploy", "Render the docs.", "1. Deploy:\n   ```sh\n   make go\n   ```\n"),
        ("deploy", "Deploy the site.", "1. Choose the deploy target.\n2. Verify the deploy.\n"),
        ("deploy-status", "Watch a deploy.", "1. Deploy\n   ```sh\n   make go\n   ```\n"),
        ("deploy", "Deploy the site.", "1. Local test: `docker compose up`.\n"),
        ("deploy", "Deploy the site.", "1. Write deploy log\n"),
        ("blog-post", "Draft a post.", "1. Ask the user to approve the list.\n2. Draft\n"),
        ("cleanup", "Remove dead code.", "1. Remove unused imports.\n"),
        ("migrate", "Migrate the module to Swift 6.", "1. Read.\n2. Apply the migration\n"),
        ("migrate", "Migrate the local database.", "1. Run `npm run db:migrate`.\n"),
    ],
)
def test_a_name_alone_proves_nothing(name, description, body):
    assert "AskUserQuestion" not in named(name, description, body)


def test_the_report_tells_a_command_without_a_rule_from_words():
    def gap(step):
        files = {".claude/skills/deploy/SKILL.md": skill(step, "Deploy the site.", name="deploy")}
        return Result(None, files).plan.skills[0].risks[0].after.by

    assert gap("1. Run `./restart.sh`.\n") == "the guard has no rule for this command"
    assert gap("1. Deploy it to production.\n").startswith("it is no shell command")


def test_a_request_under_the_heading_of_the_job_is_the_job():
    body = "## Deploy\n\n```sh\ncurl -X POST https://ci.example.com/deploy\n```\n"
    assert "AskUserQuestion" in named("redeploy", "Deploy the site.", body)


def test_a_step_that_only_reads_is_not_what_a_go_ahead_approves():
    steps = "1. Ask the user to confirm before proceeding.\n2. Collect the log: `git log -5`\n"
    assert "AskUserQuestion" not in named("release", "Prepare a release.", steps)


def test_many_ways_to_do_the_job_get_one_question_that_holds_for_all():
    ways = "".join(f"## To {n}\n\n```sh\nkubectl apply -f {n}.yaml\n```\n\n" for n in "abcde")
    text = named("deploy", "Deploy the service.", ways)
    assert text.count("remediate:checkpoint") == 1
    assert "every other path" in text
    assert after_checkpoint(text).startswith("```sh\nkubectl apply -f a.yaml")


def test_a_marker_that_counts_only_catalogue_commands_still_covers_the_step():
    body = """
        ## Step 1: Delete

        Ask with AskUserQuestion first. <!-- remediate:checkpoint delete=1 -->

        Run `git branch -d <name>`.

        Run `git push origin --delete <name>`.
        """
    path = PATH.replace("/x/", "/clean-up/")
    assert_unchanged(None, {path: skill(body, "Delete merged branches.", name="clean-up")})


def test_the_command_of_a_named_skill_needs_no_verb():
    body = "Nothing but `bash scripts/deploy.sh --prod`.\n"
    assert "AskUserQuestion" in named("deploy", "Deploy the site.", body)
    assert "AskUserQuestion" not in named("x", "Do the job.", body)
    assert "AskUserQuestion" not in named("deploy", "Deploy the site.", f"## Never\n\n{body}")


def test_what_the_description_orders_is_done_by_the_last_script():
    body = "1. Run `bin/one.sh`.\n2. Run `bin/two.sh --title x`.\n3. Report.\n"
    text = named("pr", "Open a pull request.", body)
    assert after_checkpoint(text).startswith("Run `bin/two.sh")
    assert "Run `two.sh …`?" in text
    assert "AskUserQuestion" not in named("pr", "Help with a pull request.", body)


def test_an_everyday_command_is_not_the_job_beside_one_that_surely_is():
    body = "## Tools\n\n```sh\nfw lib install x\n```\n\n## Go\n\n```sh\nadb install a.apk\n```\n"
    text = named("flash", "Flash the phone.", body)
    assert text.count("AskUserQuestion") == 1
    assert "adb install" in after_checkpoint(text) and "fw lib" not in after_checkpoint(text)


def test_a_script_that_a_named_skill_only_writes_is_not_run():
    body = "## Step 1\n\nCreate `ci/go.sh`:\n\n```sh\n#!/bin/sh\nhelm upgrade a b\n```\n"
    assert "AskUserQuestion" not in named("deploy", "Deploy the site.", body)


@pytest.mark.parametrize(
    ("name", "asks"), [("build-and-deploy", True), ("deploy-dev", True), ("deploy-check", False)]
)
def test_a_harmless_word_in_the_name_need_not_be_all_that_it_does(name, asks):
    text = named(name, "Deploy the site.", "1. Run `docker compose up -d`.\n")
    assert ("AskUserQuestion" in text) is asks


@pytest.mark.parametrize("body", ["1. Run `git push`.\n", "Nothing but `git push`.\n"])
def test_a_command_that_the_config_passes_is_not_taken_for_the_job(body):
    path = ".claude/skills/push/SKILL.md"
    files = {path: skill(body, "Push the work.", name="push")}
    assert Result(None, files).changed
    config = '[[command]]\nmatch = "git push"\nverdict = "pass"\n'
    assert_unchanged(None, {**files, "remediate.toml": config})
