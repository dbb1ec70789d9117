"""Rank the commands whose effect is unknown, as patterns for `[[command]]`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from remediate.model import Evidence, Plan
from remediate.shell import local
from remediate.shell.catalogue import operands
from remediate.shell.commands import Command, read_commands

_NAME = re.compile(r"[a-z][\w.+:-]*")


class Wrapper(NamedTuple):
    pattern: str
    repositories: int
    skills: int


def unknown_wrappers(plans: Mapping[str, Plan]) -> list[Wrapper]:
    """Those in the most repositories first."""
    users: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for name, plan in plans.items():
        for skill in plan.skills:
            for evidence in skill.unknown_commands:
                for pattern in _patterns(evidence):
                    users[pattern].add((name, skill.path))
    found = (Wrapper(p, len({name for name, _ in its}), len(its)) for p, its in users.items())
    return sorted(found, key=lambda wrapper: (-wrapper.repositories, -wrapper.skills, wrapper))


@cache
def _patterns(evidence: Evidence) -> list[str]:
    """Evidence is a line of shell, a sentence with inline code, or a line in another language."""
    if evidence.path.lower().endswith(".md"):
        texts = re.findall(r"`([^`]+)`", evidence.text) or [evidence.text]
    elif evidence.line == 1 or evidence.path.endswith(".py"):
        return [f"{evidence.path} *"]
    else:
        texts = [evidence.text]
    commands = (command for text in texts for command in read_commands(text, placeholders=True))
    return [" ".join([*words, "*"]) for command in commands if (words := [*_words(command)])]


def _words(command: Command) -> Iterator[str]:
    if command.script:
        script = re.sub(r"^.*[}>)]/|^\$\w+/|^~/|^\./", "", command.script)
        yield script if "/" in script else f"./{script}"
    elif task := local.task_of(command):
        if _NAME.fullmatch(task) and not local.is_harmless_name(task):
            words = operands(command)
            yield from (command.program, *words[: words.index(task) + 1])
    elif _NAME.fullmatch(command.program) and not local.is_known(command.program):
        yield command.program
        yield from filter(_NAME.fullmatch, operands(command)[:1])
