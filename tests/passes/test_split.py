import json

import pytest
from hardening import EXECUTE, PATH, Result, assert_unchanged, skill
from support import write_files

import remediate
from remediate import RemediateError
from remediate.model import PASSES

STEPS = """
# Refund

See [the fields](docs/fields.md).

## Step 1: Get a token

```sh
export API_TOKEN=$(auth token)
```

## Step 2: Open the tunnel

Run `kubectl port-forward svc/db 5432 &`.

## Step 3: Dry run

```sh
BATCH=$(date +%s)
python3 ${CLAUDE_SKILL_DIR}/refund.py --batch "$BATCH" --dry-run
```

## Step 4: Refund

```sh
python3 ${CLAUDE_SKILL_DIR}/refund.py --batch "$BATCH" --execute --yes
```

## Step 5: Close the tunnel

Run `kill %1`.

## Rules

- One shop a run.

## Rollback

```sh
python3 ${CLAUDE_SKILL_DIR}/refund.py --undo --execute --yes
```
"""
HEADER = 'argument-hint: "<shop>"\nallowed-tools: Read, Bash(python3 *)\n'
BUNDLED = {".claude/skills/x/docs/fields.md": "Cents.\n", ".claude/skills/x/refund.py": ""}
PLAN = "1. Run `terraform plan`.\n2. Run `terraform apply`.\n"


@pytest.fixture(scope="module")
def halves():
    files = Result(skill(STEPS, header=HEADER), BUNDLED).files
    return files[PATH], files[EXECUTE]


def headings(text):
    return [line[3:].partition(":")[0] for line in text.split("\n") if line.startswith("## ")]


def test_set_up_tear_down_and_rules_go_to_both_halves(halves):
    assert headings(halves[0]) == ["Step 1", "Step 2", "Step 3", "Step 5", "Rules"]
    assert headings(halves[1]) == ["Step 1", "Step 2", "Step 4", "Step 5", "Rules", "Rollback"]


def test_the_dry_run_hands_over_values_and_no_secret(halves):
    (note,) = [line for line in halves[0].split("\n") if "hand-over" in line]
    assert "`/x-execute {shop}`" in note
    assert "BATCH" in note
    assert "Never print API_TOKEN" in note
    assert "Bash(*--execute*)" in halves[0]


def test_the_real_run_is_user_only_asks_and_pre_approves_no_shell(halves):
    header, body = halves[1].split("---\n\n", 1)
    assert "disable-model-invocation: true" in header
    assert "Bash" not in header
    assert body.count("AskUserQuestion") == 2
    assert "otherwise skip to Step 5" in body


def test_bundled_paths_still_resolve(halves):
    assert "(../x/docs/fields.md)" in halves[1]
    assert "${CLAUDE_SKILL_DIR}/../x/refund.py" in halves[1]


def test_the_real_run_asks_even_when_only_split_is_selected():
    assert "AskUserQuestion" in Result(skill(PLAN), passes=("split",)).files[EXECUTE]


def test_a_rule_never_blocks_the_preview():
    text = Result(skill("1. Run `npm publish --dry-run`.\n2. Run `npm publish`.\n")).text
    assert "  - Bash(npm publish)\n" in text


def test_a_plugin_s_command_and_its_manifest():
    manifest = ".claude-plugin/plugin.json"
    files = {"commands/up.md": PLAN, manifest: '{"name": "ops", "commands": ["./commands/up.md"]}'}
    result = Result(None, files).files
    assert "`/ops:up-execute`" in result["commands/up.md"]
    assert "2. **Checkpoint:**" in result["commands/up-execute.md"]
    assert json.loads(result[manifest])["commands"] == [
        "./commands/up.md",
        "./commands/up-execute.md",
    ]


def test_two_splits_share_one_manifest():
    manifest = ".claude-plugin/plugin.json"
    files = {f"skills/{name}/SKILL.md": skill(PLAN, name=name) for name in "ab"}
    files[manifest] = '{"name": "ops", "skills": ["./skills/a", "./skills/b/"]}'
    listed = json.loads(Result(None, files).files[manifest])["skills"]
    assert listed[2:] == ["./skills/a-execute", "./skills/b-execute/"]


@pytest.mark.parametrize(
    ("steps", "files", "reason"),
    [
        (PLAN + "3. For the next region, return to step 1.\n", {}, "jumps back"),
        (
            "1. Take the deploy lock.\n2. Run `terraform plan`.\n3. Run `terraform apply`.\n",
            {},
            "lock",
        ),
        (
            "1. Run `git commit -am v2`.\n2. Run `npm publish --dry-run`.\n3. Run `npm publish`.\n",
            {},
            "changes files",
        ),
        (PLAN, {".claude/skills/x-execute/notes.txt": ""}, "is taken"),
        (PLAN, {".claude/commands/all.md": "1. Run `/x`.\n"}, "calls it"),
    ],
)
def test_a_refusal_gives_its_line_and_falls_back_to_a_checkpoint(steps, files, reason):
    result = Result(skill(steps), files)
    assert reason in result.decision("split").reason
    assert result.decision("split").evidence
    assert list(result.changed) == [PATH]
    assert result.checkpoints


def test_with_no_preview_it_splits_only_on_request():
    text = skill("1. Build.\n2. Tag.\n3. Run `git push`.\n")
    assert EXECUTE not in Result(text).files
    assert "Tag" not in Result(text, splits={"x": None}).files[EXECUTE]
    assert "2. Tag" in Result(text, splits={"x": "2"}).files[EXECUTE]
    assert Result(text, splits={"x": "9"}).decision("split").status == "manual"
    with pytest.raises(RemediateError, match="no such skill"):
        Result(text, splits={"y": None})


def test_one_skill_s_path_lets_its_sibling_be_written():
    assert set(Result(skill(PLAN), path=PATH).changed) == {PATH, EXECUTE}


def test_there_is_never_a_second_execute_half():
    files = Result(skill(PLAN)).files
    assert_unchanged(None, files, splits={"x": None, "x-execute": None})


def test_an_action_added_to_the_dry_run_is_caught():
    files = Result(skill(PLAN)).files
    files[PATH] = files[PATH].replace("plan`.\n", "plan`, then `aws s3 rm s3://b/old`.\n")
    result = Result(None, files)
    assert [finding.code for finding in result.report.findings] == ["dry-run-acts"]
    assert result.checkpoints


@pytest.mark.parametrize(("kept", "gone"), [(PATH, "x-execute"), (EXECUTE, "x")])
def test_a_missing_half_is_reported(kept, gone):
    files = Result(skill(PLAN)).files
    assert not any(report.findings for report in Result(None, files).plan.skills)
    (report,) = Result(None, {kept: files[kept]}).plan.skills
    (finding,) = report.findings
    assert finding.code == "half-missing" and f" {gone} is not there" in finding.message


def test_the_guard_s_policy_lists_a_new_half_where_the_next_run_will():
    later = {".claude/skills/z/SKILL.md": skill("1. Run `aws s3 rm s3://b/old`.\n", name="z")}
    steps = "1. Run `./publish.sh --dry-run`.\n2. Run `./publish.sh`.\n"
    policy = Result(skill(steps), later, passes=PASSES).files[".claude/hooks/remediate/policy.json"]
    assert policy.index("publish.sh") < policy.index("aws s3 rm")


def test_a_step_that_only_asks_moves_with_what_it_approves():
    steps = "1. Go to `envs/$ARGUMENTS`\n2. Run `terraform plan`.\n"
    steps += "3. Ask the user for confirmation.\n4. Run `terraform apply`.\n"
    files = Result(skill(steps)).files
    assert "3. Ask" not in files[PATH]
    assert "1. Go to" in files[EXECUTE]
    assert files[EXECUTE].index("3. Ask") < files[EXECUTE].index("get that confirmation")


def test_a_preview_that_ends_in_a_question_leaves_the_go_ahead_to_the_real_run():
    steps = "1. Show the plan and ask the user to confirm.\n2. Run `terraform apply`.\n"
    files = Result(skill(steps)).files
    assert "do not ask whether to go ahead" in files[PATH]
    assert "the user's choices" in files[EXECUTE]


def test_a_later_split_takes_our_checkpoint_out_of_the_dry_run():
    before = skill("1. Show the plan and ask the user to confirm.\n\n2. Run `terraform apply`.\n")
    asking = Result(before, passes=("checkpoint",)).text
    assert asking.index("AskUserQuestion") < asking.index("2. Run")
    assert Result(asking, splits={"x": None}).files == Result(before).files


@pytest.mark.parametrize(
    "before",
    [
        "1. Show the user a table of the branches.\n",
        "1. Present the list and ask which ones to delete.\n",
        "1. Run `git checkout main` and `git pull`.\n2. Show the user the branches.\n",
        "1. 向用户显示将要删除的分支。\n",
    ],
)
def test_a_list_that_is_put_to_the_user_is_a_preview(before):
    assert EXECUTE in Result(skill(f"{before}3. Run `git push origin --delete a`.\n")).files


def test_a_deploy_that_starts_with_a_push_is_cut_there():
    path = ".claude/skills/deploy/SKILL.md"
    steps = "1. Show the user the commits.\n2. Run `git push`.\n3. Run `helm upgrade a b`.\n"
    files = Result(None, {path: skill(steps, "Deploy it.", name="deploy")}).files
    assert "2. Run `git push`" not in files[path]


def test_an_edit_in_a_title_after_a_dash_is_a_change_before_the_cut():
    titles = ("Update the changelog", "Preview", "Go\n\nRun `npm publish`.")
    body = "".join(f"## Phase {n} — {title}\n\n" for n, title in enumerate(titles, 1))
    assert "changes files" in Result(skill(body)).decision("split").reason


def test_a_subcommand_that_also_lists_is_denied_only_with_its_flag():
    steps = "1. Show the user the branches.\n2. Run `git branch -D <name>`.\n"
    assert "Bash(git branch -D *)" in Result(skill(steps)).files[PATH]


def test_a_skill_with_a_flag_for_no_prompts_stays_whole():
    result = Result(skill(f"- `--force`: skip all prompts\n\n## Steps\n\n{PLAN}"))
    assert "mode flag" in result.decision("split").reason


def test_the_dry_run_gets_no_question_for_what_has_moved():
    path = ".claude/skills/cleanup/SKILL.md"
    steps = "1. Ask for confirmation of the list to delete.\n2. Run `git checkout main`.\n"
    text = skill(f"{steps}3. Run `git branch -D a`.\n", "Delete branches.", name="cleanup")
    dry_run = Result(None, {path: text}).files[path]
    assert "hand-over" in dry_run
    assert "AskUserQuestion" not in dry_run


def test_a_script_is_denied_only_the_subcommand_that_acts():
    steps = "1. Run `terraform plan`.\n2. Run `./ops.sh destroy web`.\n"
    assert "Bash(*ops.sh destroy*)" in Result(skill(steps)).files[PATH]


def test_no_rule_blocks_a_preview_that_is_only_written_out_after_the_steps():
    steps = "1. Preview the change.\n2. Run `kubectl apply -f a.yaml`.\n\n## Commands\n\n"
    steps += "```sh\nkubectl apply -f a.yaml --dry-run=client\nkubectl apply -f b.yaml\n```\n"
    files = Result(skill(steps)).files
    assert EXECUTE in files
    assert "Bash(kubectl apply *)" not in files[PATH]


def test_a_mode_flag_counts_where_yaml_reads_the_hint_as_a_list():
    assert EXECUTE not in Result(skill(PLAN, header="argument-hint: [--execute]\n")).files


def test_a_skill_whose_plan_is_another_skill_is_not_split_again():
    result = Result(skill(f"Run `/tf-plan` first.\n\n{PLAN}"))
    assert "another skill is its dry run" in result.decision("split").reason
    assert result.checkpoints


@pytest.mark.parametrize(
    "body",
    [
        f"## Method 1\n\n{PLAN}\n## Method 2\n\nUse the console.\n",
        "1. Temporarily unprotect it.\n2. Run `terraform plan`.\n3. Run `terraform apply`.\n",
    ],
)
def test_no_cut_inside_one_of_several_methods_or_a_temporary_state(body):
    assert EXECUTE not in Result(skill(body)).files


def test_the_closing_report_belongs_to_the_real_run():
    files = Result(skill(f"## Steps\n\n{PLAN}\n## Output\n\nSay that it is live.\n")).files
    assert "it is live" in files[EXECUTE]
    assert "it is live" not in files[PATH]


@pytest.mark.parametrize(("preview", "real"), [("--dry-run", ""), ("", "--delete")])
def test_an_unknown_script_that_is_previewed_and_then_run_for_real(preview, real):
    files = Result(skill(f"1. Run `./gc.ts {preview}`.\n2. Run `./gc.ts {real}`.\n")).files
    assert "2. Run" not in files[PATH]
    assert "AskUserQuestion" in files[EXECUTE]


def test_a_split_that_would_hide_its_action_gives_way_to_a_checkpoint(tmp_path):
    path = ".claude/skills/migrate/SKILL.md"
    steps = "1. Preview what is pending.\n2. Apply the migrations.\n"
    write_files(tmp_path, {path: skill(steps, "Migrate the database.", name="migrate")})
    (change,) = remediate.plan(tmp_path).changes
    assert change.path == path
    assert "AskUserQuestion" in change.after


RELEASE = """
    This goes through a tag, push, and a link to the run.

    ## Step 1: Plan

    Show the version and ask the user to confirm the release.

    ## Step 2: Bump

    Edit `package.json`, then run `git commit -am release`.

    ## Step 3: Publish

    Run `npm publish`.
    """


def test_edits_after_the_go_ahead_move_to_the_real_run():
    result = Result(skill(RELEASE))
    assert "git commit" in result.files[EXECUTE]
    assert "git commit -am" not in result.text
    assert not result.checkpoints


def test_a_preview_after_the_cut_keeps_the_skill_whole():
    result = Result(skill(f"{RELEASE}\n    ## Step 4\n\n    ```sh\n    terraform plan\n    ```\n"))
    assert EXECUTE not in result.files
    assert "previews again" in result.decision("split").reason


def test_a_tag_is_not_made_by_the_dry_run():
    body = "1. Run `npm publish --dry-run`.\n2. Run `git tag v1`.\n3. Run `npm publish`.\n"
    result = Result(skill(body))
    assert "git tag" in result.files[EXECUTE]
    assert "git tag" not in result.text
