"""List the files of a repository that can matter, skipping what git ignores."""

import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from remediate.config.load import FILE_NAME
from remediate.model import Problem

MAX_DEPTH = 64
_NEVER = frozenset({".git", "node_modules", ".venv", "__pycache__", ".tox", "site-packages"})
# What the client itself keeps in a personal root: installed plugins, sessions and caches.
_CLIENT_STATE = frozenset({"plugins", "projects", "file-history", "todos", "debug", "backups"})
_WANTED = (".md", ".MD", ".json", ".yml", ".yaml", ".tmpl", "Jenkinsfile", "Makefile", FILE_NAME)


@dataclass
class Listing:
    """Paths relative to the base, in a stable order. No link is followed."""

    files: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    checkouts: list[str] = field(default_factory=list)  # other git repositories inside this one
    problems: list[Problem] = field(default_factory=list)


def is_personal_root(folder: Path) -> bool:
    if folder.name == ".claude" and folder.parent == Path.home().resolve():
        return True
    configured = os.environ.get("CLAUDE_CONFIG_DIR")
    if configured and folder == Path(configured).resolve():
        return True
    is_other_kind = folder.name.startswith(".") or os.path.exists(folder / ".claude-plugin")
    has_skills = os.path.isdir(folder / "skills") or os.path.isdir(folder / "commands")
    return not is_other_kind and has_skills and os.path.isfile(folder / "settings.json")


def walk(base: Path, top: str) -> Listing:
    listing = Listing()
    ignored = _ignored(base / top)
    prefix = f"{top}/" if top else ""

    def visit(folder: str, in_claude: bool) -> None:
        try:
            with os.scandir(os.path.join(base, folder)) as found:
                entries = sorted(found, key=lambda entry: entry.name)
        except OSError as error:
            reason = f"cannot be listed ({error.strerror}); fix that and run again"
            listing.problems.append(Problem(folder.rstrip("/"), reason))
            return
        names = {entry.name for entry in entries}
        if ".git" in names and folder != prefix:
            listing.checkouts.append(folder[:-1])
            if "/skills/" not in f"/{folder[len(prefix) :]}":
                return
        is_personal = "plugins" in names or "projects" in names
        is_personal = is_personal and is_personal_root(base / folder)
        for entry in entries:
            name = entry.name
            path = folder + name
            kept = in_claude or name == ".claude"
            if not kept and path[len(prefix) :] in ignored:
                continue
            if entry.is_symlink():
                listing.links.append(path)
            elif not entry.is_dir():
                if name.endswith(_WANTED):
                    listing.files.append(path)
            elif name in _NEVER or (is_personal and name in _CLIENT_STATE):
                continue
            elif path.count("/") >= MAX_DEPTH:
                reason = f"is over {MAX_DEPTH} folders deep; point remediate at it directly"
                listing.problems.append(Problem(path, reason))
            else:
                visit(f"{path}/", kept)

    visit(prefix, (base / top).name == ".claude")
    return listing


def _ignored(top: Path) -> frozenset[str]:
    if not os.path.exists(top / ".git"):
        return frozenset()
    # A repository's own settings could name a program for git to run as its file monitor.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--ignored"]
    command += ["--exclude-standard", "--directory"]
    try:
        done = subprocess.run(command, cwd=top, capture_output=True, check=False)
    except FileNotFoundError:
        return frozenset()
    paths = (os.fsdecode(path).rstrip("/") for path in done.stdout.split(b"\0"))
    # git also lists a folder whose only content is ignored, which may be a `.claude/`.
    return frozenset(path for path in paths if not os.path.isdir(top / path / ".claude"))
