"""A command as a question shows it: whole where that is safe and true, or else its first words."""

import posixpath
import re
from collections.abc import Sequence
from itertools import takewhile

from remediate.passes.wording import inert
from remediate.shell.catalogue import operands
from remediate.shell.commands import Command
from remediate.shell.local import LIVE_FLAGS

_LONGEST = 80
_MOST_WORDS = 5
_TELLING = (*LIVE_FLAGS, "--force", "--force-with-lease", "--hard", "--prod", "--recursive")
_SECRET = re.compile(r"(?i)token|secret|passw|api-?key|authorization|://[^/ ]*:[^/ ]*@")
_SAMPLE_VALUE = re.compile(
    r"\b(?:my-|example\b|v?\d+\.\d+\.\d+\b|12345?\b|path/to/|[0-9A-Fa-f]{12})|\.\.\.| [A-Z]+[a-z]"
    r"| [a-z]+ \d+(?!\S)"
)
_WHOLE_WORD = re.compile(
    r"""(?!-$)(?:\{[^{}:]+\}|[^\s"'|;&{}\[\]])+"""
)  # needs no quotes, no input
_LEADING_WORD = re.compile(r"(?![A-Z\d])[\w./:+][\w./:+-]{0,60}")


def quoted(commands: Sequence[Command]) -> str:
    """Of several ways to write one command, the words with which they all begin."""
    first, *others = (_words(command, command.args) for command in commands)
    text = " ".join(first)
    is_true = all(map(_WHOLE_WORD.fullmatch, first)) and not _SAMPLE_VALUE.search(text)
    has_secret = _SECRET.search(text) is not None
    if is_true and len(text) <= _LONGEST and not has_secret and all(o == first for o in others):
        return text
    # The value of an unknown flag passes for an operand, so with a secret the first flag ends it.
    heads = [_words(c, c.args if has_secret else operands(c)) for c in commands]
    program, *shared = posixpath.commonprefix(heads) or first[:1]
    plain = takewhile(_is_leading, shared[: _MOST_WORDS - 1])
    switches = (flag for flag in _TELLING if all(flag in command.args for command in commands))
    return " ".join([program, *plain, "…", *switches])


def _is_leading(word: str) -> bool:
    return bool(_LEADING_WORD.fullmatch(word)) and not _SAMPLE_VALUE.search(word)


def _words(command: Command, args: list[str]) -> list[str]:
    """A script goes by its name alone, wherever it is kept."""
    words = (command.path, *args)
    is_far = command.script.count("/") > 2 or "$" in command.script
    named = (posixpath.basename(w) if is_far and w == command.script else w for w in words)
    return [inert(word, "argument") for word in named]
