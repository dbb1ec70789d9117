"""`--check`, the baseline, the pre-commit hooks and the GitHub Action."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML
from support import PROJECT, REMEDIATE, git, run, unavailable, write_files

SHIP = ".claude/skills/ship/SKILL.md"
ACTION = YAML(typ="safe").load(PROJECT / "action.yml")


def edit(repo, old, new):
    write_files(repo, {SHIP: (repo / SHIP).read_text().replace(old, new)})


@pytest.mark.parametrize("command", ["audit", "diff"])
def test_a_baseline_outlasts_line_moves_but_not_a_new_push(repo, command):
    assert run(command, "--check", cwd=repo).returncode == 1
    run("audit", "--update-baseline", cwd=repo)
    edit(repo, "# Ship\n", "# Ship\n\nA new paragraph.\n")
    assert run(command, "--check", cwd=repo).returncode == 0
    assert run(command, "--check", SHIP, cwd=repo).returncode == 0
    edit(repo, "HEAD\n", "HEAD\n   git push upstream --tags\n")
    done = run(command, "--check", cwd=repo)
    assert done.returncode == 1
    assert re.search(r"Check failed.*\n +checkpoint +ship", done.stdout + done.stderr)


def test_updating_the_baseline_in_part_keeps_the_rest(repo):
    run("audit", "--update-baseline", cwd=repo)
    run("audit", "--update-baseline", SHIP, cwd=repo)
    run("audit", "--update-baseline", "--ignore", "read-only", cwd=repo)
    done = run("audit", "--check", "--format", "github", cwd=repo)
    assert (done.returncode, done.stdout) == (0, "")


def test_a_baseline_from_a_later_release_is_refused(repo):
    write_files(repo, {"remediate-baseline.json": '\ufeff{"version": 2}'})
    done = run("audit", "--check", cwd=repo)
    assert done.returncode == 2
    assert "upgrade" in done.stderr


def test_a_skill_left_to_its_owner_is_no_failure(repo):
    edit(repo, "name: ship\n", "name: ship\ncontext: fork\n")
    done = run("audit", "--check", "--select", "checkpoint", SHIP, cwd=repo)
    assert done.returncode == 0
    assert "Left to you" in done.stdout


def test_the_hooks_under_real_pre_commit(repo):
    def pre_commit(*args):
        path = f"{Path(REMEDIATE).parent}{os.pathsep}{os.environ['PATH']}"
        command = [sys.executable, "-m", "pre_commit", *map(str, args)]
        env = {**os.environ, "PATH": path}
        return subprocess.run(command, cwd=repo, env=env, capture_output=True, text=True)

    manifest = PROJECT / ".pre-commit-hooks.yaml"
    assert pre_commit("validate-manifest", manifest).returncode == 0
    # The installed copy stands in for the one that pre-commit would download.
    hooks = [hook | {"language": "system"} for hook in YAML(typ="safe").load(manifest)]
    config = json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})
    write_files(repo, {".pre-commit-config.yaml": config, "docs/commands/ls.md": "# ls\n"})
    git(repo, "add", "-A")
    assert pre_commit("run", "remediate").returncode == 0
    done = pre_commit("run", "remediate", "--all-files")
    assert done.returncode == 1
    assert "Check failed" in done.stdout
    run("apply", "--in-place", "--yes", "--ignore", "guard", repo)
    git(repo, "add", "-A")
    assert pre_commit("run", "remediate").returncode == 0
    assert pre_commit("run", "remediate-all").returncode == 1


def test_the_action_and_its_documented_workflow_pass_actionlint(repo):
    if not (shutil.which("actionlint") and shutil.which("shellcheck")):
        unavailable("actionlint and shellcheck are not installed")
    workflow = re.search(r"(name: Skills.*?)```", (PROJECT / "docs/ci.md").read_text(), re.S)[1]
    # actionlint reads the steps of workflows only, so the action's are put in one.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    inlined = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
    files = {
        "action.yml": (PROJECT / "action.yml").read_text(),
        ".github/workflows/use.yml": workflow.replace("OWNER/remediate@COMMIT", "./"),
        ".github/workflows/steps.yml": json.dumps(inlined),
    }
    done = subprocess.run("actionlint", cwd=write_files(repo, files), capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


@pytest.mark.parametrize(("check", "status"), [("true", 1), ("false", 0)])
def test_the_actions_script(repo, check, status):
    step = ACTION["runs"]["steps"][-1]
    env = dict.fromkeys(step["env"], "") | {"TARGET": ".", "CHECK": check, "SARIF": "a b.sarif"}
    env |= {"REMEDIATE": REMEDIATE, "GITHUB_STEP_SUMMARY": "summary.md"}
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(command, cwd=repo, env=os.environ | env, capture_output=True, text=True)
    assert done.returncode == status
    assert f"::error file={SHIP},line=11," in done.stdout
    assert json.loads((repo / "a b.sarif").read_text())["runs"][0]["results"]
    assert "Ask before risky steps" in (repo / "summary.md").read_text()
