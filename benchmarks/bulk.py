"""Time `remediate bulk` from plan to pushed branches, beside all-repos doing the same job.

    python benchmarks/bulk.py            200 repositories with both tools, then 2,000 with ours
    python benchmarks/bulk.py --large 0  without the long run

Needs Linux, and all-repos (from PyPI) in this Python or in the one given to --all-repos-python.
Exits 1 if a target is missed. Each repository has its own mix of 6 sample skills, and 30 other
files. Both tools get the same number of jobs, and each its own copy of the remotes.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from trees import SAMPLES
from usage import children_cpu, megabytes

REMEDIATE = str(Path(sys.executable).with_name("remediate"))
BRANCH = "remediate/harden-skills"
JOBS = "8"

# all-repos commits only the files that git knows, so the fixer has to add the new ones.
FIXER = """\
import argparse, sys
from all_repos import autofix_lib

def fix():
    autofix_lib.run(sys.argv[1], "apply", "--in-place", "--yes")
    autofix_lib.run("git", "add", "--all")

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    autofix_lib.add_fixer_args(parser)
    repos, config, commit, settings = autofix_lib.from_cli(
        parser.parse_args(sys.argv[2:]), msg="Harden skills", branch_name="harden",
        find_repos=lambda c: [f"{c.output_dir}/{name}" for name in c.get_cloned_repos()],
    )
    autofix_lib.fix(repos, apply_fix=fix, config=config, commit=commit, autofix_settings=settings)
"""
PUSHER = """\
import collections
from all_repos import autofix_lib

Settings = collections.namedtuple("Settings", ())

def push(settings, branch_name):
    autofix_lib.run("git", "push", "--quiet", "origin", "HEAD:refs/heads/%s")
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.1f} s ({self.cpu_seconds:.1f} s of CPU), {self.megabytes:.0f} MB"


def make_remotes(folder: Path, number: int) -> None:
    skills = sorted((SAMPLES / "project/.claude/skills").iterdir())
    for index in range(number):
        chance = random.Random(index)
        files = {f"src/part{n // 10}/f{n}.py": chance.randbytes(1000).hex() for n in range(30)}
        for skill in chance.sample(skills, 6):
            text = (skill / "SKILL.md").read_text("utf-8") + f"\nOwned by team {index}.\n"
            files[f".claude/skills/{skill.name}/SKILL.md"] = text
        script = "commit refs/heads/main\ncommitter A <a@example.com> 0 +0000\ndata 5\nStart\n"
        for name, text in files.items():
            script += f"M 100644 inline {name}\ndata {len(text.encode())}\n{text}\n"
        path = folder / f"repo{index:04}.git"
        subprocess.run(["git", "init", "-q", "--bare", "--template=", "-bmain", path], check=True)
        command = ["git", "-C", path, "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet"]
        subprocess.run(command, input=script.encode(), check=True)


def measure(folder: Path, *commands: list[str]) -> Cost:
    os.sync()
    start, cpu_before, peak = time.monotonic(), children_cpu(), 0.0
    for command in commands:
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        while process.returncode is None:
            try:
                process.wait(0.5)
            except subprocess.TimeoutExpired:
                peak = max(peak, megabytes(process.pid))
        if process.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{(folder / 'log').read_text()[-2000:]}")
    return Cost(time.monotonic() - start, children_cpu() - cpu_before, peak)


def run_bulk(folder: Path) -> Cost:
    bulk = [REMEDIATE, "bulk"]
    return measure(
        folder,
        [*bulk, "plan", "remotes", "--jobs", JOBS],
        [*bulk, "apply", "--yes", "--jobs", JOBS],
        [*bulk, "push", "--yes", "--no-pr", "--jobs", JOBS],
    )


def run_all_repos(folder: Path, python: str) -> Cost:
    remotes = {path.stem: str(path) for path in (folder / "remotes").iterdir()}
    config = {"output_dir": "clones", "push": "pusher", "push_settings": {}}
    config |= {"source": "all_repos.source.json_file", "source_settings": {"filename": "list"}}
    files = {"list": json.dumps(remotes), "all-repos.json": json.dumps(config)}
    for name, text in (files | {"fixer.py": FIXER, "pusher.py": PUSHER % BRANCH}).items():
        (folder / name).write_text(text)
    (folder / "all-repos.json").chmod(0o600)
    return measure(
        folder,
        [python, "-m", "all_repos.clone", "--jobs", JOBS],
        [python, "fixer.py", REMEDIATE, "--jobs", JOBS],
    )


def pushed_trees(folder: Path) -> list[str]:
    """A missing branch is an error."""
    return [
        subprocess.check_output(["git", "-C", path, "rev-parse", f"{BRANCH}^{{tree}}"], text=True)
        for path in sorted((folder / "remotes").iterdir())
    ]


def compare(home: Path, small: int, large: int, python: str) -> dict[str, bool]:
    make_remotes(home / "ours/remotes", small)
    shutil.copytree(home / "ours", home / "theirs")
    print(f"remediate bulk, {small:5,}: {(ours := run_bulk(home / 'ours'))}")
    print(f"all-repos,      {small:5,}: {(theirs := run_all_repos(home / 'theirs', python))}")
    share = ours.seconds / theirs.seconds
    targets = {
        "both push the same files": pushed_trees(home / "ours") == pushed_trees(home / "theirs"),
        f"{ours.seconds:.1f} s is under 60 s": ours.seconds < 60,
        f"{share:.2f} of all-repos' time is at most 0.5": share <= 0.5,
    }
    if large:
        make_remotes(home / "large/remotes", large)
        print(f"remediate bulk, {large:5,}: {(many := run_bulk(home / 'large'))}")
        review = measure(home / "large", [REMEDIATE, "bulk", "diff", "--all", "--html", "all.html"])
        print(f"its review page:       {review}")
        growth, allowed = many.seconds / ours.seconds, 1.1 * large / small
        peak = max(many.megabytes, review.megabytes)
        targets[f"{large:,} branches are pushed"] = len(pushed_trees(home / "large")) == large
        targets[f"{growth:.1f} times as long is at most {allowed:.0f}"] = growth <= allowed
        targets[f"{peak:.0f} MB is under 500 MB"] = peak < 500
    return targets


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--small", type=int, default=200)
    parser.add_argument("--large", type=int, default=2000)
    parser.add_argument("--all-repos-python", default=sys.executable)
    args = parser.parse_args()
    if subprocess.run([args.all_repos_python, "-c", "import all_repos"]).returncode:
        sys.exit("all-repos is missing; run `pip install all-repos`")
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory(prefix="bulk-benchmark-") as home:
        Path(home, ".gitconfig").write_text("[user]\nname = A\nemail = a@example.com\n")
        kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        os.environ.clear()
        os.environ.update(kept, HOME=home, GIT_CONFIG_NOSYSTEM="1")
        targets = compare(Path(home), args.small, args.large, args.all_repos_python)
    for target, is_met in targets.items():
        print("met:   " if is_met else "MISSED:", target)
    sys.exit(0 if all(targets.values()) else 1)


if __name__ == "__main__":
    main()
