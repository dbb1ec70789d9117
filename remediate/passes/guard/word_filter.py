"""Write filter.sh: the words without which no rule of a policy can match.

It sees a command before the shell has removed its quotes, so it looks only for runs of letters and
digits. guard.sh itself lets through the commands in which such a run could be split.
"""

import posixpath
import re
from collections import defaultdict
from functools import cache
from typing import Any

from remediate.shell.catalogue import operands, shortest, triggers
from remediate.shell.commands import read_commands
from remediate.shell.embedded import CALLS
from remediate.shell.entries import sections

_SHORT_NAME = 4  # up to this length a name is too often part of another word
_HEAD = """\
# shellcheck shell=sh disable=all
# Made from policy.json. Succeeds if $command names a guarded program together with one of the
# words that make it risky. guard.sh defines has, $b and $a.
"""


def filter_text(policy: dict[str, Any]) -> str:
    wanted = {*policy["catalogue"], *(known.get("rule", "") for known in policy["skills"])}
    words: dict[str, set[str]] = defaultdict(set)
    for name, needed in _catalogue_words(frozenset(wanted - {""})).items():
        words[name] |= needed
    patterns = [own["match"] for own in policy["config"] if own["verdict"] != "pass"]
    patterns += [known["match"] for known in policy["skills"] if "rule" not in known]
    for pattern in patterns:
        for command in read_commands(pattern, placeholders=True)[-1:]:
            name = posixpath.basename(command.script) or command.program
            # An operand right after the program cannot be the value of a flag.
            first = [word for word in operands(command)[:1] if [word] == command.args[:1]]
            words[_runs(name)].add("" if command.script else _runs("".join(first)))
    names: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in sorted(words):
        names[_shortest(words[name])].append(f"*{name}*" if name else "*")
    lines = [_line(cases, needed) for needed, cases in names.items()]
    # Inline Python or JavaScript can start a program whose name is nowhere in the text.
    calls = " ".join(f"'{call}'" for call in _shortest({f"{name}(" for name in CALLS}))
    return _HEAD + "".join(lines) + f"has {calls}\n"


def _line(cases: list[str], words: tuple[str, ...]) -> str:
    quoted = " ".join(f"'{word}'" if "*" in word else word for word in words)
    test = f"has {quoted} && " if quoted else ""
    return f"case $command in {'|'.join(cases)}) {test}return 0 ;; esac\n"


@cache
def _catalogue_words(wanted: frozenset[str]) -> dict[str, set[str]]:
    starts = {name.partition("/")[0] for name in wanted}
    # Entries are chosen by their unparsed text, since most roots need few of them.
    texts = {text for name, text in sections().items() if name in starts or "*" in starts}
    chosen = sorted(name for name, text in sections().items() if text in texts)
    found: dict[str, set[str]] = defaultdict(set)
    for name, needed in triggers(chosen).items():
        if name or starts & {"*", "any"}:
            is_short = name.isalnum() and len(name) <= _SHORT_NAME
            found[f"${{b}}{name}$a" if is_short else _runs(name)] |= set(map(_runs, needed))
    return found


@cache
def _runs(word: str) -> str:
    return "*".join(re.findall(r"[A-Za-z0-9]+", word))


def _shortest(words: set[str]) -> tuple[str, ...]:
    return tuple(sorted(shortest(words)))
