"""Actions behind scripts, task runners and linked files."""

import pytest
from hardening import Result, skill

FOLDER = ".claude/skills/x"


def risks(step, files):
    report = Result(skill(f"1. {step}\n2. Report.\n", "Check the status."), files).report
    return report, [(risk.kind, risk.evidence.where) for risk in report.risks]


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("import subprocess as sp\nsp.run(['git', 'push', remote])", "push"),
        ("from os import system\nsystem(f'aws s3 rm s3://{bucket}/x')", "delete"),
        ("from subprocess import run; c = ['kubectl', 'delete', 'ns', n]\nrun(c)", "delete"),
        ("import requests as r\nr.delete(url)", "delete"),
        ("import httpx; c = httpx.Client()\nc.post(WEBHOOK_URL, json={})", "send"),
        ("import boto3; s3 = boto3.client('s3')\ns3.delete_object(Key=k)", "delete"),
        ("import psycopg\ncursor.execute('UPDATE users SET a = 1')", "data"),
    ],
)
def test_a_python_script_acts(source, kind):
    files = {f"{FOLDER}/s.py": source}
    assert risks("Run `python3 ${CLAUDE_SKILL_DIR}/s.py`.", files)[1] == [
        (kind, f"{FOLDER}/s.py:2")
    ]


@pytest.mark.parametrize(
    ("name", "source", "skill_class"),
    [
        (
            "s.py",
            "import subprocess\nsubprocess.run(['git', 'log'])\nprint('git push')",
            "read-only",
        ),
        ("s.py", "import requests\nrequests.post('https://example.com/login')", "read-only"),
        ("s.py", "import json\njson.load(open('a.json', 'r'))", "read-only"),
        ("s.py", "with open(out, 'w') as f:\n    f.write('x')", "local-write"),
        ("s.py", "import subprocess\ndef broken(:", "unknown"),
        ("s.py", "import shutil\nx = " + "[" * 5000 + "]" * 5000, "unknown"),
        ("s.sh", "sh ${CLAUDE_SKILL_DIR}/s.sh\n", "read-only"),
        ("s.js", "console.log(1)", "unknown"),
    ],
    ids=range(8),
)
def test_a_script_decides_the_class(name, source, skill_class):
    report, found = risks(f"Run `${{CLAUDE_SKILL_DIR}}/{name}`.", {f"{FOLDER}/{name}": source})
    assert (report.skill_class, found) == (skill_class, [])


def test_a_script_that_needs_a_switch_acts_only_with_it():
    files = {f"{FOLDER}/s.sh": 'case "$1" in --apply) git push ;; esac\n'}
    assert risks("Run `sh s.sh`.", files)[1] == []
    assert risks("Run `sh s.sh --apply`.", files)[1] == [("push", f"{FOLDER}/s.sh:1")]


@pytest.mark.parametrize(
    ("command", "file", "text", "line"),
    [
        ("make ship", "Makefile", "ship: up\n\t@echo done\nup:\n\t@git push\n", 4),
        ("just ship", "justfile", "ship:\n    git push\n", 2),
        ("npm run ship", "package.json", '{"scripts": {\n"ship": "git push"}}', 2),
    ],
)
def test_a_task_is_read(command, file, text, line):
    assert risks(f"Run `{command}`.", {file: text})[1] == [("push", f"{file}:{line}")]


def test_a_task_is_judged_by_its_name_only_where_it_cannot_be_read():
    assert [kind for kind, _ in risks("Run `make wipe-cdn`.", {})[1]] == ["delete"]
    assert risks("Run `make wipe-cdn`.", {"Makefile": "wipe-cdn:\n\techo soon\n"})[1] == []


@pytest.mark.parametrize(
    "command",
    [
        ". /etc/os-release",
        "source deploy-vars.sh",
        "lsb_release -cs",
        "chown deploy app",
        "browser find submit --all",
        "./wait-for-deploy.sh",
        "hugo new post",
        "curl -X DELETE http://[::1]:3000/items/1",
    ],
)
def test_a_risky_word_in_a_harmless_command_is_no_action(command):
    assert risks(f"Run:\n   ```sh\n   {command}\n   ```", {})[1] == []


@pytest.mark.parametrize("script", ["deploy-and-wait.sh", "extract_and_upload.sh", "deploy-new.sh"])
def test_a_name_that_looks_and_also_acts_is_an_action(script):
    assert risks(f"Run `./{script}`.", {})[1]


def test_an_unknown_wrapper_is_listed_and_the_config_teaches_it():
    report, found = risks("Run `./ops/go now`.", {})
    assert (found, len(report.unknown_commands)) == ([], 1)
    config = '[[command]]\nmatch = "ops/go *"\nverdict = "ask"\n'
    assert risks("Run `./ops/go now`.", {"remediate.toml": config})[1]


def test_a_linked_file_acts_when_a_step_follows_it():
    files = {f"{FOLDER}/ship.md": "1. Run `git push`.\n"}
    assert risks("Follow [ship](ship.md).", files)[1] == [("push", f"{FOLDER}/ship.md:1")]
    assert risks("Background is in [ship](ship.md).", files)[1] == []
