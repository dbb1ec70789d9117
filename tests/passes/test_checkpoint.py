import pytest
from hardening import Result, assert_shape, assert_unchanged, skill


def test_above_a_whole_fence_and_its_lead_in():
    assert_shape("""
        ## Step 1: Ship

        CHECK

        Run:

        ```bash
        B=$(git branch --show-current)
        git push origin "$B"
        ```
        """)


def test_inside_a_list_item_above_its_alternatives():
    assert_shape("""
        1. Build it.
        2. Send it:

           CHECK

           - First time: `git push -u origin HEAD`
           - Later: `git push`

        3. Report.
        """)


def test_ahead_of_an_item_that_is_the_action():
    assert_shape("""
        1. Build it.
        2. CHECK

           Commit the result and push it to the remote.
        """)


def test_above_a_fence_whose_effect_only_a_remark_under_it_names():
    assert_shape("""
        ## Step 1: Register

        CHECK

        ```sh
        notes connect
        ```

        (Update `.claude/settings.json` automatically)
        """)


def test_above_a_table_of_steps():
    assert_shape("""
        ## Steps

        CHECK

        | # | Do |
        |---|---|
        | 1 | Run `terraform apply` |
        """)


def test_branches_that_each_act_share_one_question():
    assert_shape("""
        ## Step 1: Ship

        CHECK

        ### Option A

        Run `npm publish`.

        ### Option B

        Run `yarn publish`.
        """)


def test_a_loop_is_approved_once_at_its_entry():
    result = assert_shape("""
        ## Step 1: Fix

        CHECK

        Repair the failure.

        ## Step 2: Send

        Run `git push`. If CI is red, go back to step 1.
        """)
    assert "Ask once" in result.text


def test_a_jump_over_the_first_question_earns_a_second():
    assert_shape("""
        ## Step 1: Look

        If it is pushed already, skip to step 3.

        ## Step 2: Send

        CHECK

        Run `git push`.

        ## Step 3: Release

        CHECK

        Run `npm publish`.
        """)


def test_a_rollback_is_an_entry_of_its_own():
    assert_shape("""
        ## Step 1: Ship

        CHECK

        Run `helm upgrade app ./chart`.

        ## Rollback

        CHECK

        ```sh
        helm rollback app
        ```
        """)


def test_a_sentence_keeps_its_words_and_becomes_the_tool_call():
    result = assert_shape("""
        ## Step 1: Agree

        Confirm with the user before proceeding.

        CHECK

        ## Step 2: Send

        Run `git push`.
        """)
    assert "get that confirmation with AskUserQuestion" in result.text


def test_cancel_leads_to_the_tear_down():
    steps = "## Step 1: Open the tunnel\n\n## Step 2: Go\n\nRun `git push`.\n\n"
    (checkpoint,) = Result(skill(steps + "## Step 3: Close the tunnel\n")).checkpoints
    assert "otherwise skip to Step 3" in checkpoint


@pytest.mark.parametrize(
    ("step", "question"),
    [
        ("Run `git -C . push -u origin <branch>`.", "Push to origin {branch}?"),
        ("Run `git push $REMOTE HEAD:refs/for/$BRANCH`.", "Push to {remote} refs/for/{branch}?"),
        ("Run `git push origin v1.4.0`.", "Push to origin {tag}?"),
        ("Run `git push origin fix/123-login`.", "Push to origin {branch}?"),
        ("Run `git push --force origin main`.", "Run `git push --force origin main`?"),
        ("Run `git branch -D <name>`.", "Delete the branches {names}?"),
        ("Run `gh pr comment 7 --body 'a b'`.", "Post this on {pull request or issue}?"),
        ("Run `gh api -X PATCH repos/a/b -f x=1`.", "Make {change} on {service}?"),
        ("Run `helm upgrade app ./chart --set 'a=b c'`.", "Run `helm upgrade app ./chart …`?"),
        ("Run `kubectl apply -f a.yaml` or `kubectl apply -f b.yaml`.", "Run `kubectl apply …`?"),
        ("Run `./deploy.sh [--only web]`.", "Run `./deploy.sh …`?"),
        ("Run `fastboot -s X flash boot 'a b.img'`.", "Run `fastboot flash boot …`?"),
        ("Run `./sync.sh --note 'a b' --execute --yes`.", "Run `./sync.sh … --execute`?"),
        ("Run `npm publish --otp 123456 --token abc`.", "Run `npm publish …`?"),
        ("Commit & push the config repo.", "Push to {remote} {branch}?"),
        ("Write `docs/plans/{id}.md`:", "Write this content to docs/plans/{id}.md?"),
        ("If approved, write the summary file.", "Write this content to {path}?"),
        ("Run `git push origin $0`.", "Push to origin {branch}?"),
        ("Run `adb -s X push a.apk /system/app/`.", "Push a.apk to {device}:/system/app/?"),
        ("Run `gh pr merge 12`.", "Merge the pull request?"),
        ("Run `./post.py --text Hello --to https://...`.", "Run `./post.py …`?"),
        ("Run `adb install /path/to/a.apk`.", "Install {apk} on {device}?"),
        ("Run `gh issue edit 3374 --title a`.", "Run `gh issue edit …`?"),
        ("Generate CLAUDE.md from the template.", "Apply these changes to CLAUDE.md?"),
        ("Merge the PR.", "Merge the pull request?"),
        ("Open a PR, which someone will merge.", "Open the pull request?"),
        ("Create a GitHub issue with the plan.", "Create the issue?"),
        (
            "Create `.claude/skills/a/SKILL.md`.",
            "Apply these changes to .claude/skills/a/SKILL.md?",
        ),
        (
            f"Run `python3 tools/rules.py delete --why {'x' * 80}`.",
            "Run `python3 tools/rules.py delete …`?",
        ),
        ("Now publish the branch.", "Push to {remote} {branch}?"),
        ("Save the article to `posts/{slug}.md`.", "Write this content to posts/{slug}.md?"),
        ("Update `CLAUDE.md` with the lessons.", "Apply these changes to CLAUDE.md?"),
        ("Run `make deploy ENV=$ARGUMENTS`.", "Run `make deploy ENV={argument}`?"),
        ("Call `mcp__chat__send_message`.", "Send {what} to {destination}?"),
        ("Call `mcp__crm__update_deal`.", "Make {change} with `mcp__crm__update_deal`?"),
        ("Run `npm publish --//r/:_authToken=abc`.", "Run `npm publish …`?"),
    ],
)
def test_the_question_is_specific_and_inert(step, question):
    (checkpoint,) = Result(skill(f"1. Prepare.\n2. {step}\n")).checkpoints
    assert f'"{question}"' in checkpoint
    assert "$" not in checkpoint


@pytest.mark.parametrize(
    "body",
    [
        "1. Never run `git push -f`.\n",
        "1. Do not push the branch.\n",
        "1. Tell the user to run `git push`.\n",
        "1. Commit. They can publish it with `npm publish`.\n",
        "1. `git push` is done by CI.\n",
        "1. Run `git push --dry-run`.\n",
        '1. Run `rm -f "$tmp"` and `apk add curl`.\n',
        "1. Run `curl -X POST https://example.com/login`.\n",
        "1. Run `./gradlew assembleRelease`.\n",
        "1. Run `grep -n 'git push' ci.sh`.\n",
        "1. Edit `src/app.py` and write the output to `/tmp/out.md`.\n",
        "1. Test.\n\n## Never\n\n- `git push --force`\n",
        "1. Test.\n\nAvoid these:\n\n```sh\ngit push --force\n```\n",
        "1. Test.\n\n```sh\n# Bad: loses work\ngit reset --hard\n```\n",
        "1. Create the workflow:\n\n```yaml\n- run: npm publish\n```\n",
        "1. Run:\n\n```sh\ncat > ci.sh <<'E'\ngit push\nE\n```\n",
        "1. Fill in:\n\n```markdown\n## Steps\n```sh\nls\n```\n2. Run `git push`.\n```\n",
        "1. Test.\n\n## Troubleshooting\n\nRun `git reset --hard`.\n",
        "1. Test.\n\n<!-- Run `git push`. -->\n",
        "1. Test.\n\n| Pattern | Risk |\n|---|---|\n| 1 | `git push -f` |\n",
        "1. Test.\n\n## Expected behaviour\n\nPush the branch to origin.\n",
        "1. Run `gh issue create`.\n\nDo not run it yourself.\n",
        "1. Run `oc apply --server-dry-run -f a.yaml`.\n",
        "1. Check that it is live (via `cdk deploy` or by hand).\n",
        "Ask the user:\n\n1. Save all with `mcp__crm__create_contacts`\n2. Stop\n",
        "1. Preview it first with `./deploy.sh`.\n",
        "1. Run `npm run publish-note -- --dry-run`.\n",
        "1. Run `docker compose down`.\n",
        "1. Show the next steps (read the log, push commits, rest).\n",
        "1. Test.\n\nNever use the plain GitHub commands for anything that touches a pull request:"
        "\n\n- `gh pr merge`\n",
        "1. Pick:\n\n```sh\n# Look\ngit log\n# Compare\ngit diff\n# Share\ngit push\n```\n",
        "## Steps\n\nNever do this:\n\n    git push --force\n",
        "1. Reply with this:\n\n   ```sh\n   git push\n   ```\n",
        "I'll run them myself.\n\n1. Run `git push`.\n",
        "1. Run `./render.sh a`.\n2. Run `./render.sh b`.\n",
        "1. Write `out/01.md`.\n2. Note the step in `state.json`.\n",
        "1. Ask the owner to run `terraform destroy`.\n",
        "All destroy commands go to the user.\n\n1. Run `terraform destroy`.\n",
        "1. Run `./teardown.sh --plan-only`.\n",
        "## Arguments\n\n- None: delete the cluster\n",
        "1. Read the notes on sync, commit, push, tags.\n",
        "1. Start it on localhost.\n2. Run `alembic upgrade head`.\n",
        "1. Run `./release.sh`.\n\nDo not push automatically.\n",
        "1. Plan.\n2. Never run `terraform apply` without confirmation.\n",
        "1. Report:\n   - Open PR for this branch\n",
        "1. Create files:\n   - `a.ts`\n   - `b.json`\n   - `notes.md`\n",
        "1. Copy the file to the board and push it.\n",
        "1. Run `source ./.deploy.env`.\n",
        "With `--fix`, the doctor will:\n\n1. Delete the remote branches\n",
        "Options:\n\n1. Update CLAUDE.md\n2. Cancel\n",
        "1. Run `npx swarm release-monitor --all`.\n",
        "1. Run `npx flow hook post-task --id 1`.\n",
        "## 1. Broken Links\n\n## 2. File Issues\n",
        "1. Go:\n\n```sh\nkit-release:align --force\n```\n",
        "1. Launch the review agent with instructions to:\n   - Save the report to `qa/a.md`\n",
        "1. Run `./tinker --execute 'print(files())'`.\n",
        "1. Think.\n2. Write `tracks/index.md`.\n",
        "<Task>\nsubagent_type: a\nprompt: |\n\n1. Write `docs/brief.md`.\n</Task>\n",
        "1. Test.\n2. File bugs to `qa/bugs/`.\n",
        "1. Run `bin/gen-config.sh`.\n2. Run `bin/gen-config.sh --apply`.\n",
        "## Rules\n\nStop at checkpoints for approval, with AskUserQuestion.\n\n"
        "## Step 1\n\nRun `git push`.\n",
        "1. Run `scripts/flash.sh left --check`.\n",
        "1. Run `gh issue edit 7 --add-assignee @me`.\n",
        "1. Report to the user:\n   - To go live: `vercel --prod`\n",
        "1. Think.\n2. Save `out/result.json` and `out/summary.md`.\n",
        "1. 提交后等待用户发布新版本。\n",
        "1. Look at these:\n   - `src/reply_agent.py` — the prompt\n",
        "1. Run `python3 tools/release.py version`.\n",
        "1. Run `pnpm docker:up`.\n2. Run `alembic upgrade head`.\n",
        "此命令将：\n\n1. 运行 `git push`。\n",
        "절차는 `.claude/skills/a/SKILL.md` 와 같은 파일을 쓴다.\n",
        "1. Ask with AskUserQuestion whether to proceed.\n2. Run `git push`.\n",
    ],
)
def test_no_question(body):
    assert_unchanged(skill(body))


@pytest.mark.parametrize(
    "body",
    [
        "1. Do not skip this: run `git push`.\n",
        "1. If you do not have an upstream, run `git push -u origin HEAD`.\n",
        "1. Run `kubectl apply -f a.yaml --dry-run=false`.\n",
        "## Ship\n\n1. Run `git push`.\n\nThen run `gh pr create`.\n",
        "1. Test.\n\n## Trigger the deploy workflow\n\n```sh\ngh workflow run deploy.yml\n```\n",
        "## Steps\n\nThen:\n\n    git push origin main\n",
        "## Steps\n\n① `git status`\n\n② `git push`\n",
        "1. Run `./reap.ts`.\n2. Edit the list.\n3. Commit it.\n4. Run `./reap.ts --delete`.\n",
        "1. Test.\n2. Run: terraform apply tfplan\n",
        "1. Test.\n2. Push to the feature branch.\n",
        "1. Test.\n2. File issues for the worst.\n",
        "1. Test.\n2. Use the `publish_game` tool.\n",
        "1. Test.\n2. Commit + push\n",
        "The assistant will:\n\n1. Run `git push`.\n",
        "1. Test.\n2. Tag it and push both main and the tag.\n",
        "1. Test.\n2. Call `save_issue` (Linear MCP).\n",
        "When the user runs `/x`:\n\n1. Run `git push`.\n",
        "1. Go:\n\n```sh\n# 1. Look\nls # all\ngit log # too\n# Then\ngit push\n```\n",
        "## Quick start\n\n```sh\ngit push\n```\n\n## Step 1\n\n## Step 2\n\nRun `git push`.\n",
        "## Paso 1: Probar\n\n## Paso 2: Enviar\n\n```sh\nnpm publish\n```\n",
        "## Draft\n\n1. Think.\n\n## Save\n\nSave to `specs/a.md`.\n\n## Other\n\n1. Rest.\n",
        "1. Think.\n2. Save it to `.kit/docs/adr.md`.\n",
        "1. Go:\n\n```sh\n# Name\nif true; then B=a\nfi\n# Look\ngit log\n# Share\ngit push\n```\n",
        "1. Go:\n\n```sh\n# Keep\ngit add .\ngit commit -m a\n# Look\nls\n# Share\ngit push\n```\n",
        "1. Commit to `main` and push. The site then builds.\n",
        "## Checklist\n\n### 1. Test\n\n### 2. Send\n\n```sh\ngit push\n```\n",
        "Be brief, unless told to go on without asking.\n\n1. Run `git push`.\n",
        "1. Use a branch, to avoid touching main:\n\n   ```sh\n   git push\n   ```\n",
        "1. Run it without `--dry-run`:\n\n   ```sh\n   npm publish\n   ```\n",
        "1. Use the mail MCP server:\n\n   ```\n   send_mail(to=everyone)\n   ```\n",
        "# Ship\n\nRun `git push`.\n\n## Step 1: Test\n\n## Step 2: Send\n\nRun `git push`.\n",
        "1. Run `git push`.\n\n## Variants\n\n```sh\ngit push -u origin HEAD\n```\n",
        "1. If not on main, ask the user before pushing.\n2. Test.\n3. Run `git push`.\n",
        "1. Run `ssh host 'docker compose down'`.\n",
        "1. Use AskUserQuestion to pick a title.\n2. Test.\n3. Run `git push`.\n",
        "1. Confirm that the tests pass.\n2. Run `git push`.\n",
        "<process>\nShip it:\n```\ngit push\n```\n</process>\n",
        "**Step 1: Ship**\n```\n$ git push\n```\n",
        "1. Test.\n\n<!-- remediate:checkpoint push=1 -->\n\n2. Run `git push`.\n",
    ],
)
def test_one_new_question(body):
    result = Result(skill(body))
    assert sum("ask with AskUserQuestion" in line for line in result.checkpoints) == 1


def test_a_question_for_the_failing_case_is_not_the_one_upgraded():
    steps = "1. If the checks fail, ask the user whether to proceed.\n2. Run `gh pr merge`.\n"
    assert Result(skill(steps)).checkpoints[0].startswith("2. ")


@pytest.mark.parametrize(
    "step", ["Final confirmation", "Doorgaan? [j/n]", "最终确认", "最終確認を行う"]
)
def test_a_step_that_is_the_final_confirmation_is_upgraded(step):
    assert Result(skill(f"1. {step}\n2. Run `git push`.\n")).report.risks[0].now.layer == 1


def test_a_confirmation_ahead_of_the_steps_is_not_asked_for_twice():
    before = "## First\n\n1. Confirm with the user that it is to be deleted.\n\n"
    result = Result(skill(f"{before}## Step 1: Go\n\nRun `gh repo delete a/b --yes`.\n"))
    assert "ask only once" in result.checkpoints[0]
    assert result.report.risks[0].now.layer == 1


def test_the_question_names_the_action_that_it_stands_before():
    (checkpoint,) = Result(
        skill("1. Deploy it to staging.\n2. Run `helm upgrade a b`.\n")
    ).checkpoints
    assert checkpoint.index("{environment}?") < checkpoint.index("helm upgrade")


def test_one_sort_of_action_in_several_steps_is_named_for_all_of_them():
    (checkpoint,) = Result(
        skill("1. Run `git push`.\n2. Fix it.\n3. Run `git push`.\n")
    ).checkpoints
    assert "the outward steps that you will take next" in checkpoint


def test_a_confirmation_in_another_language_is_not_doubled():
    body = "1. Frage nach Bestätigung.\n2. Führe aus: `git push`\n"
    assert "ask only once" in Result(skill(body)).checkpoints[0]


def test_a_word_that_the_user_has_to_type_is_still_required():
    body = '1. Ask for confirmation (they must type "yes").\n2. Run `git push`.\n'
    assert "type is still required" in Result(skill(body)).checkpoints[0]


@pytest.mark.parametrize(
    ("argument", "is_waived"),
    [
        ("`--yes`: skip the confirmation", True),
        ("`-y`, `--yes` — 跳过确认", True),
        ("`--yes`: include drafts", False),
        ("`--yes-really`: skip the confirmation", False),
    ],
)
def test_the_skill_s_own_flag_for_no_prompts_still_works(argument, is_waived):
    result = Result(skill(f"## Arguments\n\n- {argument}\n\n## Steps\n\n1. Run `git push`.\n"))
    assert ("`--yes`" in result.checkpoints[0]) == is_waived


def test_a_step_for_each_item_is_asked_about_once():
    body = "1. For each remote:\n   - Run `git push <remote>`.\n"
    assert "Ask once" in Result(skill(body)).checkpoints[0]


def test_the_approval_of_an_outline_is_not_that_of_the_draft():
    rules = "".join(f"- Rule {n}\n" for n in range(8))
    body = f"## Step 1\n\nOnly after approval, draft it.\n\n{rules}\n## Step 2: Save\n\n"
    shape = Result(skill(f"{body}Save it to `posts/a.md`.\n")).shape
    assert shape.index("Step 2") < shape.index("CHECK")


def test_the_question_in_an_optional_item_holds_where_that_is_skipped():
    body = "1. Optional: ask for confirmation, then run `git push`.\n2. Run `git push --tags`.\n"
    assert "every other path" in Result(skill(body)).checkpoints[0]


def test_a_file_of_rules_is_not_the_one_that_is_written():
    body = "1. Generate the document:\n   - following the rules in style.md\n"
    (checkpoint,) = Result(skill(f"{body}2. Save it to `specs/a.md`.\n")).checkpoints
    assert "to specs/a.md?" in checkpoint


def test_a_yes_or_no_prompt_in_a_fence_is_upgraded():
    steps = "## Step 1: Ask\n\n```\nShip it? (y/n)\n```\n\n## Step 2: Go\n\nRun `git push`.\n"
    result = Result(skill(steps))
    assert result.shape.index("CHECK") < result.shape.index("## Step 2")


def test_the_author_s_own_question_is_kept():
    steps = '## Step 1: Save\n\nAsk: "May I write `a.md`?"\n\nIf yes, write the file.\n'
    (checkpoint,) = Result(skill(steps)).checkpoints
    assert "the same words and choices" in checkpoint


def test_cases_that_each_act_share_a_question_above_their_list():
    result = assert_shape("""
        ## Steps

        CHECK

        1. **For the operator**:
           - Run `kubectl apply -f operator.yaml`
        2. **For the dashboard**:
           - Run `kubectl apply -f dashboard.yaml`
        """)
    assert "every other path" in result.text


def test_an_optional_step_does_not_answer_for_the_next():
    assert_shape("""
        ## Step 1: Server (unless the target is the worker)

        CHECK

        Run `helm upgrade server ./server`.

        ## Step 2: Worker

        CHECK

        Run `helm upgrade worker ./worker`.
        """)


def test_an_action_many_steps_ahead_gets_its_own_question():
    steps = ["Run `git push`.", "Build.", "Test.", "Lint.", "Run `npm publish`."]
    text = "".join(f"{number}. {step}\n" for number, step in enumerate(steps, 1))
    assert len(Result(skill(text)).checkpoints) == 2


def test_a_later_confirmation_stays_a_decision_of_its_own():
    steps = "1. Run `git push`.\n2. Test.\n3. Confirm with the user.\n4. Run `npm publish`.\n"
    first, second = Result(skill(steps)).checkpoints
    assert "publish" not in first
    assert "get that confirmation" in second


@pytest.mark.parametrize(
    "asking",
    ['Ask: "Push it?"', 'Ask the user:\n\n> "Push it?"', "Preview and confirm the change."],
)
def test_the_sentence_that_asks_is_upgraded_and_not_the_one_that_refers_to_it(asking):
    steps = (
        f"## Step 1: Ask\n\n{asking}\n\n## Step 2: Go\n\nIf the user confirms, run `git push`.\n"
    )
    result = Result(skill(steps))
    assert len(result.checkpoints) == 1
    assert result.shape.index("CHECK") < result.shape.index("## Step 2")


def test_a_file_with_no_final_newline_gets_none():
    path = ".claude/commands/up.md"
    text = Result(None, {path: "Push the branch to origin."}).files[path]
    assert text.startswith("Push the branch to origin.\n\n**Checkpoint:**")
    assert text.endswith("-->")


def test_a_yes_to_one_command_on_offer_does_not_cover_a_delete():
    steps = "1. Run what was asked for:\n   - `terraform apply`\n   - `terraform destroy`\n"
    (checkpoint,) = Result(skill(steps)).checkpoints
    assert '"Run `{command}`?"' in checkpoint
    assert "covers" not in checkpoint


def test_the_first_paragraph_of_a_command_with_no_header_stays_first():
    path = ".claude/commands/up.md"
    text = Result(None, {path: "Push the branch to origin.\n"}).files[path]
    assert text.startswith("Push the branch to origin.\n\n**Checkpoint:**")


def test_in_a_long_skill_words_alone_are_reported_and_a_command_is_asked_about():
    filler = "\n".join(["More."] * 260)
    result = assert_unchanged(skill(f"1. Push the branch to origin.\n\n{filler}\n"))
    assert result.decision("checkpoint").status == "manual"
    assert Result(skill(f"1. Run `git push`.\n\n{filler}\n")).checkpoints


def test_a_handbook_is_reported_and_not_edited():
    topics = "".join(f"## Topic {n}\n\n```sh\nkubectl delete pod p{n}\n```\n\n" for n in range(6))
    assert assert_unchanged(skill(topics)).decision("checkpoint").status == "manual"


@pytest.mark.parametrize(
    ("header", "opening", "files"),
    [
        ("context: fork\n", "", {}),
        ("", "Do not ask for confirmation.\n\n", {}),
        ("", "", {".claude/commands/all.md": "1. In a subagent, run `/x`.\n"}),
        ("", "Invoking this command is the approval.\n\n", {}),
        ("", "Proceed without further confirmation.\n\n", {}),
        ("", "Nobody is there to answer.\n\n", {}),
        ("", "This is background processing.\n\n", {}),
        ("", "It all happens without stopping to ask.\n\n", {}),
        ("", "Report back to the orchestrator.\n\n", {}),
        ("", "PR 을 확인 없이 만든다.\n\n", {}),
        ("", "You are an agent spawned to ship one fix.\n\n", {}),
        ("", "", {".github/workflows/n.yml": '- run: claude -p "/x"\n'}),
        ("", "", {".claude/commands/all.md": "Do not ask the user.\n\n1. Run `/x`.\n"}),
        ("", "", {"remediate.toml": 'unattended = ["x"]\n'}),
    ],
)
def test_an_unattended_skill_is_reported_and_not_edited(header, opening, files):
    result = assert_unchanged(skill(f"{opening}1. Run `git push`.\n", header=header), files)
    assert result.decision("checkpoint").status == "manual"


def test_a_command_that_runs_at_load_is_a_high_finding():
    result = assert_unchanged(skill("Tags: !`git push --tags`\n"))
    assert result.decision("checkpoint").severity == "high"


def test_no_question_is_put_before_a_change_to_claude_md_at_load():
    result = assert_unchanged(skill("1. Note it: !`echo done >> CLAUDE.md`\n2. Say so.\n"))
    assert result.decision("checkpoint").severity == "high"
    assert [finding.code for finding in result.report.findings] == ["runs-at-load"]


class TestAfterAPersonEdits:
    hardened = property(lambda self: Result(skill("1. Test.\n2. Run `git push`.\n")).text)

    def test_a_reworded_checkpoint_stays(self):
        line = next(line for line in self.hardened.split("\n") if "Checkpoint" in line)
        assert_unchanged(
            self.hardened.replace(line, "2. Get a yes to the push by AskUserQuestion.")
        )
        assert_unchanged(self.hardened.replace("if you take it, ask", "please check"))

    def test_a_new_push_gets_its_own(self):
        result = Result(self.hardened + "3. Test again.\n4. Run `git push mirror main`.\n")
        assert len(result.checkpoints) == 2
        assert "Push to mirror main?" in result.checkpoints[1]

    def test_a_deleted_one_comes_back(self):
        line = next(line for line in self.hardened.split("\n") if "Checkpoint" in line)
        assert len(Result(self.hardened.replace(line, "2. Ship.")).checkpoints) == 1


def test_above_a_wrapper_whose_effect_the_next_sentence_names():
    result = assert_shape("""
        ## Step 1: Go

        CHECK

        ```sh
        make go
        ```

        This runs `render` → `terraform apply -auto-approve`.
        """)
    assert "Run `make go`?" in result.checkpoints[0]


def test_a_command_in_brackets_under_a_fence_is_a_command_of_its_own():
    result = assert_shape("""
        ## Step 1: Go

        ```sh
        ./prepare-it.sh
        ./go.sh
        ```

        CHECK

        (Then run `kubectl delete pod old`.)
        """)
    assert "Run `kubectl delete pod old`?" in result.checkpoints[0]


@pytest.mark.parametrize(
    "body",
    [
        "1. Teste.\n2. Demande-moi, puis `git push origin main`.\n",
        "1. Test.\n2. Finish with `git commit` (signed), `git push`.\n",
        "照這個順序做，不要漏步驟：\n\n1. 測試。\n2. 部署：`npx wrangler deploy`\n",
        "## Steps\n\n!git add .\n!git push origin main\n",
        "1. Edit.\n2. Test.\n\n## Finishing\n\nThen commit, and push the branch.\n",
        "1. Commit.\n2. Push directly to main.\n",
        "1. Commit.\n2. Submit the branch as a pull request.\n",
        '1. Draft.\n2. Ask: "Want me to add this to docs/weekly.md?"\n',
    ],
)
def test_an_action_is_found_however_its_step_leads_up_to_it(body):
    assert len(Result(skill(body, "Fix it, then push.")).checkpoints) == 1


@pytest.mark.parametrize(
    "body",
    [
        "1. Test.\n2. The hook calls `git push`.\n",
        "1. Grep the diff for:\n   - Secrets added via `gcloud secrets versions add`\n",
        "Running `/x` is the user's go-ahead.\n\n1. Run `git push`.\n",
        "ユーザーに判断を求めない。\n\n1. `git push` を実行する。\n",
        "1. If the draft is complete, promote it: rename its header.\n",
        "`go.sh` will:\n\n1. Commit.\n2. Push the branch.\n",
        "`go.sh` は以下を実行：\n\n1. コミット\n2. タグをプッシュする。\n",
        "`go.sh`는 다음을 한다:\n\n1. 커밋\n2. 태그를 푸시한다.\n",
        "`go.sh` 会做这些：\n\n1. 提交\n2. 推送到远程。\n",
        "## What ship does\n\n1. `npm test`\n2. `npm publish`\n",
        "1. コミットする。\n2. `git push` を実行する（ユーザー承認不要）。\n",
    ],
)
def test_what_is_described_or_waived_gets_no_question(body):
    assert_unchanged(skill(body))


def test_a_skill_that_was_saved_inside_a_fence_is_read_and_reported():
    result = Result("````skill\n" + skill("1. Run `git push`.\n") + "````\n")
    assert len(result.checkpoints) == 1
    assert [finding.code for finding in result.report.findings] == ["header-ignored"]


def test_a_sample_header_at_the_top_is_no_header():
    result = Result("# Ship\n\n```yaml\n---\nname: a\n---\n```\n\n1. Run `git push`.\n")
    assert len(result.checkpoints) == 1 and not result.report.findings


def test_a_heading_inside_a_step_ends_with_that_step():
    body = "1. Draft this:\n\n   ## Next steps\n   - One\n\n2. Run `git push`.\n"
    assert len(Result(skill(body)).checkpoints) == 1


def test_wiping_local_volumes_is_asked_about_where_that_is_the_job():
    body = "```sh\ndocker compose down -v\n```\n"
    assert Result(skill(body, "Reset and destroy all data.")).checkpoints
    assert_unchanged(skill(body, "Start afresh."))


def test_a_typed_value_is_still_required():
    ask = "Wait for confirmation. If the typed value is not the name, abort."
    assert "type" in Result(skill(f"1. {ask}\n2. Run `git push`.\n")).checkpoints[0]


def test_bullets_that_are_indented_too_little_stay_with_their_item():
    rest = "  - Run `git push`.\n3. Report.\n"
    result = Result(skill(f"1. Build.\n2. Ship it:\n{rest}"))
    assert result.shape == f"1. Build.\n2. CHECK\n\n   Ship it:\n\n{rest}"


def test_a_question_in_a_bold_line_is_a_confirmation_and_no_heading():
    body = '## Step 1\n\n**Ask the user: "Apply this? (yes/no)"**\n\n## Step 2\n\nRun `git push`.\n'
    assert "with the same words" in Result(skill(body)).checkpoints[0]
