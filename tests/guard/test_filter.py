"""The sh filter never holds back a call on which Python would have ruled."""

import json
import shlex
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from remediate.hook.main import Guard
from remediate.shell.catalogue import rules

EXAMPLES = [rule.example for rule in rules()]
OWN = [
    "acme wipe eu",
    "./rollout.sh",
    "python3 x/rollout.sh a",
    "make ship",
    "kubectl delete pod t-1",
]
CONFIG = '[[command]]\nmatch = "ac*e wipe *"\nverdict = "deny"\n'
# Each puts {a}{b} together, and may need something said before.
PIECES = [
    ("", "{a}''{b}"),
    ("", '{a}""{b}'),
    ("", "'{a}'{b}"),
    ("", '{a}"{b}"'),
    ("", "\"{a}\"'{b}'"),
    ("", "'{a}'\"{b}\""),
    ("", "{a}\\{b}"),
    ("", "'{a}'\\{b}"),
    ("", "{a}\\\n{b}"),
    ("", '"{a}"\\\n{b}'),
    ("", "{a}$'{b}'"),
    ("", "$(echo {a}){b}"),
    ("", "`echo {a}`{b}"),
    ("", "{a}`echo {b}`"),
    ("", "${{none:-{a}}}{b}"),
    ("", "{a}\x01{b}"),
    ("", "$(printf {a}%s {b})"),
    ("A={a}; ", "${{A}}{b}"),
    ("A={a}; ", '"$A"{b}'),
    ("A={a}; ", "$A\\{b}"),
    ("A={a} B={b}; ", "$A$B"),
    ("A={a}; A+={b}; ", "$A"),
    ("A={a}{b}; ", "$A"),
]
WRAPPERS = [
    lambda text: text,
    lambda text: f"cd a\n{text}",
    lambda text: f"true;\t{text} # é",
    lambda text: f"sh -c {shlex.quote(text)}",
    lambda text: f"ssh host {shlex.quote(text)}",
    lambda text: f"echo 'true\\n'{shlex.quote(text)} | sh",
    lambda text: f"bash <<'EOF'\n{text}\nEOF",
    lambda text: f'echo "a","description":"b"; {text}',
    lambda text: f"python3 - <<'EOF'\nimport os\nos.system({text[:2]!r} {text[2:]!r})\nEOF",
]
ODD = [
    "f() { $1t push -f; }; f gi",
    "echo it | xargs -IX gX push",
    "python3 -c 'import shutil; shutil.rmtree(\"/etc\")'",
    "psql -c 'dRoP tAbLe a'",
    "/usr/bin/git.exe push",
    "npx @railway/cli up",
]


class Filter:
    """The installed guard.sh, with a Python that only reports that it was started."""

    def __init__(self, site):
        self.site = site
        self.guard = Guard(str(site.guard), str(site.home), "", "")

    def passed(self, calls):
        script = "python3() { cat >/dev/null; echo yes; }; while IFS= read -r one; do "
        script += 'printf "%s\\n" "$one" | . "$guard/guard.sh"; echo /; done'
        env = {"guard": str(self.site.guard), "PATH": "/usr/bin:/bin"}
        data = "".join(f"{call}\n" for call in calls).encode()
        done = subprocess.run(["sh", "-c", script], input=data, env=env, capture_output=True)
        assert not done.stderr
        return ["yes" in answer for answer in done.stdout.decode().split("/")[:-1]]

    def check(self, commands, **style):
        """Returns how many of the commands get a verdict."""
        calls = [json.dumps(self.site.call(command), **style) for command in commands]
        ruled = [call for call in calls if self.guard.answer(call.encode())]
        assert [call for call, ok in zip(ruled, self.passed(ruled), strict=True) if not ok] == []
        return len(ruled)


@pytest.fixture(scope="module", params=["all", "skills", "plugin"])
def word_filter(site, request):
    skill = site.skill(
        "git push", "adb reboot", "./rollout.sh", "make ship", "kubectl delete pod t-$N"
    )
    files = {"rollout.sh": "npm publish\n", "Makefile": "ship:\n\tgit push\n"}
    if request.param == "plugin":
        files |= {".claude-plugin/plugin.json": "{}", "skills/a/SKILL.md": skill}
        return Filter(site({**files, "remediate.toml": CONFIG}, root="").harden())
    files["remediate.toml"] = f'{CONFIG}[guard]\nscope = "{request.param}"\n'
    return Filter(site({**files, ".claude/skills/a/SKILL.md": skill}).harden())


@st.composite
def disguised(draw):
    words = draw(
        st.sampled_from(EXAMPLES) | st.sampled_from([*OWN, "git push", "adb reboot"])
    ).split(" ")
    place = draw(st.integers(0, min(2, len(words) - 1)))
    cut = draw(st.integers(1, max(1, len(words[place]) - 1)))
    pieces = {"a": words[place][:cut], "b": words[place][cut:]}
    before, words[place] = (part.format(**pieces) for part in draw(st.sampled_from(PIECES)))
    return draw(st.sampled_from(WRAPPERS))(before + " ".join(words))


def test_every_rules_example_gets_through(word_filter):
    assert word_filter.check([*EXAMPLES, *OWN, *ODD], separators=(",", ":")) > 10


def test_the_filter_knows_each_program_when_it_is_the_only_one(site):
    for example in {rule.program: rule.example for rule in rules()}.values():
        alone = site({".claude/skills/a/SKILL.md": site.skill(example)}).harden()
        assert Filter(alone).check([example]) == 1, example


def test_every_way_to_split_a_word_gets_through(word_filter):
    texts = [f"{before}{word} push".format(a="gi", b="t") for before, word in PIECES]
    texts += [f"{before}git {word}".format(a="pu", b="sh") for before, word in PIECES]
    commands = [wrap(text) for text in texts for wrap in WRAPPERS[:4]]
    assert word_filter.check(commands) > len(commands) * 0.9


@settings(max_examples=15)
@given(st.lists(disguised(), min_size=20, max_size=20), st.booleans())
def test_no_disguise_changes_a_verdict(word_filter, commands, is_ascii):
    word_filter.check(commands, ensure_ascii=is_ascii)


def test_everyday_commands_start_no_python(word_filter):
    commands = [
        "ls -la",
        "git status",
        "npm test",
        "cargo test",
        'grep -rn "format" src',
        "echo $(date)",
    ]
    calls = [json.dumps(word_filter.site.call(command)) for command in commands]
    assert word_filter.passed(calls) == [False] * len(commands)
