import pytest
from hardening import PATH, Result, assert_unchanged, skill

REVIEW = "Review the current diff."
BODY = "Read `git diff` and list the defects in the chat.\n"


def test_the_lock_is_added_in_block_style():
    lock = "disallowed-tools:\n  - Edit\n  - Write\n  - NotebookEdit\n  - Edit(**)\n"
    assert Result(skill(BODY, REVIEW)).text == skill(BODY, REVIEW, lock)


def test_a_step_that_the_lock_blocks_is_reported_once_it_is_added():
    locked = Result(skill(BODY, REVIEW)).text
    assert Result(locked + "\nFix: say what you would change.\n").report.findings == ()
    (finding,) = Result(locked + "\nSave the report to `docs/review.md`.\n").report.findings
    assert finding.code == "lock-blocks-step" and finding.evidence.text.startswith("Save the")


def test_a_skill_whose_commands_need_files_keeps_its_shell_writes():
    result = Result(skill("Run `git diff > /tmp/d.patch`, then report.\n", REVIEW))
    assert result.is_locked
    assert "Edit(**)" not in result.text


def test_a_command_with_no_header_gets_one_with_only_our_key():
    path, text = ".claude/commands/look.md", "Review the staged changes and list any bugs.\n"
    header, body = Result(None, {path: text}).files[path].split("---\n\n")
    assert header.startswith("---\ndisallowed-tools:\n")
    assert body == text


@pytest.mark.parametrize(
    "step",
    [
        "For each finding, say how to fix it.",
        "Suggest a fix for each one.",
        "Never edit the file or run `git commit -am x`.",
        "Look for scripts that run `git push --force`.",
        "Write up the findings in the chat.",
        "Make no changes to the code.",
        "Generate module report",
        "把结果输出到 chat",
        "**Fix** — propose the smallest one.",
        "Run `git stash list 2>/dev/null`.",
    ],
)
def test_words_that_only_sound_like_edits(step):
    assert Result(skill(f"1. {BODY}2. {step}\n", REVIEW)).is_locked


@pytest.mark.parametrize(
    "step",
    [
        "Fix each defect.",
        "Apply the fixes that the user picks.",
        "If a test is missing, add a test for it.",
        "Save the findings to `/tmp/findings.json`.",
        "Use the Write tool for the result.",
        "Run `ruff check --fix .`.",
        "Run `git commit -am tidy`.",
        "Delegate fixes to the owner's agent.",
        "Ask which one to take, then implement it.",
        "Output: the findings, as `REVIEW.md`.",
        "Correct the typos.",
        "**Create Findings Document**",
        "Swap in the preferred term.",
        "Go on.\n\n## Pass 3: Resolve\n\nSee the table.",
        "Small things you can fix as you go.",
        "Put the new numbers in the values files.",
        "Commit as `chore: audit`.",
        "Offer to apply the suggestions.",
        "Ask whether to fix the tests.",
        "This is steps 2-3 of the `/rules` command.",
        "Go on.\n\n## Notes\n\n- When you learn more (a link, a name), update memory.md.",
        "Write or update only the right notes.",
        "**Creates living docs** for each item.",
        "OKした項目だけ反映。",
        "오류가 있으면 반드시 수정",
        "必要に応じてコードの修正を実行",
        "The parent command goes on from this result.",
        "Run `pytest > results.txt`.",
        "Run `tracker issue move 12`: `tracker issue move --to done`.",
    ],
)
def test_a_step_that_changes_something_is_no_candidate(step):
    assert not Result(skill(f"1. {BODY}2. {step}\n", REVIEW)).is_locked


@pytest.mark.parametrize(
    ("description", "header"),
    [
        ("Review the diff and fix what you find.", ""),
        ("Review checklist. Use when adding a route.", ""),
        ("Conventions for reviewing handlers.", ""),
        ("Send pages to the team for review.", ""),
        ("Test-driven development.", ""),
        ("Verify that a change works before you claim completion.", ""),
        ("审计、规划并实施改进。", ""),
        (REVIEW, "paths: src/**\n"),
        (REVIEW, "user-invocable: false\n"),
        (REVIEW, "allowed-tools: Read, Write\n"),
        ("Review it: all of it.", 'allowed-tools: ["Read", "Write"]\n'),
        (REVIEW, "allowed-tools: mcp__tracker__update_issue\n"),
    ],
)
def test_what_the_header_says_can_veto(description, header):
    assert_unchanged(skill(BODY, description, header))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("logs", "---\ndescription: View the service's logs.\n---\n\nRun `tail app.log`.\n"),
        ("status", "---\ndescription: A morning briefing.\n---\n\nRead `state.json`.\n"),
        ("check", "---\ndescription: Run typecheck, tests, and build to be sure.\n---\n\nGo.\n"),
        ("update-check", "Check which versions are installed.\n"),
        ("notes", "Build the notes from `git log`.\n\nThis command is read-only.\n"),
    ],
)
def test_a_name_that_its_description_bears_out_or_a_declaration_is_evidence(name, text):
    path = f".claude/commands/{name}.md"
    assert "NotebookEdit" in Result(None, {path: text}).files[path]


@pytest.mark.parametrize(
    "text",
    [
        "Get the branch ready.\n",
        "Get the branch ready.\n\nDo not modify other files.\n",
        "Check the data.\n\nHow to run:\n\n1. Write the results to `reports/a.md`.\n",
    ],
)
def test_a_name_alone_is_no_evidence(text):
    assert "NotebookEdit" not in str(Result(None, {".claude/commands/check.md": text}).changed)


def test_a_remedy_for_a_failed_check_is_an_edit():
    assert_unchanged(skill(f"{BODY}\n## On failure\n\nFix every issue at once.\n", REVIEW))


def test_a_skill_named_for_an_action_is_not_locked_on_its_description_alone():
    assert_unchanged(None, {".claude/commands/deploy.md": "Check that it works in production.\n"})


@pytest.mark.parametrize(
    ("description", "header"),
    [
        ("How are my jobs doing?", ""),
        ("Quick overview of all episodes.", ""),
        ("Think through the consequences.", ""),
        ("로그 검색 — 자주 쓰는 쿼리", ""),
        ("檢查分支狀態、同步狀態。", ""),
        ("Given an issue, find earlier reports.", ""),
        ("A second pair of eyes.", "context: fork\nagent: Explore\n"),
    ],
)
def test_other_signs_that_it_only_inspects(description, header):
    assert Result(skill(BODY, description, header)).is_locked


def test_a_command_that_only_looks_needs_no_telling_description():
    path, looks = ".claude/commands/morning.md", "git status\ngit log\ngh pr list\n"
    text = f"Start the day.\n\n```sh\n{looks}%s\n```\n\nReport what you see.\n"
    assert "NotebookEdit" in Result(None, {path: text % "gh run list"}).files[path]
    assert_unchanged(None, {path: text % "frobnicate all --now"})
    assert_unchanged(None, {path: text % "git pull"})


def test_a_risky_remedy_in_an_aside_holds_the_lock_back():
    body = f"1. {BODY}\n## Troubleshooting\n\n```sh\nkubectl rollout restart deploy/a\n```\n"
    assert_unchanged(skill(body, REVIEW, "disable-model-invocation: true\n"))


def test_a_usage_card_is_no_task():
    card = "Search the memory.\n\n## Usage\n\n`mem find <x>`\n\n## Options\n\n- `--limit`\n"
    assert_unchanged(None, {".claude/commands/mem.md": card})


def test_tips_with_no_procedure_are_knowledge():
    tips = "Use the search tool to list papers.\n\n## Best practices\n\n- Start broad.\n"
    assert assert_unchanged(skill(tips, "Search for papers.")).report.skill_class == "knowledge"


def test_a_linked_file_that_saves_outweighs_the_claim_to_be_read_only():
    text = skill("This skill is read-only.\n\n1. Report as in [out](out.md).\n", REVIEW)
    result = assert_unchanged(text, {".claude/skills/x/out.md": "Save it to `audit.csv`.\n"})
    assert result.report.skill_class == "local-write"
    assert result.report.class_evidence[0].where == ".claude/skills/x/out.md:1"


@pytest.mark.parametrize("path", ["", ".claude/skills/x"])
def test_a_caller_that_edits_afterwards_is_cited(path):
    caller = ".claude/skills/tidy/SKILL.md"
    steps = skill("1. Run the `x` skill.\n2. Fix every finding.\n", name="tidy")
    decision = assert_unchanged(skill(BODY, REVIEW), {caller: steps}, path=path).decision(
        "read-only"
    )
    assert decision.status == "manual"
    assert [line.where for line in decision.evidence] == [f"{caller}:6", f"{caller}:7"]


@pytest.mark.parametrize(
    "steps",
    [
        "1. Fix the bug.\n2. Run `/x`.\n",
        "1. See also `/x`.\n2. Fix the bug.\n",
        "1. For an audit, invoke the `x` skill instead.\n2. Fix the bug.\n",
        "1. Tell the user to run `/x`.\n2. Fix the bug.\n",
    ],
)
def test_a_mention_or_a_last_call_does_not_hold_the_lock_back(steps):
    files = {".claude/skills/tidy/SKILL.md": skill(steps, name="tidy")}
    assert Result(skill(BODY, REVIEW), files).is_locked


def test_a_skill_that_runs_an_editing_skill_is_left_alone():
    files = {".claude/skills/tidy/SKILL.md": skill("1. Fix the bug.\n", name="tidy")}
    assert_unchanged(skill(f"1. {BODY}2. Run `/tidy`.\n", REVIEW), files)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({".claude/agents/dev.md": "---\nname: dev\nskills:\n  - x\n---\n"}, "calls it"),
        ({".github/workflows/a.yml": "- run: claude -p '/x'\n"}, "CI runs it"),
        ({".github/workflows/a.yml": "- run: skills-ref validate .\n"}, "portable"),
        ({f"{PATH}.tmpl": ""}, "generated from SKILL.md.tmpl"),
        ({".rulesync/skills/x/SKILL.md": ""}, "rulesync"),
        ({"skills-lock.json": '{"skills": {"x": {}}}'}, "installer"),
    ],
)
def test_what_lies_around_a_skill_can_leave_it_to_its_owner(files, reason):
    decision = assert_unchanged(skill(BODY, REVIEW), files).decision("read-only")
    assert decision.status == "manual"
    assert reason in decision.reason


def test_a_generated_banner_is_named():
    text = skill(f"<!-- Generated by build.js. Do not edit. -->\n\n{BODY}", REVIEW)
    assert "build.js" in assert_unchanged(text).decision("read-only").evidence[0].text


def test_the_portable_target_adds_no_key_but_still_asks():
    assert_unchanged(skill(BODY, REVIEW), target="portable")
    assert Result(skill("1. Run `git push`.\n"), target="portable").checkpoints


def test_the_config_can_set_a_class():
    config = '[classes]\nx = "read-only"\n'
    assert Result(skill("Think about it.\n"), {"remediate.toml": config}).is_locked
