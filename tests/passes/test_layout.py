"""New text is laid out as its skill's own is."""

import pytest
from hardening import EXECUTE, Result, skill
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from remediate.passes.wrapping import wrapped

WRAPPED = """\
This skill takes the work on the current branch and hands it over to the rest of
the team, once it has been built and once the tests have been seen to pass in a
clean checkout. It does nothing about the release notes, which are kept in the
wiki.

"""
STEPS = "1. Build it.\n2. Run `git push origin main`.\n3. Report.\n"


def new_lines(before, after):
    return [line for line in after.split("\n") if line.strip() not in before]


def test_a_checkpoint_is_wrapped_where_the_author_wraps():
    before = skill(WRAPPED + STEPS)
    lines = new_lines(before, Result(before).text)
    assert len(lines) > 3 and max(map(len, lines)) <= 80
    assert all(line.startswith(("2. ", "   ")) for line in lines)
    assert any('"Push to origin main?"' in line for line in lines)
    assert " ".join(map(str.strip, lines)) == Result(skill(STEPS)).checkpoints[0]


@pytest.mark.parametrize("above", ["", WRAPPED.replace("\n", " ", 3), WRAPPED.title()])
def test_it_stays_one_line_where_no_sentence_is_broken(above):
    before = skill(above + STEPS)
    assert len(new_lines(before, Result(before).text)) == 1


def test_a_wrapped_checkpoint_keeps_windows_line_ends():
    before = skill(WRAPPED + STEPS)
    assert Result(before.replace("\n", "\r\n")).text == Result(before).text.replace("\n", "\r\n")


def test_both_halves_of_a_split_are_wrapped():
    steps = "1. Run `terraform plan`.\n2. Run `terraform apply`.\n"
    result = Result(skill(WRAPPED + steps))
    for text in (result.text, result.files[EXECUTE]):
        assert max(map(len, text.split("---\n")[2].split("\n"))) <= 80


WORDS = ["word", "-", "+", "1.", "#", ">", "|", "===", "~~~", "```", "`a b`", '"c d"', "<!-- e -->"]


@given(st.lists(st.sampled_from(WORDS), max_size=80), st.integers(60, 120))
def test_wrapping_keeps_one_paragraph_with_the_same_words(words, width):
    paragraph = " ".join(["Start", *words])
    lines = wrapped(paragraph, width)
    assert " ".join(lines) == paragraph
    tokens = MarkdownIt().parse("\n".join(lines))
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]


def test_an_item_that_gains_a_paragraph_is_set_off_from_the_next():
    result = Result(skill(STEPS))
    assert (
        result.shape == "1. Build it.\n2. CHECK\n\n   Run `git push origin main`.\n\n3. Report.\n"
    )


def test_a_marker_without_its_question_hides_nothing_of_the_paragraph_that_it_touches():
    body = "## Step 1: Ship\n\nRun `git push origin main`.\n<!-- remediate:checkpoint push=1 -->\n"
    assert "Push to origin main?" in Result(skill(body)).text


def test_a_bold_lead_in_keeps_its_list():
    body = "## Step 1: Tidy\n\nLook around.\n\n**Update `CLAUDE.md` if:**\n- a rule changed\n"
    assert "CHECK\n\n**Update `CLAUDE.md` if:**\n- a rule" in Result(skill(body)).shape


def test_a_confirmation_keeps_all_that_it_leads_into():
    body = "## 1. Ship\n\nGet approval first:\n\nShow this:\n\n```\nplan\n```\n\nRun `git push`.\n"
    assert "plan\n```\n\nCHECK\n\nRun" in Result(skill(body)).shape
