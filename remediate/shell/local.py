"""What a command that the catalogue does not stop does to the working tree, from `local.txt`.

Only planning asks that, so neither file is copied with the guard.
"""

from __future__ import annotations

import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from .catalogue import is_preview, operands
from .commands import Command
from .entries import entry
from .wrappers import SCRIPTS

_NAMED_KINDS = ("delete", "deploy", "publish", "push", "data", "device", "send")
_TEMPORARY = re.compile(r"^/dev/|\b(?:te?mp(?!l)|cache|scratch)|te?mp(?:\b|_|dir|file)", re.I)
_AFTERWARDS = re.compile(r"post(?=[-_](?:task|tool|edit|install|merge|build|deploy|process))")
LIVE_FLAGS = ("--execute", "--confirm", "--apply")  # that turn a dry run into the real one
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_PREVIEWS = frozenset({"plan", "preview"})
_LISTING = frozenset({"-l", "--list", "--contains", "--merged", "--points-at", "--sort"})
_FEW_RULES = 2
_FILE_TOOLS = ("mkdir", "touch", "cp", "mv", "rm", "rmdir", "ln", "tee")


@cache
def _classes() -> dict[str, set[str]]:
    classes: dict[str, set[str]] = {}
    for line in Path(__file__).with_name("local.txt").read_text("utf-8").splitlines():
        name, *words = line.split() or ["#"]
        classes.setdefault(name, set()).update(words)
    return classes


def is_known(program: str) -> bool:
    return _is_listed(program) or bool(entry(program).name) or program.startswith("python")


@cache
def is_little_known(program: str) -> bool:
    """Whether the catalogue says so little of a program that its subcommands' names are a guide."""
    known = entry(program)
    if _is_listed(program) or known.language or known.runs:
        return False
    return len(known.rules) <= _FEW_RULES


@cache
def _is_listed(program: str) -> bool:
    return any(program in _classes()[name] for name in ("reads", "writes", "tasks"))


def is_temporary(path: str) -> bool:
    return _TEMPORARY.search(path) is not None


def touches_files(command: Command) -> bool:
    """Whether the client would see a file write in it, of a temporary file too."""
    return bool(command.writes) or command.program in _FILE_TOOLS or "-i" in command.args[:2]


def writes_files(command: Command) -> bool:
    """Whether it changes a lasting file on this machine."""
    if command.remote:
        return False
    if not all(map(is_temporary, command.writes)):
        return True
    writes, program = _classes()["writes"], command.program
    if program == "curl" and "-o" in command.args[:-1]:
        return not is_temporary(command.args[command.args.index("-o") + 1])
    if program == "git" and operands(command)[:1] == ["tag"]:
        return bool(operands(command)[1:]) and _LISTING.isdisjoint(command.args)
    if program in writes:
        return not any(map(is_temporary, command.args))
    listed = (w for w in command.args if f"{program}:{w}" in writes or f"*:{w}" in writes)
    return any(word[:1] == "-" or word in operands(command)[:1] for word in listed)


def generates(command: Command) -> bool:
    """Whether it is a task such as `db:generate`, whose files may be lasting ones."""
    return "generate" in _words((task_of(command),))


def only_syncs(command: Command) -> bool:
    """Whether all that it changes is which commit is checked out."""
    is_git = command.program == "git" and {"-b", "-c", "--"}.isdisjoint(command.args)
    return is_git and operands(command)[:1] in (["checkout"], ["switch"], ["pull"])


def serves(kind: str, command: Command) -> bool:
    """Whether it is an action of this kind, given that its skill is there to take one."""
    listed = _classes().get(f"job-{kind}", ())
    scripts = [word for word in command.args if word.endswith(SCRIPTS)]
    names = (path.rpartition("/")[2] for path in (command.script, *scripts))
    words = [*command.args, *_words((task_of(command), *names))]
    is_listed = any(f"{command.program}:{w}" in listed or f"*:{w}" in listed for w in words)
    return is_listed and (command.program == "git" or may_act(command))


def may_act(command: Command) -> bool:
    """False for what only reads, previews, builds or changes local files."""
    classes, program = _classes(), command.program
    if program == "git" or program in classes["reads"] or program in classes["writes"]:
        return False
    task = task_of(command)
    names = [task] if task else [command.script.rpartition("/")[2], *operands(command)[:2]]
    return not looks_like_preview(command) and not is_harmless_name(*names)


def task_of(command: Command) -> str:
    """The task that a task runner is asked for, or ""."""
    if command.program not in _classes()["tasks"]:
        return ""
    names = (word for word in operands(command) if word not in ("run", "run-script"))
    task = next((name for name in names if "=" not in name), "")
    return "" if task in _classes()["built-in"] and command.program in _PACKAGE_MANAGERS else task


def is_harmless_name(*names: str) -> bool:
    return not _classes()["harmless"].isdisjoint(_words(names))


def is_harmless_skill_name(name: str) -> bool:
    """`build-and-deploy` does both, and `deploy-dev` deploys all the same."""
    return is_harmless_name(name.rpartition("-and-")[2].removesuffix("-dev"))


def kind_of_name(*names: str) -> str:
    """The kind of action that names such as `deploy-prod` or `send_message` tell of, or ""."""
    heads = (word for name in names for word in _words((name,))[:1])
    only_looks = not _classes()["looking"].isdisjoint(heads) and "and" not in _words(names)
    return "" if only_looks or is_harmless_name(*names) else _kind_in(*names)


def _kind_in(*names: str) -> str:
    words = _words(names)
    return next((kind for kind in _NAMED_KINDS if not _classes()[kind].isdisjoint(words)), "")


def looks_like_preview(command: Command) -> bool:
    """A dry run, or the `plan` of any program."""
    following = dict(pairwise([*command.args, "-"]))  # after a `--` too
    is_flagged = "--dry-run" in following or following.get("--plan", "").startswith("-")
    return is_flagged or is_preview(command) or not _PREVIEWS.isdisjoint(operands(command)[:2])


def is_switched_on(command: Command) -> bool:
    return any(flag in command.args for flag in LIVE_FLAGS)


def goes_ahead(command: Command) -> bool:
    """Whether it has a flag by which a program that only looks is told to act."""
    return is_switched_on(command) or not _classes()["acting"].isdisjoint(command.args)


def is_slight(command: Command) -> bool:
    flags = {word.partition("=")[0] for word in command.args if word.startswith("--")} - {"--repo"}
    slight = _classes()["slight"]
    return (command.program in slight and not command.remote) or (bool(flags) and flags <= slight)


def kind_of_real_run(command: Command) -> str:
    """What a program does once it is out of its dry run, as far as its words tell."""
    flags = [word for word in command.args if word.startswith("--")]
    return _kind_in(command.script or command.program, *operands(command)[:3], *flags) or "deploy"


def is_changing_name(*names: str) -> bool:
    return not _classes()["changing"].isdisjoint(_words(names)) and not is_harmless_name(*names)


def kind_of_tool(name: str) -> str:
    """The same for an MCP tool, which acts on another system even when it only creates."""
    if not is_changing_name(name):
        is_sent = name.endswith("_message") and not is_harmless_name(name)
        return kind_of_name(name) or ("send" if is_sent else "")
    return "push" if name.endswith("pull_request") else "send"


def _words(names: tuple[str, ...]) -> list[str]:
    text = _AFTERWARDS.sub("check", " ".join(names))
    return [word.lower() for word in re.findall(r"[A-Za-z][a-z]*", text)]
