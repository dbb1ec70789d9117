"""The example workflow of the manual."""

import os
import shutil
import subprocess
from pathlib import Path

import yaml
from bulk.fleet import SKILLS
from bulk.mocks import TOKEN
from support import PROJECT, REMEDIATE, unavailable

WORKFLOW = PROJECT / "docs/bulk-workflow.yml"


def test_actionlint_accepts_it():
    if not shutil.which("actionlint"):
        unavailable("actionlint is not on PATH")
    subprocess.run(["actionlint", WORKFLOW], check=True)


def test_its_steps_open_one_pull_request_in_each_repository(github, tmp_path):
    for name in "abc":
        github.add(name, SKILLS)
    workflow = yaml.safe_load(WORKFLOW.read_text())
    env = os.environ | workflow["env"] | {"GITHUB_SERVER_URL": github.url, "SHARDS": "2"}
    env["PATH"] = f"{Path(REMEDIATE).parent}:{env['PATH']}"
    for name, job in workflow["jobs"].items():
        assert job["strategy"]["matrix"]["shard"] == [*range(1, workflow["env"]["SHARDS"] + 1)]
        for shard in "12":
            (runner := tmp_path / name / shard).mkdir(parents=True)
            known = {"GH_TOKEN": TOKEN, "SHARD": shard}
            for step in job["steps"][1:]:  # the first installs remediate
                if "download-artifact" in step.get("uses", ""):
                    shutil.move(tmp_path / "plan" / shard / "workspace.tgz", runner)
                    shutil.rmtree(tmp_path / "plan" / shard)
                own = {key: known[key] for key in step.get("env", ())} | {"HOME": str(runner)}
                script = ["bash", "-ec", step.get("run", "")]
                subprocess.run(script, cwd=runner, env=env | own, check=True)
    assert sorted(pull["project"] for pull in github.pulls) == ["acme/a", "acme/b", "acme/c"]
    assert len(github.sent("GET", "/pulls")) == 3  # no repository was in both shards
