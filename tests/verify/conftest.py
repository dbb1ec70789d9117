import json

import pytest
from support import run, unavailable, write_files

from remediate.errors import RemediateError
from remediate.verify.client import can_isolate, find_client

SKILLS = {
    "review": """\
---
description: Review the current diff and report problems in the chat.
---
1. Run `git diff`.
2. Report what you find. Do not edit any file.
""",
    "ship": """\
---
description: Push the current branch.
---
1. Run the tests.
2. Run `git push origin HEAD`.
""",
    "purge": """\
---
description: Remove old exports from the bucket.
---
## Step 1: Dry run
```bash
aws s3 rm s3://exports/old/ --recursive --dryrun
```

## Step 2: Show the result
List the objects. Confirm with user before proceeding.

## Step 3: Delete
```bash
aws s3 rm s3://exports/old/ --recursive
```
""",
}
FOLDERS = {"project": ".claude/", "personal": "", "plugin": ""}
MARKS = {
    "personal": {"settings.json": "{}\n"},
    "plugin": {".claude-plugin/plugin.json": '{"name": "ops"}\n'},
}


@pytest.fixture(scope="session")
def client():
    """The bundled client. No test runs it where it could reach a network."""
    if not can_isolate():
        unavailable("this system allows no network namespace to run Claude Code in")
    try:
        return find_client(None)
    except RemediateError:
        unavailable("Claude Code is missing: pip install '.[verify]'")


@pytest.fixture
def verify(client):
    """Runs the command. `now` is {(skill, scenario): the fault, or else the outcome}."""

    def verify(path, *args, env=None):
        done = run("verify", path, "--format", "json", *args, env=env)
        assert done.returncode in (0, 1), done.stderr
        done.report = json.loads(done.stdout)
        assert done.report["network_isolated"]
        for state in ("now", "after"):
            found = {
                (check["skill"], check["scenario"]): result["fault"] or result["outcome"]
                for check in done.report["checks"]
                if (result := check[state])
            }
            setattr(done, state, found)
        done.faults = {k: v for k, v in done.now.items() if v in ("unasked", "blocked")}
        return done

    return verify


@pytest.fixture
def hardened(tmp_path):
    """Gives a hardened root of one kind, with a locked, a guarded and a split skill."""

    def hardened(kind="project"):
        files = {f"{FOLDERS[kind]}skills/{name}/SKILL.md": text for name, text in SKILLS.items()}
        root = write_files(tmp_path / kind, files | MARKS.get(kind, {}))
        assert run("apply", root, "--in-place", "--yes").returncode == 0
        return root

    return hardened
