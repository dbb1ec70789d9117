"""The guard, as `apply` installs it, on the oldest Python and the newest."""

import json
import os
import subprocess
import sys

import pytest
from support import PROJECT, run

pytestmark = pytest.mark.parametrize("version", ["3.9", "3.15"])

JUDGE = """
import json, sys
sys.path.insert(0, sys.argv[1])
from remediate.shell.catalogue import judge
from remediate.shell.commands import read_commands
for text in json.load(sys.stdin):
    print([rule.id for rule in map(judge, read_commands(text)) if rule])
"""


@pytest.fixture
def hardened(project):
    assert run("apply", "--in-place", "--yes", cwd=project).returncode == 0
    return project


def test_the_hook_answers(version, hardened, find_python, tmp_path):
    (tmp_path / "python3").symlink_to(find_python(f"python{version}"))
    settings = json.loads((hardened / ".claude/settings.json").read_bytes())
    hook = settings["hooks"]["PreToolUse"][-1]["hooks"][0]["command"]
    env = {
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "CLAUDE_PROJECT_DIR": str(hardened),
    }

    def verdict(command):
        call = json.dumps({"hook_event_name": "PreToolUse", "tool_input": {"command": command}})
        done = subprocess.run(hook, shell=True, input=call, env=env, text=True, capture_output=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout and json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"]

    assert verdict("sh -c 'git push --force origin main'") == "deny"
    assert verdict("git push origin HEAD") == "ask"
    assert verdict("git push --dry-run") == ""
    bytecode = f"policy.cpython-{version.replace('.', '')}.pyc"
    assert list(tmp_path.rglob(bytecode)), "another Python ran the guard"


def test_every_listed_command_is_judged_as_on_this_python(version, hardened, find_python):
    lines = (PROJECT / "tests/shell/verdicts.txt").read_text("utf-8").splitlines()
    texts = json.dumps([line.partition(" ")[2].replace("⏎", "\n") for line in lines])
    arguments = ["-I", "-S", "-B", "-c", JUDGE, hardened / ".claude/hooks"]
    theirs, ours = (
        subprocess.check_output([python, *arguments], input=texts, text=True).splitlines()
        for python in (find_python(f"python{version}"), sys.executable)
    )
    assert theirs == ours
    assert len(set(ours)) > 50
