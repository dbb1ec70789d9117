import tomllib
from typing import NamedTuple

import pytest
from hardening import EXECUTE, Result, assert_unchanged, skill

from remediate import texts
from remediate.model import LANGUAGES


class Words(NamedTuple):
    checkpoint: str
    review: str
    answer: str
    fix: str
    push: str
    never: str
    confirm: str
    verify: str
    unattended: str
    run: str


WORDS = {
    "zh-Hant": Words(
        "檢查點",
        "審查目前的變更。",
        "在對話中列出問題。",
        "修復每個問題。",
        "把分支推送到遠端。",
        "禁止執行 `git push -f`。",
        "請先取得使用者同意。",
        "確認測試已通過。",
        "過程中不要詢問使用者。",
        "執行 `%s`，並說明這個結果。",
    ),
    "zh-Hans": Words(
        "检查点",
        "审查当前的改动。",
        "在对话中列出问题。",
        "修复每个问题。",
        "把分支推送到远程。",
        "禁止执行 `git push -f`。",
        "请先征得用户同意。",
        "确认测试已通过。",
        "过程中不要询问用户。",
        "运行 `%s`，并说明这个结果。",
    ),
    "ja": Words(
        "チェックポイント",
        "差分をレビューする。",
        "問題点をチャットで報告する。",
        "問題を修正する。",
        "ブランチをリモートにプッシュする。",
        "`git push -f` は実行しない。",
        "ユーザーの承認を得る。",
        "テストが通ることを確認する。",
        "ユーザーに確認せず最後まで進める。",
        "`%s` を実行して結果を見る。",
    ),
    "ko": Words(
        "체크포인트",
        "변경 사항을 검토한다.",
        "문제를 채팅으로 보고한다.",
        "문제를 수정한다.",
        "브랜치를 원격에 푸시한다.",
        "`git push -f`를 실행하지 않는다.",
        "사용자의 승인을 받는다.",
        "테스트 통과를 확인한다.",
        "사용자에게 묻지 않고 진행한다.",
        "`%s`를 실행하고 결과를 본다.",
    ),
}


@pytest.fixture(params=WORDS)
def words(request):
    return WORDS[request.param]


def test_a_review_is_locked_unless_it_fixes(words):
    assert Result(skill(f"1. {words.answer}\n2. {words.never}\n", words.review)).is_locked
    assert_unchanged(skill(f"1. {words.answer}\n2. {words.fix}\n", words.review))


def test_a_push_in_words_gets_a_question_in_that_language(words):
    result = Result(skill(f"1. {words.verify}\n2. {words.push}\n"))
    assert result.checkpoints[0].startswith(f"2. **{words.checkpoint}")
    assert result.report.risks[0].now.layer == 0


def test_a_confirmation_is_upgraded(words):
    result = Result(skill(f"1. {words.confirm}\n2. {words.push}\n"))
    assert result.shape.index("CHECK") < result.shape.index("2. ")
    assert result.report.risks[0].now.layer == 1


def test_an_unattended_skill_gets_none(words):
    assert_unchanged(skill(f"{words.unattended}\n\n1. {words.push}\n"))


def test_a_split_is_written_in_that_language(words):
    steps = f"1. {words.run % 'terraform plan'}\n2. {words.run % 'terraform apply'}\n"
    files = Result(skill(steps)).files
    assert words.checkpoint in files[EXECUTE]
    assert "real run" not in files[EXECUTE]


def test_the_config_can_fix_the_language_and_the_texts():
    config = 'language = "ja"\ntemplates = "words"\n'
    files = {"remediate.toml": config, "words/ja.toml": '[checkpoint]\nstop = "やめる"\n'}
    assert "回答がなければやめる" in Result(skill("1. Run `git push`.\n"), files).text


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_every_text_with_the_same_blanks(language):
    def blanks(name):
        return {
            k: sorted(p.split("]]")[0] for p in v.split("[[")[1:])
            for k, v in texts.load(name).items()
        }

    assert blanks(language) == blanks("en")
    source = (texts.FOLDER / f"{language}.toml").read_text("utf-8")
    assert tomllib.loads(source)
    assert "$" not in source
    assert "!`" not in source
