import pytest
from support import commit_all, write_files

SKILLS = {
    "ship": """\
---
name: ship
description: Push the current branch
---
# Ship

1. Run the tests.
2. Push the branch:

   ```bash
   git push origin HEAD
   ```
""",
    "inspect": """\
---
name: inspect
description: Analyse the build logs and explain why a build failed
---
# Inspect

This skill is read-only. Do not modify any files.

1. Read the log with `cat build.log`.
2. Search for errors with `grep -n error build.log`.
3. Report your findings in the chat.
""",
    "infra": """\
---
name: infra
description: Roll out the infrastructure
---
# Infra

## Step 1: Preview

```bash
terraform plan
```

## Step 2: Show the plan

Show the plan to the user. Confirm with user before proceeding.

## Step 3: Apply

```bash
terraform apply -auto-approve
```
""",
}


@pytest.fixture
def repo(tmp_path):
    """A project with one skill to split, one to lock and one that needs a checkpoint."""
    files = {f".claude/skills/{name}/SKILL.md": text for name, text in SKILLS.items()}
    return commit_all(write_files(tmp_path / "repo", files))
