"""Turn a command in a skill's text into the narrowest pattern that each real run of it matches."""

import posixpath
import re
import shlex
from itertools import takewhile

from remediate.shell.catalogue import operands
from remediate.shell.commands import Command
from remediate.shell.local import LIVE_FLAGS, task_of
from remediate.shell.patterns import matches, script_args

_FILLED_IN = re.compile(
    r"""\$\(.*\) | `.*` | \$?\{.*?\}+ | \$(?:\w+|[@*])(?:\[\d+\])? | <[^<>]+> | ^\[.+\]$
    | \.{3} | … | \s*\n\s*""",
    re.VERBOSE | re.DOTALL,
)
_PLAIN = re.compile(r"[\w@%+=:,./~-]+")
_CAPITALS = re.compile(r"(?<![A-Za-z0-9])[A-Z][A-Z_]{2,}(?![\w=])")  # BUCKET_NAME
_EXAMPLE = re.compile(r"/?(?:(?:my|your)[-_/]|path/to/)")
_SUBCOMMAND = re.compile(r"\+?[a-z][a-z:-]*")
_METHODS = ("POST", "PUT", "PATCH", "DELETE")


def pattern_for(command: Command) -> str:
    words = [_program(command), *map(_open, script_args(command))]
    pattern = " ".join(map(_quoted, words))
    return pattern if matches(pattern, command) else f"{_quoted(_program(command))} *"


def by_name(command: Command) -> str:
    """A pattern for every use of a script, a task or a subcommand that the catalogue lacks.

    It is "" for a command that has no such name, since `curl -X POST *` would catch every login.
    """
    if command.script:
        words = []
    elif task := task_of(command):
        words = [*takewhile(lambda word: word != task, operands(command)), task]
    elif urls := [word for word in operands(command) if "://" in word]:
        words = [*(f for word in command.args if word in _METHODS for f in ("-X", word)), *urls]
    elif not (words := list(takewhile(_SUBCOMMAND.fullmatch, command.args[:3]))):
        return ""
    flags = [flag for flag in command.args if flag in LIVE_FLAGS]
    pattern = " ".join(map(_quoted, [_program(command), *map(_open, words), "*", *flags]))
    return pattern if matches(pattern, command) else pattern_for(command)


def permission_for(command: Command) -> str:
    """A permission rule for it. The client compares text, so the rule ends at the first doubt."""
    words = []
    for word in [command.path, *command.args]:
        name = posixpath.basename(word)
        if not _PLAIN.fullmatch(name) or (word != command.script and not _PLAIN.fullmatch(word)):
            break
        words.append(word if _PLAIN.fullmatch(word) else f"*/{name}")
    text = " ".join(words)
    return "" if not words else f"Bash({text}*)" if "*" in text else f"Bash({text} *)"


def _program(command: Command) -> str:
    """A script goes by its name alone: its folder differs from one machine to the next."""
    if command.script:
        return "./" + _FILLED_IN.sub("*", posixpath.basename(command.script))
    return _FILLED_IN.sub("*", command.program)


def _open(word: str) -> str:
    """The word with `*` for each part that the model or the shell fills in."""
    word = "*" if _EXAMPLE.match(word) else _FILLED_IN.sub("*", word)
    if " " not in word and word not in _METHODS and not re.fullmatch(r"-\w+", word):
        word = _CAPITALS.sub("*", word)
    return re.sub(r"\*+", "*", word)


def _quoted(word: str) -> str:
    return word if _PLAIN.fullmatch(word.replace("*", "x")) else shlex.quote(word)
