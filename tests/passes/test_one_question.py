"""What only looks like a step gets no checkpoint of its own, and a question stays with its step."""

import pytest
from hardening import Result, assert_shape, assert_unchanged, skill


def test_an_outline_of_the_steps():
    assert_shape("""
        ## In short

        1. Run `git add .`
        2. Run `git push`

        ## In full

        1. Stage it.
        2. Send it:

           CHECK

           ```sh
           git push origin main
           ```
        """)


def test_a_numbered_menu_stays_whole():
    assert_shape("""
        ## Three options

        CHECK

        1. Keep the branch.
        2. Open a pull request.
        3. Leave.
        """)


@pytest.mark.parametrize(
    "step",
    [
        "Parse the arguments:\n   - `--manual`: wait, then run `kubectl apply -f plan.yaml`",
        "Watch the run. Common failures:\n   - Drift: run `kubectl apply -f plan.yaml`",
        "The tag will automatically trigger a job to:\n   - Publish the package to PyPI",
        "結果を表示して完了:\n   - PR を作成する",
    ],
)
def test_a_step_that_only_tells_of_an_action(step):
    assert not Result(skill(f"1. {step}\n")).checkpoints


def test_a_pipeline_that_saves_in_several_places_is_left_to_its_owner():
    steps = ["Save it to `docs/a.md`.", *["Think."] * 4, "Save it to `docs/b.md`."]
    body = "".join(f"## Step {n}\n\n{step}\n\n" for n, step in enumerate(steps, 1))
    assert assert_unchanged(skill(body)).decision("checkpoint").status == "manual"


def test_only_the_next_step_is_spelled_out():
    body = "1. Run `git push`.\n2. Run `gh pr create`.\n3. Wait.\n4. Run `npm publish`.\n"
    (checkpoint,) = Result(skill(body)).checkpoints
    assert "open the pull request" in checkpoint
    assert "npm publish" not in checkpoint
    assert "ask again" in checkpoint


def test_a_branch_and_its_tag_are_both_named():
    body = "1. Run `git push origin main`, then `git push origin v1.2.0`.\n"
    assert "Push to origin main, {tag}?" in Result(skill(body)).checkpoints[0]


def test_a_chinese_verb_is_no_part_of_the_path():
    (checkpoint,) = Result(skill("1. 讲解这个知识点\n2. 输出到.md 文件\n")).checkpoints
    assert "输出到.md" not in checkpoint


@pytest.mark.parametrize(
    ("lead", "asks"),
    [("The push command (DO NOT RUN IT):", False), ("以下を実行（`cd` しないこと）:", True)],
)
def test_a_ban_in_brackets_counts_only_if_it_is_about_the_fence(lead, asks):
    body = f"1. {lead}\n   ```sh\n   git push\n   ```\n"
    assert bool(Result(skill(body)).checkpoints) is asks


def test_a_command_after_a_condition_is_asked_about_with_the_rest():
    assert_shape("""
        ## Step 1: Publish

        CHECK

        - If it is ahead, `git push origin main` first.
        - Then release it:

        ```sh
        gh release create v1
        ```
        """)


def test_a_service_on_this_machine_earns_no_question():
    assert not Result(skill("1. Run `launchctl unload a.plist`.\n")).checkpoints
    assert Result(skill('1. Run `ssh host "launchctl unload a.plist"`.\n')).checkpoints


def test_a_tag_is_not_called_a_branch():
    (checkpoint,) = Result(skill("1. Run `git push origin --delete <version>`.\n")).checkpoints
    assert "branches" not in checkpoint


def test_a_post_that_deletes_is_an_action():
    body = "1. Run `curl -X POST https://api.example.com/user/{} -d id=1`.\n"
    assert "delete=1" in Result(skill(body.format("delete"))).checkpoints[0]
    assert not Result(skill(body.format("info"))).checkpoints


@pytest.mark.parametrize(
    "step",
    [
        "所有文件创建规则都遵循根目录 `CLAUDE.md`",
        "`CLAUDE.md` 의 계층 책임에 맞춰 구현합니다.",
        "Commit with a short message (see `.claude/rules/commits.md`).",
        "Create the component file at `src/{{path}}/Name.jsx`",
    ],
)
def test_a_file_that_is_followed_or_scaffolded_earns_no_question(step):
    assert not Result(skill(f"1. {step}\n")).checkpoints
