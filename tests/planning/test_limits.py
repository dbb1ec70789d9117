"""A file past a limit is refused by name, and the skill beside it is still hardened."""

import os
import resource
import subprocess

import pytest
from hardening import skill
from support import REMEDIATE, write_files

BOMB = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 30))
ASK = "Ask the user to confirm.\n\n"
BAD = {
    "huge": (lambda: "x" * 60_000_000, "over the 4 MB limit"),
    "alias bomb": (lambda: skill("", header=BOMB), "aliases"),
    "deep header": (lambda: skill("", header="a: " + "[" * 5000 + "]" * 5000 + "\n"), "levels"),
    "deep quote": (lambda: skill("> " * 5000 + "x\n"), "levels"),
    "deep list": (lambda: skill("- " * 5000 + "x\n"), "levels"),
    "many lines": (lambda: skill("x\n" * 100_001), "100,000 lines"),
    "many instructions": (lambda: skill("Push it. " * 300_000), "20,000 commands"),
    "many actions": (lambda: skill(pushes(5001)), "5,000 risky actions"),
    "many confirmations": (lambda: skill(ASK * 5001 + pushes(1)), "5,000 confirmations"),
    "many questions": (lambda: skill('Ask: "May I write `a.md`?"\n\n' * 5001), "5,000 risky"),
    "many of both": (lambda: skill(ASK * 1000 + pushes(501)), "500,000 pairs"),
    "latin-1": (lambda: skill("caf\xe9\n").encode("latin-1"), "not UTF-8"),
    "utf-16": (lambda: skill("x\n").encode("utf-16-le"), "not UTF-8"),
    "old Mac line ends": (lambda: skill("x\n").replace("\n", "\r"), "CR line ends"),
}


def pushes(count):
    return "```sh\n" + "git push\n" * count + "```\n"


def one_gigabyte():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="needs Linux's memory limit")
@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused(tmp_path, name):
    content, message = BAD[name]
    good = skill("1. Run `git push`.\n")
    write_files(
        tmp_path, {".claude/skills/bad/SKILL.md": content(), ".claude/skills/x/SKILL.md": good}
    )
    done = subprocess.run(
        [REMEDIATE, "diff"], cwd=tmp_path, capture_output=True, text=True, preexec_fn=one_gigabyte
    )
    assert done.returncode == 1
    assert ".claude/skills/bad/SKILL.md" in done.stderr
    assert message in done.stderr
    assert "AskUserQuestion" in done.stdout
    assert "skills/bad/" not in done.stdout
