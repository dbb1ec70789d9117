import pytest
from hardening import Result, assert_unchanged, named, skill

CHECK = "Run the checks and report."
STEPS = "1. Run `make check`.\n2. Report the result.\n"


@pytest.mark.parametrize(
    "rest",
    [
        "If one fails, show its output, fix the cause and go on.",
        "## On failure\n\n- Stop.\n- Fix the cause if it is small.",
        "## Outputs\n\n- `reports/record.md`",
        "**Output**: `reports/record.md`",
        "After applying the fix, look again.",
        "Ask whether they want you to save it.",
        "## トラブル\n\n- 失敗したら原因を調べ、修正して再実行",
        "## 문제 해결\n\n- 실패하면 직접 수정해 (재실행)",
        "## 故障\n\n- 失败则修复并重跑",
    ],
)
def test_a_check_that_may_go_on_to_edit(rest):
    assert Result(skill(STEPS, CHECK)).is_locked
    assert_unchanged(skill(f"{STEPS}\n{rest}\n", CHECK))


@pytest.mark.parametrize(
    "rest",
    [
        "Do not fix the failures.",
        "Tell the user to fix the failures.",
        "## Output\n\n- **Used by:** who calls it",
        "Write the log to a temp file:\n\n```sh\nmake check LOG=$(mktemp)\n```",
    ],
)
def test_words_of_editing_that_are_no_edit(rest):
    assert Result(skill(f"{STEPS}\n{rest}\n", CHECK)).is_locked


@pytest.mark.parametrize(
    "edit", ["3. On approval, apply the change to the file.", "## Notes\n\n- Update NOTES.md."]
)
def test_an_approved_or_named_edit_outweighs_the_claim_to_be_read_only(edit):
    assert_unchanged(skill(f"This skill is read-only.\n\n{STEPS}\n{edit}\n", CHECK))


def test_a_risky_remedy_does_not_hold_back_a_skill_that_says_it_is_read_only():
    remedy = "## Troubleshooting\n\n```sh\nkubectl rollout restart deploy/a\n```\n"
    assert_unchanged(skill(f"{STEPS}\n{remedy}", CHECK))
    assert Result(skill(f"This skill is read-only.\n\n{STEPS}\n{remedy}", CHECK)).is_locked


def test_running_tests_is_locked_only_where_people_ask_for_it():
    assert_unchanged(skill(STEPS, "Run the unit tests."))
    assert Result(skill(STEPS, "Run the unit tests.", "disable-model-invocation: true\n")).is_locked


def test_a_list_of_topics_in_a_description_holds_no_verb():
    assert Result(skill(STEPS, "Summarize the project (git, CI, deploy, memory)")).is_locked
    assert_unchanged(skill(STEPS, "Summarize the project (then fix it)"))


def is_locked(name, description, body):
    return "NotebookEdit" in named(name, description, body)


@pytest.mark.parametrize(
    ("name", "body", "expected"),
    [
        ("estimate", "1. Read the ticket.\n2. Report a figure.\n", True),
        ("estimate", "1. Read the ticket.\n2. Report a figure. Do not improve the code.\n", True),
        ("estimate", "1. Read the ticket.\n2. Report a figure, and organise the backlog.\n", False),
        ("estimate", "1. Read the ticket.\n2. Think of the figure in the report.\n", False),
        ("ticket", "1. Read the ticket.\n2. Report a figure.\n", False),
    ],
)
def test_a_name_counts_only_where_the_text_bears_it_out(name, body, expected):
    assert is_locked(name, "How long a ticket will take.", body) is expected


@pytest.mark.parametrize(
    ("description", "occasion"),
    [
        ("Assess the impact{}.", " before implementation"),
        ("Assess the impact{}.", " at the start of every task"),
        ("{}영향 범위를 분석한다.", "코드 수정 전 "),
        ("{}影響範囲を調査する。", "変更前に"),
        ("{}分析影响范围。", "改动之前"),
    ],
)
def test_a_check_that_comes_before_an_edit(description, occasion):
    body = "1. Read the callers.\n2. Report them.\n"
    assert is_locked("x", description.format(""), body)
    assert not is_locked("x", description.format(occasion), body)


def test_an_edit_in_corner_brackets_is_a_quotation():
    body = "1. {}ときの流れを追う\n2. 結果を報告する\n"
    assert is_locked("x", "構造を説明する。", body.format("「タスクを追加する」という"))
    assert not is_locked("x", "構造を説明する。", body.format("タスクを追加する。その"))


def test_in_korean_the_conventions_can_be_what_is_checked():
    body = "1. 변경 파일을 읽는다.\n2. 결과를 보고한다.\n"
    assert is_locked("x", "컨벤션 기준으로 변경된 코드를 리뷰합니다.", body)
    assert not is_locked("x", "코드 리뷰 컨벤션.", body)
