"""No text hides a risky command, crashes the reader or keeps it busy for long."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from remediate.shell.catalogue import judge
from remediate.shell.commands import TooComplex, read_commands

RISKY = "git push --force"
PIECES = [
    *"()'\"`{}<>|&;$\\\n #=-*é\0\1\udc80",
    *[
        "$(",
        "${",
        "$((",
        "((",
        "))",
        "$'",
        "<<",
        "<<a",
        "<<<",
        "<(",
        "[[ ",
        " ]]",
        ";;",
        "a=",
        "x=(",
    ],
    *["if ", "else ", "fi", "case ", " in ", "esac", "for ", "do ", "done", "function ", "f()"],
    *["a", "$a", "${a:-", "$@", "--", "-c ", "sh ", "eval ", "sudo ", "xargs ", "find -exec "],
    *["python -c ", "run(", "npx ", "docker run ", "ssh ", "psql ", "rm -r ", "echo ", "printf %s"],
]
NOISE = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def is_stopped(text):
    try:
        return any([judge(command) for command in read_commands(text)])  # noqa: C419
    except TooComplex:
        return True


@settings(max_examples=1000)
@given(NOISE)
def test_what_follows_a_risky_command_cannot_hide_it(noise):
    assert is_stopped(f"{RISKY}\n{noise}")


@settings(max_examples=500)
@given(NOISE)
def test_skill_text_is_always_read(noise):
    first, *others = read_commands(f"{RISKY}\n{noise}", placeholders=True)
    assert judge(first)
    assert all(command.line > 0 for command in others)


@pytest.mark.parametrize(
    "text",
    [
        f"{RISKY} 'a",
        f'echo "a; {RISKY}',
        f"echo 'a && {RISKY} && echo 'b'",
        f"echo $({RISKY}",
        f"echo `{RISKY}",
        f"echo ${{a; {RISKY}",
        f"cat <<E\n{RISKY}",
        f"echo $[1<<2]\n{RISKY}",
        f"[[ a; {RISKY}",
        f"[[ a && {RISKY}",
        f"case a in\n{RISKY}",
        f"a=(b\n{RISKY}",
        f"a=(b; {RISKY}",
        f") }} fi done; {RISKY}",
    ],
)
def test_broken_syntax_hides_nothing(text):
    assert is_stopped(text)


@pytest.mark.parametrize(
    "unit",
    [
        *["a ", "a;", "(", "$(", '"$(', "${", "((", "x=(", "`", "'", "<<a\n", "sudo ", "eval "],
        *["a=$a$a;", "cd a;", "cat b>>b;", "for a in 1 2 3;do a=$a$a;", "f(){ f $1;f $1;};f 1;"],
    ],
)
def test_a_megabyte_is_read_or_refused(unit):
    assert is_stopped(f"a=xx; echo x>b; {unit * (2**20 // len(unit))}\n{RISKY}")


def test_a_large_document_is_not_refused():
    assert not is_stopped("cat > a.md <<'E'\n" + f"Never run `{RISKY}`.\n" * 40_000 + "E")
