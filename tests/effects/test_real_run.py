import pytest
from hardening import EXECUTE, Result, assert_shape, assert_unchanged, skill


@pytest.mark.parametrize(
    "step",
    [
        "Run it again without `--dry-run`.",
        "Execute with `--yes`.",
        "`--dry-run` を外して再度実行する。",
        "去掉 `--dry-run` 再执行一次。",
        "`--dry-run` 없이 다시 실행한다.",
    ],
)
def test_a_real_run_in_words_gets_a_checkpoint_and_no_split(step):
    result = Result(skill(f"1. Run `./tidy.ts --dry-run`.\n2. {step}\n"))
    assert result.shape.endswith(f"2. CHECK\n\n   {step}\n")
    assert "`{command}`" in result.checkpoints[0]
    assert EXECUTE not in result.files


@pytest.mark.parametrize("lead", ["Never run", "Tell the user to run"])
def test_a_real_run_that_is_not_the_models(lead):
    assert_unchanged(skill(f"1. Run `./tidy.ts --dry-run`.\n2. {lead} it without `--dry-run`.\n"))


def test_each_fence_of_an_item_has_its_own_lead_in():
    assert_shape("""
        1. See what would happen without doing it:

           ```sh
           git log origin/main..
           ```

           CHECK

           Then:

           ```sh
           git push
           ```
        """)


@pytest.mark.parametrize(("flag", "is_split"), [("--plan", True), ("--plan a.json", False)])
def test_a_plan_that_is_an_input_is_no_preview(flag, is_split):
    result = Result(skill(f"1. Run `shots run {flag}`.\n2. Run `npm publish`.\n"))
    assert (EXECUTE in result.files) == is_split


def test_a_skill_that_is_named_for_making_a_file_is_not_split_at_its_scripts_dry_run():
    steps = "1. Run `./adr.ts --dry-run`.\n2. Run `./adr.ts`.\n"
    path = ".claude/skills/create-adr/SKILL.md"
    changed = Result(None, {path: skill(steps, name="create-adr")}).changed
    assert list(changed) == [path] and "AskUserQuestion" in changed[path]


def test_generating_files_before_the_cut_is_no_dry_run():
    steps = "2. Run `terraform plan`.\n3. Run `terraform apply`.\n"
    assert EXECUTE in Result(skill(f"1. Run `npm run build`.\n{steps}")).files
    assert EXECUTE not in Result(skill(f"1. Run `npm run db:generate`.\n{steps}")).files


def test_yes_ends_a_preview_only_where_one_is_marked():
    steps = "1. Run `kit refresh all {}`.\n2. Run `kit refresh all --yes`.\n"
    assert Result(skill(steps.format("--dry-run"))).changed
    assert_unchanged(skill(steps.format("--verbose")))


def test_yes_in_words_is_no_real_run_where_nothing_is_previewed():
    assert_unchanged(skill("1. Run the generator with `--yes`.\n"))
