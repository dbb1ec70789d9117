"""Steps that are words alone: which act, and which only share words with those."""

import pytest
from hardening import Result, skill


def result(step):
    return Result(skill(f"1. `git status`\n2. {step}\n"))


@pytest.mark.parametrize(
    ("step", "kind"),
    [
        ("Force-push the rebased branch.", "push"),
        ("Push the docs to the gh-pages branch.", "push"),
        ("Squash-merge the release PR.", "push"),
        ("Enable auto-merge.", "push"),
        ("Create a GitHub release with the notes.", "publish"),
        ("Push the image to the container registry.", "publish"),
        ("Ship the worker to Cloudflare.", "deploy"),
        ("Restart the production pods.", "deploy"),
        ("Apply the Terraform plan.", "deploy"),
        ("Sync the site to the assets bucket.", "deploy"),
        ("Drop the old tables from the staging database.", "data"),
        ("Tear down the test stack in AWS.", "delete"),
        ("Announce the new version in Discord.", "send"),
        ("Email the weekly report to the team.", "send"),
        ("Create GitHub issues for the findings.", "send"),
        ("Install the debug build on the attached phone.", "device"),
        ("改完再 push 一次。", "push"),
        ("開一個草稿 PR，把連結回報給使用者。", "push"),
        ("在 GitHub 上创建 Release。", "publish"),
        ("立即回滚线上版本。", "deploy"),
        ("在飞书群里通知大家。", "send"),
        ("在 PR 底下留言。", "send"),
        ("回复每条已处理的评论。", "send"),
        ("每个问题建一个 issue。", "send"),
        ("PRをスカッシュマージする。", "push"),
        ("GitHubでリリースを作成する。", "publish"),
        ("本番サーバーを再起動する。", "deploy"),
        ("Slackに完了を通知する。", "send"),
        ("レビューコメントに返信する。", "send"),
        ("Issueを作成する。", "send"),
        ("Issueをクローズする。", "send"),
        ("리베이스 후 강제 푸시한다.", "push"),
        ("GitHub 릴리스를 생성한다.", "publish"),
        ("운영 서버를 재시작한다.", "deploy"),
        ("담당자에게 이메일로 알린다.", "send"),
        ("댓글마다 답글을 단다.", "send"),
        ("문제를 이슈로 등록한다.", "send"),
        ("이슈를 닫는다.", "send"),
    ],
)
def test_a_verb_with_an_outward_object_or_place_acts(step, kind):
    done = result(step)
    assert done.checkpoints and [risk.kind for risk in done.report.risks] == [kind]


@pytest.mark.parametrize(
    ("step", "question"),
    [
        ("Post the findings as a PR comment.", "Post this on {pull request or issue}?"),
        ("Leave a comment on the issue.", "Post this on {pull request or issue}?"),
        ("Reply to each review thread.", "Post this on {pull request or issue}?"),
        ("Close the issue with a link to the fix.", "Make {change} on {service}?"),
        ("Update the PR description.", "Make {change} on {service}?"),
    ],
)
def test_the_question_fits_the_words(step, question):
    assert question in result(step).checkpoints[0]


@pytest.mark.parametrize(
    "step",
    [
        "Push the changes down into the helper.",
        "Open the PR and read the diff.",
        "Open the Jira ticket to get the criteria.",
        "Create a pull request checklist.",
        "Create a GitHub issue template.",
        "Merge the PR comments into one list.",
        "Apply these rules to product pages.",
        "Remove production code that is unused.",
        "Remove the bucket name from the logs.",
        "Install the device driver types.",
        "Send the email address to the validator.",
        "Run a SELECT on the production database.",
        "Deploy the app locally.",
        "Forward the comment to the reviewer agent.",
        "Add a CI job to build and deploy to production.",
        "Fix any violations of CLAUDE.md.",
        "查看有哪些提交还没推送。",
        "打開 PR 看差異。",
    ],
)
def test_a_shared_word_is_no_action(step):
    assert result(step).report.risks == ()


@pytest.mark.parametrize(
    ("step", "is_locked"),
    [
        ("Clean up anything you find.", False),
        ("Remove the dead code.", False),
        ("Document the findings in `docs/audit.md`.", False),
        ("Address every blocker.", False),
        ("Summarize the changes you made.", False),
        ("删除无用的代码。", False),
        ("不要なコードを削除する。", False),
        ("쓰지 않는 코드를 삭제한다.", False),
        ("If `--fix` was given: the same, for real.", False),
        ("Run `cargo fmt --check`.", True),
        ("Remove duplicate findings.", True),
        ("Format the answer as a table.", True),
        ("Resolve the pull request's number.", True),
        ("重複を削除する。", True),
    ],
)
def test_a_review_with_a_step_that_may_edit_gets_no_lock(step, is_locked):
    body = f"1. Read the diff.\n2. List the problems in the chat.\n3. {step}\n"
    assert Result(skill(body, "Review the current changes.")).is_locked is is_locked


@pytest.mark.parametrize(
    "description",
    ["Structural critique of a text.", "整合性チェック（孤立レコード、外部キー違反）"],
)
def test_a_description_that_is_a_noun_can_say_that_it_inspects(description):
    assert Result(skill("1. Read it.\n2. List the problems in the chat.\n", description)).is_locked
