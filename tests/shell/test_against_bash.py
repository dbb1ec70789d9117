"""Real bash runs generated scripts, whose only programs are wrappers and stand-ins that log."""

import random
import shlex
import shutil
import subprocess

import pytest
from support import unavailable

from remediate.shell.commands import read_commands

STAND_IN = """#!/bin/sh
call=${0##*/}
for word; do call="$call\037$word"; done
printf '%s\036' "$call" >> "$LOG"
"""
WRAPPERS = ("bash", "sh", "env", "timeout", "nice", "nohup", "xargs", "find", "cat")
WORDS = [
    *["a", "-f", "--b=c", "x#y", "é", "{}x", "a=b", "if", "done", "]]", "2", "''", '""', "a\\ b"],
    *["'a; b'", '"a && b"', "'$V'", '"\\$V"', '"a\\"b"', "'a'\\''b'", "'#'", "\\#", "\\;", "'('"],
    *["$V", '"$V"', "${V}x", '"${V:-d}"', "$E", '"$E"', "${E:-d}", '"${A[@]}"', '"${A[*]}"'],
    *["$'a\\'b'", "$'a\\nb'", '"a\nb"', "'a\\'", '"a\\\\"', '"it\'s"', "a\\\nb", "\\\n c", '"}"'],
    *["$(echo s t)", '"$(echo s t)"', "`echo u`", '"$(echo ")")"', '"\\d"', "'<<X'", '"a > b"'],
]
REDIRECTS = ["", "", "", " >/dev/null", " 2>&1", " 2>/dev/null z", " </dev/null", " &>/dev/null"]
PREFIXES = ["", "", "", "X=1 ", "env X='a b' ", "timeout 9 ", "nice -n 1 ", "command ", "nohup "]
START = "V='v w'; E=; A=(p 'q r')\n"
FORMS = [
    *["{0}; {1}", "{0}\n{1}", "{0} && {1}", "{0} &&\n{1}", "{0} # it's; {word}\n{1}", "( {0} )"],
    *["{{ {0}; }}", "{{ {0}\n}} | {{ {1}; }}", "if {0}; then {1}; fi", "{{ {0}; }} & wait"],
    *["if ! {{ {0}; }}\nthen :\nelse {1}\nfi", "for i in 1 'j k'; do {0}; one $i \"$i\"; done"],
    *["while {0}; do {1}\nbreak; done", "case a in b|a) {0};; (c) ;; esac", ": $( {0} )"],
    *[
        'case "a" in\na)\n{0}\n;;\nesac',
        ': "$( {0}\n)"',
        "Y=$( {0} )",
        "cat <( : | {{ {0}\n}} | cat )",
    ],
    *[
        "f{n}() {{ {0}; }}; f{n}",
        "function f{n} {{\n{0}\n}}\nf{n}",
        "[[ a < b && -n c ]] && {{ {0}; }}",
    ],
    *[": $((1<<2)); {0}", "((1<<2)); {0}", ': "${{U:-$( {0} )}}"', "{{ time {{ {0}; }}; }}"],
    *["bash -c {quoted}", "bash -eu -o pipefail -c {quoted}", "eval {quoted}", "bash <<< {quoted}"],
    *["bash <<'E{n}'\n{whole}\nE{n}\n:", "cat <<'E{n}' | bash\n{whole}\nE{n}\n:"],
    *["cat >/dev/null <<'E{n}'\nthree it's $(three)\nE{n}\n{0}", "echo 'three; three' >&2; {0}"],
    *["cat >/dev/null <<-E{n}\n\tthree \\$(three) $(two h)\n\tE{n}\n{0}", 'W={word}; one "$W"'],
    *["echo k l | xargs two", "echo k | xargs -I% two %.%", "find . -maxdepth 0 -exec two y \\;"],
    *[
        "cat <<A{n} <<B{n} >/dev/null\nthree\nA{n}\nthree\nB{n}\n{0}",
        "for ((;;)); do {0}\nbreak; done",
    ],
]


def script(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        words = rng.choices(WORDS, k=rng.randrange(4))
        call = " ".join([rng.choice(["one", "two", "'one'", "t\\wo"]), *words])
        return rng.choice(PREFIXES) + call + rng.choice(REDIRECTS)
    first, second = script(rng, depth - 1), script(rng, depth - 1)
    whole = START + first
    return rng.choice(FORMS).format(
        first,
        second,
        n=rng.randrange(10**6),
        word=rng.choice(["a", "'a b'", "$V", '"$V"x', "`echo u`"]),
        whole=whole,
        quoted=shlex.quote(whole),
    )


@pytest.fixture(scope="module")
def run_in_bash(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-ins")
    for name in WRAPPERS:
        (folder / name).symlink_to(shutil.which(name) or unavailable(f"{name} is not installed"))
    for name in ("one", "two", "three"):
        (folder / name).write_text(STAND_IN)
        (folder / name).chmod(0o755)

    def run(text):
        log = folder / "log"
        log.write_text("")
        done = subprocess.run(
            [folder / "bash", "-c", text],
            cwd=folder,
            env={"PATH": str(folder), "LOG": str(log)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
        )
        assert done.returncode == 0, (text, done.stderr)
        return {tuple(call.split("\037")) for call in log.read_text("utf-8").split("\036")[:-1]}

    return run


@pytest.mark.parametrize("seed", range(10))
def test_the_reader_finds_exactly_the_calls_that_bash_makes(run_in_bash, seed):
    rng = random.Random(seed)
    for _ in range(30):
        text = START + script(rng, 3)
        read = {(command.program, *command.args) for command in read_commands(text)}
        assert {c for c in read if c[0] in ("one", "two", "three")} == run_in_bash(text), text
