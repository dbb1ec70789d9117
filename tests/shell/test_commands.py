import pickle

import pytest

from remediate.shell.commands import read_commands


def words(text, placeholders=False):
    return [[command.program, *command.args] for command in read_commands(text, placeholders)]


@pytest.mark.parametrize(
    "text",
    [
        "sudo -E -u ops env A=1 timeout -k 1 5m nice -n 9 tool a -b",
        "env -S 'tool a -b'",
        "su - ops -c 'tool a -b'",
        "sudo -i <<E\ntool a -b\nE",
        "flock -n /tmp/lock -c 'tool a -b'",
        "watch -n5 'tool a -b'",
        "trap 'tool a -b' EXIT",
        "sh -c 'tool \"$@\"' _ a -b",
        "npx -y @scope/tool@2 a -b",
        "npx @tool/cli a -b",
        "npm exec -- tool a -b",
        "pnpm --filter x exec tool a -b",
        "uv run --with x python3.12 -m tool a -b",
        "uvx --from x tool a -b",
        "bundle exec tool a -b",
        "op run --env-file=.env -- tool a -b",
        "nix develop -c tool a -b",
        'run() { "$@"; }; run tool a -b',
        'all=(tool a); all+=(-b); "${all[@]}"',
        'set -- a -b; tool "$@"',
        "f() { tool a $X; }; X=-b; f",
        "${TOOL:-tool} a -b",
        "$(which tool) a -b",
        '"$(command -v other || command -v tool)" a -b',
        "printf '%s\\n' 'cd x' 'tool a -b' | sh",
        "{ echo cd x; echo tool a -b; } | sh",
        "bash <(echo tool a -b)",
        "cat > x.sh <<'E'\ntool a -b\nE\n./x.sh",
        "for i in 1; do time { tool a -b; }; done",
        "python -c \"import subprocess as s; s.run(['tool', 'a', '-b'], check=True)\"",
        "python - <<E\ncmd = 'tool a -b'\nos.system(cmd)\nE",
        "node -e \"cp.spawnSync('tool', ['a', '-b'], {stdio: 'inherit'})\"",
        "perl -e 'system \"tool a -b\"'",
        "ruby -e '`tool a -b`'",
        "\ufeffcd x\r\ntool a \\\r\n -b\r\n",
    ],
)
def test_the_inner_command_is_found(text):
    (found,) = [c for c in read_commands(text) if [c.program, *c.args] == ["tool", "a", "-b"]]
    assert not found.remote


@pytest.mark.parametrize(
    ("text", "via"),
    [
        ("ssh -i key -p 22 host -t 'cd x && tool a'", "ssh"),
        ("ssh host <<E\ntool a\nE", "ssh"),
        ("ssh host bash -s <<E\ntool a\nE", "ssh"),
        ("docker exec -it -u root db sudo tool a", "docker"),
        ("docker compose -f x.yml run --rm -e A=1 api tool a", "docker"),
        ("docker run --entrypoint sh image -c 'tool a'", "docker"),
        ("kubectl -n x exec pod -c main -- sh -c 'tool a'", "kubectl"),
        ("adb -s 1 wait-for-device shell \"su -c 'tool a'\"", "adb"),
    ],
)
def test_a_remote_command_names_what_carried_it(text, via):
    last = read_commands(text)[-1]
    assert (last.program, last.args, last.via, last.remote) == ("tool", ["a"], via, True)


@pytest.mark.parametrize(
    "text",
    [
        "echo 'tool a'; echo \"\\`tool a\\`\" # tool a",
        "cat > x.sh <<'E'\ntool a\n$(tool a)\nE",
        "command -v tool",
        "case $x in a|tool) ;; (tool) ;; esac",
        "{ time { [[ a && tool ]]; }; }; echo 'a; tool'",
        "python - <<'E'\n# os.system('tool a')\nprint(\"os.system('tool a')\")\nE",
    ],
)
def test_a_mention_is_no_command(text):
    assert "tool" not in [command.program for command in read_commands(text)]


@pytest.mark.parametrize(
    "text",
    [
        "if x; then F=-n; fi; tool $F",
        "if x; then F=-n; else F='$F'; fi; tool $F",
        "[ -n x ] && F=-n; tool $F",
        "case x in a) F=-n;; esac; tool $F",
    ],
)
def test_a_value_that_may_not_be_set_is_read_both_ways(text):
    assert sorted(w for w in words(text) if w[0] == "tool") == [["tool", "$F"], ["tool", "-n"]]


def test_unknown_values_stay_as_typed_and_in_one_word():
    assert words('(S=1); B=$(ls -f); tool "$S" $B')[-1] == ["tool", "$S", "$(ls -f)"]


def test_items_that_xargs_adds_are_not_lost():
    assert words("ls | xargs tool a")[-1] == ["tool", "a", "{}"]


def test_lines():
    text = "a\n\n# note\nb \\\n $(c)\ncat <<E\nx\nE\nbash <<E\n\nd\nE\ne 'x\ny'; f"
    lines = {command.program: command.line for command in read_commands(text)}
    assert lines == {"a": 0, "b": 3, "c": 4, "cat": 5, "d": 10, "e": 12, "f": 13}


def test_input_and_output():
    (command,) = read_commands("T=t; sudo tool >a 2>&1 2>>'b c' &>/dev/null <<E\nx $T\nE")
    assert (command.writes, command.stdin, command.args) == (["a", "b c"], "x t\n", [])
    assert read_commands("[[ a > b ]]")[0].writes == []
    assert pickle.loads(pickle.dumps(command)) == command


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("./x.sh a", "./x.sh"),
        ("bin/release", "bin/release"),
        ("bash -e x.sh", "x.sh"),
        ("python3 -u tools/x.py -c a", "tools/x.py"),
        ("node x.js", "x.js"),
        ("bun run x.ts", "x.ts"),
        ("uv run tools/x.py", "tools/x.py"),
        ("source x", "x"),
        ("python manage.py check", "manage.py"),
        ("/usr/bin/ls", ""),
        (".venv/bin/pytest", ""),
        ("python -c 'print(1)' x.py", ""),
    ],
)
def test_script(text, script):
    assert [command.script for command in read_commands(text)] == [script]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$ tool <remote> <a b> {x}", [["tool", "<remote>", "<a b>", "{x}"]]),
        ("tool --to=<a|b>/c", [["tool", "--to=<a|b>/c"]]),
        ("sort <in >out", [["sort"]]),
        ("it's\ntool a\nit's", [["its"], ["tool", "a"], ["its"]]),
        ('tool "a\nother', [["tool", "a"], ["other"]]),
        ("  cat <<E\n  x\n  E\n  tool", [["cat"], ["tool"]]),
    ],
)
def test_skill_text(text, expected):
    assert words(text, placeholders=True) == expected
