"""The folders of skills that speed.py times. Each function fills a folder and returns it."""

import shutil
import subprocess
from itertools import cycle, islice
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[1] / "sample_skills"

_STEPS = (
    "Read `src/part_{n}.py`, and note what the change does to its callers and to the tests.\n\n"
    "```bash\ngit log --oneline -n 20 -- src/part_{n}.py\n```",
    "Show the summary for part {n}, with every file that it touches.\n"
    "Confirm with the user before you go on.",
    "Send the branch for review, and keep its address for the report.\n\n"
    "```bash\ngit push origin part-{n}\n```",
    "Update the notes on part {n}, then deploy it to staging. If that fails, go back to step {n}.",
    "Roll the new version out, and wait until each of its pods is ready.\n\n"
    "```bash\nkubectl apply -f part-{n}.yaml\nkubectl delete pod old-{n}\n```",
)
_QUIET_STEPS = 45  # between each run of risky ones
_SENTENCES = "Each part has an owner, who reads `CHANGES` and knows what it is for. "
_FUNCTION = '''
def publish_{n}(folder, dry_run=False):
    """Build one part, and send it to the remote."""
    names = sorted(path.name for path in Path(folder).iterdir() if path.is_file())
    Path(folder, "index-{n}.txt").write_text("\\n".join(names))
    if not dry_run:
        subprocess.run(["git", "push", "origin", "part-{n}"], check=True)
    return len(names)
'''


def git(folder: Path, *words: str) -> None:
    subprocess.run(["git", *words], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def _copy(source: Path, folder: Path) -> Path:
    return shutil.copytree(source, folder, symlinks=True)


def copies(corpus: Path, folder: Path, count: int) -> Path:
    for repository in filter(Path.is_dir, corpus.iterdir()):
        for n in range(count):
            _copy(repository, folder / f"{repository.name}-{n}")
    return folder


def samples(folder: Path) -> Path:
    return _committed(_copy(SAMPLES, folder))


def one_skill(folder: Path) -> Path:
    """A skill that needs a checkpoint and the guard."""
    return _committed(long_skill(folder, len(_STEPS)))


def many_skills(folder: Path, count: int) -> Path:
    """The samples over and over, each copy with a name and a last line of its own."""
    for n, source in enumerate(islice(cycle(sorted(SAMPLES.rglob("SKILL.md"))), count)):
        old, new = source.parent.name, f"{source.parent.name}-{n}"
        path = _copy(source.parent, folder / ".claude/skills" / new) / "SKILL.md"
        text = path.read_text("utf-8").replace(f"name: {old}", f"name: {new}")
        path.write_text(f"{text}\nThis is for team {n}.\n", "utf-8")
    return folder


def long_skill(folder: Path, steps: int) -> Path:
    texts = enumerate(islice(cycle(_STEPS + _STEPS[:1] * _QUIET_STEPS), steps), 1)
    _skill(
        folder, "ship", "\n\n".join(f"## Step {n}: Part {n}\n\n{t.format(n=n)}" for n, t in texts)
    )
    return folder


def largest_skill(corpus: Path, folder: Path, times: int) -> Path:
    text = max(corpus.rglob("SKILL.md"), key=lambda path: path.lstat().st_size).read_text("utf-8")
    _skill(folder, "ship", text.partition("\n---\n")[2] * times)
    return folder


def long_line(folder: Path, characters: int) -> Path:
    _skill(folder, "ship", f"1. {_SENTENCES * (characters // len(_SENTENCES))}Run `git push`.")
    return folder


def with_scripts(folder: Path, count: int) -> Path:
    """Each skill runs a script of its own, of about 200 lines."""
    for n in range(count):
        home = _skill(folder, f"ship-{n}", "1. Run `python3 ${CLAUDE_SKILL_DIR}/ship.py`.")
        functions = "\n".join(_FUNCTION.format(n=f"{n}_{part}") for part in range(22))
        (home / "ship.py").write_text(f"import subprocess\nfrom pathlib import Path\n{functions}")
    return folder


def crowded(folder: Path, files: int, name: str) -> Path:
    """One skill beside many other files, in the folder `name`; git ignores one called "ignored"."""
    for n in range(files):
        path = folder / name / f"package-{n // 1000}" / f"part-{n // 20}" / f"file-{n}.js"
        if n % 20 == 0:
            path.parent.mkdir(parents=True)
        path.touch()
    (folder / ".gitignore").write_text("ignored/\n")
    return one_skill(folder)


def _skill(folder: Path, name: str, body: str) -> Path:
    home = folder / ".claude/skills" / name
    home.mkdir(parents=True)
    header = f"---\nname: {name}\ndescription: Push and deploy each part of a release.\n---\n"
    (home / "SKILL.md").write_text(f"{header}\n# Ship\n\n{body}\n", "utf-8")
    return home


def _committed(folder: Path) -> Path:
    git(folder, "init", "-q", "-b", "main")
    git(folder, "config", "user.name", "Benchmark")
    git(folder, "config", "user.email", "benchmark@example.invalid")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Add skills")
    return folder
