"""Time whole processes, in turn with the peers, and print medians, ratios and peak memory.

    python benchmarks/speed.py [CORPUS] [--quick] [--only WORD]

CORPUS is a folder of repositories; it is only read. The peers are agnix and skillsaw, from the
`bench` extra or on PATH. Memory is that of all of a run's processes together, on Linux only.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import trees
from usage import children_cpu, megabytes

PROGRAMS = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
DIFF = ("remediate", "diff", ".")
AGNIX = ("agnix", "--fix-unsafe", "--dry-run", ".")
SKILLSAW = ("skillsaw", "lint", ".")
API = ("python", "-c", "import remediate; remediate.plan('.').changes")
FORMATS = ("text", "json", "markdown", "sarif", "github")


class Job(NamedTuple):
    label: str
    folder: Path
    command: Sequence[str] = DIFF
    reset: Callable[[], object] = lambda: None  # undoes a run, and is not timed


class Row(NamedTuple):
    """Our job, and those that it is compared with."""

    job: Job
    others: Sequence[Job] = ()
    runs: int = 9


class Run(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def rows(scratch: Path, corpus: Path | None) -> Iterator[tuple[str, Callable[[], list[Row]]]]:
    """Groups of rows by name. A group's trees are made only if it is run."""
    samples = trees.samples(scratch / "samples")
    one = trees.one_skill(scratch / "one")

    def against_peers(job: Job, runs: int, peers=(AGNIX, SKILLSAW)) -> Row:
        return Row(job, [Job(peer[0], job.folder, peer) for peer in peers], runs)

    def tenfold(label: str, make: Callable[[Path, int], Path], size: int, runs=3) -> Row:
        large, small = (make(Path(tempfile.mkdtemp(dir=scratch)), n) for n in (size, size // 10))
        return Row(Job(f"diff, {size:,} {label}", large), [Job("a tenth", small)], runs)

    def peers() -> list[Row]:
        skill = next(one.rglob("SKILL.md")).relative_to(one)
        check = (*DIFF[:2], "--check", skill)
        hardened = trees.one_skill(scratch / "hardened")
        run(Job("apply", hardened, ("remediate", "apply", "--yes", "--in-place")))
        return [
            against_peers(Job("diff, the samples", samples), 9),
            against_peers(Job("diff --check, one skill to harden", one, check), 9),
            against_peers(Job("diff --check, one hardened skill", hardened, check), 9),
        ]

    def growth() -> list[Row]:
        return [
            tenfold("skills in one root", trees.many_skills, 2000),
            tenfold("steps in one skill", trees.long_skill, 10_000),
            tenfold("characters in one line", trees.long_line, 3_000_000),
            tenfold("skills with a Python script", trees.with_scripts, 100),
        ]

    def crowds() -> list[Row]:
        return [
            Row(
                Job(f"diff, 100,000 {name} files", trees.crowded(scratch / name, 100_000, name)),
                [Job("none", one)],
            )
            for name in ("ignored", "tracked")
        ]

    yield "peers", peers
    yield "commands", lambda: commands("the samples", samples, scratch, 5)
    yield "growth", growth
    yield "crowds", crowds
    if corpus:
        yield "corpus", lambda: [against_peers(Job("diff, the corpus", corpus), 3, [AGNIX])]
        yield (
            "tenfold",
            lambda: [
                tenfold("times the largest skill", partial(trees.largest_skill, corpus), 10),
                tenfold("times the corpus", partial(trees.copies, corpus), 10, runs=1),
            ],
        )
        yield (
            "large",
            lambda: commands("the corpus", trees.copies(corpus, scratch / "copy", 1), scratch, 1),
        )


def commands(label: str, folder: Path, scratch: Path, runs: int) -> list[Row]:
    skill = min(folder.rglob("SKILL.md")).relative_to(folder)
    undo = Job("undo", folder, ("remediate", "undo"))
    listed = {
        **{f"audit, {form}": ("remediate", "audit", "--format", form) for form in FORMATS},
        "explain": ("remediate", "explain", skill),
        "diff --html": (*DIFF, "--html", scratch / "page.html"),
        "the Python API": API,
    }
    jobs = [Job(f"{name}, {label}", folder, command) for name, command in listed.items()]
    apply = ("remediate", "apply", "--yes")
    jobs.append(
        Job(f"apply --in-place, {label}", folder, (*apply, "--in-place"), lambda: run(undo))
    )
    if (folder / ".git").exists():
        drop = ("branch", "-qD", "remediate/harden-skills")
        jobs.append(Job(f"apply, {label}", folder, apply, lambda: trees.git(folder, *drop)))
    return [Row(job, runs=runs) for job in jobs]


def run(job: Job, *, watch: bool = False) -> Run:
    """Watching the memory takes time, so such a run only serves as the warm-up."""
    program = shutil.which(job.command[0], path=PROGRAMS)
    if program is None:
        sys.exit(f"{job.command[0]} is not installed; run `pip install -e '.[bench]'`")
    with tempfile.TemporaryFile() as output:
        peak, used, start = 0.0, children_cpu(), time.perf_counter()
        command = [program, *job.command[1:]]
        process = subprocess.Popen(
            command, cwd=job.folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        while watch and process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep((time.perf_counter() - start) / 100)
        status = process.wait()
        done = Run(time.perf_counter() - start, children_cpu() - used, peak)
        # 1 is how `--check` and the peers say that they found something.
        if status not in (0, int("--check" in command or job.command in (AGNIX, SKILLSAW))):
            output.seek(0)
            sys.exit(f"{job.label} ended with {status}: {output.read()[-500:].decode()}")
    job.reset()
    return done


def measure(row: Row, *, quick: bool) -> str:
    """A quick measure is the warm-up alone."""
    jobs = [row.job, *row.others]
    first = [run(job, watch=True) for job in jobs]
    rounds = [first] if quick else [[run(job) for job in jobs] for _ in range(row.runs)]
    wall, *others = (median(one.wall for one in runs) for runs in zip(*rounds, strict=True))
    cpu = median(runs[0].cpu for runs in rounds)
    ratios = "; ".join(
        f"{wall / theirs:.2f} × {job.label} ({theirs:.2f} s)"
        for job, theirs in zip(row.others, others, strict=True)
    )
    return f"| {row.job.label} | {wall:.2f} | {cpu:.2f} | {first[0].megabytes:.0f} | {ratios} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", nargs="?", type=lambda path: Path(path).resolve(strict=True))
    parser.add_argument("--quick", action="store_true", help="run each command once")
    parser.add_argument(
        "--only",
        action="append",
        choices=("peers", "commands", "growth", "crowds", "corpus", "tenfold", "large"),
        help="run this group of rows alone; the last three need CORPUS",
    )
    arguments = parser.parse_args()
    print("| Work | Wall, s | CPU, s | Memory, MB | Against |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch  # the user's own settings would change the work
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        for name, group in rows(Path(scratch), arguments.corpus):
            if name in (arguments.only or [name]):
                for row in group():
                    print(measure(row, quick=arguments.quick), flush=True)


if __name__ == "__main__":
    main()
