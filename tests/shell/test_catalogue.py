import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from support import PROJECT

from remediate.model import KINDS
from remediate.shell.arguments import glob
from remediate.shell.catalogue import is_preview, judge, operands, rules, triggers
from remediate.shell.commands import read_commands
from remediate.shell.embedded import CALLS
from remediate.shell.entries import entry, sections

LINES = Path(__file__).with_name("verdicts.txt").read_text("utf-8").splitlines()
CASES = [line.replace("⏎", "\n").split(" ", 1) for line in LINES if line[:1] not in ("", "#")]
TRIGGERS = triggers(sections())


def matched(text):
    return [(command, rule) for command in read_commands(text) if (rule := judge(command))]


def is_word(name, text):
    return re.search(rf"\b{name}\b", text)


def is_triggered(text):
    bare = text.replace("'", "").replace('"', "").replace("\\", "")
    if any(f"{name}(" in bare for name in CALLS):  # such a call may run a program unnamed
        return True
    named = [name for name in TRIGGERS if name in bare and (len(name) > 2 or is_word(name, bare))]
    return any(word in bare for name in named for word in TRIGGERS[name])


@pytest.mark.parametrize(("expected", "text"), CASES)
def test_verdict(expected, text):
    verdicts = {rule.verdict for _, rule in matched(text)}
    assert next((v for v in ("deny", "ask") if v in verdicts), "pass") == expected
    assert expected == "pass" or is_triggered(text)


@pytest.mark.parametrize("rule", rules(), ids=lambda rule: rule.id)
def test_a_rule_matches_its_example(rule):
    (command,) = [command for command, found in matched(rule.example) if found.id == rule.id]
    assert rule.kind in KINDS
    assert is_triggered(rule.example)
    typed = " ".join([rule.program, *operands(command)])
    assert any(glob(prefix.replace(" * ", " *") + "*", typed) for prefix in rule.prefixes)


def test_no_program_has_two_entries_and_no_two_rules_one_id():
    files = (PROJECT / "remediate/shell/rules").iterdir()
    headers = [line for f in files for line in f.read_text().splitlines() if line[:1] == "["]
    assert Counter(name for line in headers for name in line[1:-1].split()) == Counter(
        list(sections())
    )
    for name in sections():
        ids = [rule.id for rule in entry(name).rules if rule.verdict != "pass"]
        assert len(ids) == len(set(ids)), name


@pytest.mark.parametrize(
    "text",
    [
        *["git status", "git commit -m fix", "git diff main", "npm test", "npm run build", "ls"],
        *["docker ps", "docker compose up -d", "kubectl get pods", "gh pr view 1", "cat a.txt"],
    ],
)
def test_everyday_commands_hold_no_trigger(text):
    assert not is_triggered(text)


def test_triggers_can_be_narrowed():
    assert set(triggers(["git", "ls"])) == {"git", ""}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("terraform -chdir=a plan", True),
        ("kubectl diff -f a", True),
        ("python x.py --dry-run", True),
        ("git push -nv", True),
        ("python x.py --dry-run=false", False),
        ("python x.py --dry-run --no-dry-run", False),
        ("git commit -n", False),
        ("git diff", False),
    ],
)
def test_is_preview(text, expected):
    assert is_preview(read_commands(text)[0]) is expected


def test_operands():
    (command,) = read_commands("git -C a push -u -o b origin HEAD")
    assert operands(command) == ["push", "origin", "HEAD"]


def test_a_copy_works_alone_and_imports_no_other_module():
    code = """
import sys
sys.path.insert(0, sys.argv[1])
before = set(sys.modules)
from shell import catalogue, commands, patterns
text = '''rm -rf ~; psql -c "drop table a"; python -c "os.system('git push')"'''
print(*(rule.verdict for c in commands.read_commands(text) if (rule := catalogue.judge(c))))
print(*{name.partition(".")[0] for name in set(sys.modules) - before})
"""
    argv = [sys.executable, "-I", "-S", "-c", code, PROJECT / "remediate"]
    assert subprocess.check_output(argv, text=True) == "deny deny ask\nshell\n"
