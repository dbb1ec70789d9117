"""Small repositories, and the command run on them."""

import json
import subprocess

from support import commit_all, git, run, write_files

from remediate.bulk.workspace import Workspace
from remediate.cli.bulk.standing import render_status

BRANCH = "remediate/harden-skills"
SHIP_PATH = ".claude/skills/ship/SKILL.md"
SHIP = """\
---
name: ship
description: Push the current branch
---

# Ship

## Step 1: Push

```bash
git push origin HEAD
```
"""
CLEAN_UP = """\
---
name: clean-up
description: Remove old exports from the bucket
---

## Step 1: Preview

```bash
aws s3 rm s3://exports/old --recursive --dryrun
```

## Step 2: Delete

```bash
aws s3 rm s3://exports/old --recursive
```
"""
SKILLS = {SHIP_PATH: SHIP}
MORE = {".claude/skills/clean-up/SKILL.md": CLEAN_UP}
NO_SKILLS = {"README.md": "Nothing here.\n"}


def skill_running(*commands):
    return SHIP.replace("git push origin HEAD", "\n".join(commands))


def make_bare(path, files, branch="main"):
    """A remote. Its work tree, from which a test can push more, lies beside its folder."""
    work = commit_all(write_files(work_of(path), files))
    git(work, "branch", "-M", branch)
    git(work, "clone", "-q", "--bare", ".", path)
    git(work, "remote", "add", "origin", path)
    git(path, "config", "uploadpack.allowFilter", "true")
    return path


def work_of(bare):
    return bare.parent.with_name(f"{bare.parent.name}-work") / bare.stem


def push_commit(work, files, branch="main", *flags):
    """What a person does."""
    git(work, "fetch", "-q", "origin", branch)
    git(work, "checkout", "-q", "--detach", "FETCH_HEAD")
    write_files(work, files)
    git(work, "add", "-A")
    git(work, "commit", "-q", *(flags or ("-m", "A person's work")))
    git(work, "push", "-q", "-f", "origin", f"HEAD:refs/heads/{branch}")
    return git(work, "rev-parse", "HEAD").strip()


def heads(repository):
    listed = git(repository, "for-each-ref", "--format=%(refname:strip=2) %(objectname)")
    return dict(line.split() for line in listed.splitlines())


def tree(repository, revision=BRANCH):
    return git(repository, "rev-parse", f"{revision}^{{tree}}").strip()


def tree_of_plain_apply(work):
    """What `remediate apply` commits in a full checkout."""
    done = run("apply", "--yes", "--branch", "expected", cwd=work)
    assert done.returncode == 0, done.stderr
    return tree(work, "expected")


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Bulk:
    """`remediate bulk` with one workspace."""

    def __init__(self, workspace, env=None):
        self.workspace, self.env = workspace, dict(env or {})
        self.said = ""

    def __call__(self, *args, status=0):
        done = run("bulk", *args, "--workspace", self.workspace, env=self.env)
        self.said += done.stdout + done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def prepare(self, *sources):
        self("plan", *sources)
        self("apply", "--yes")

    def all(self, *sources, push=(), status=0):
        self.prepare(*sources)
        return self("push", "--yes", *push, status=status)

    def afresh(self):
        """As the next CI job has it: the same settings, and no memory."""
        return Bulk(self.workspace.with_name(f"{self.workspace.name}+"), self.env)

    def records(self):
        listed = json.loads(render_status(Workspace(self.workspace).records()))["repositories"]
        return {item["name"].rpartition("/")[2].removesuffix(".git"): item for item in listed}

    def stages(self):
        return {name: item["stage"] for name, item in self.records().items()}


def has_object(repository, blob):
    """Without making a partial clone fetch it."""
    command = ["git", "cat-file", "--batch-all-objects", "--batch-check"]
    return blob in subprocess.check_output(command, cwd=repository, text=True)
