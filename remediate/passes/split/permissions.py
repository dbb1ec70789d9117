"""The tool rules of a split's two halves."""

import re
from collections.abc import Iterator
from itertools import takewhile

from remediate.effects.defences.permissions import as_typed, covers
from remediate.effects.facts import Facts
from remediate.shell import local
from remediate.shell.catalogue import judge
from remediate.shell.commands import Command

_PLAIN_WORD = re.compile(r"[\w./:@+=-]+")


def rules_against_moved(facts: Facts, moved: set[int]) -> list[str]:
    """A deny rule for each moved command, if one exists that blocks nothing that stays."""
    staying = [
        run.command
        for run in facts.reading.runs
        if run.line not in moved or local.looks_like_preview(run.command)
    ]
    rules = []
    for action in facts.actions:
        command = action.typed
        if command and action.line in moved:
            narrowing = (f"Bash({pattern})" for pattern in _patterns(command))
            rules += [rule for rule in narrowing if not any(covers(rule, c) for c in staying)][:1]
    return list(dict.fromkeys(rules))


def tools_for_real_run(facts: Facts) -> Iterator[tuple[str, list[str]]]:
    """What the skill disallowed, and those of its pre-approvals that cannot act."""
    header = facts.skill.header
    is_harmless = re.compile(r"(?:Read|Grep|Glob|WebFetch|WebSearch)\b").match
    yield "allowed-tools", list(filter(is_harmless, header.tools("allowed-tools")))
    yield "disallowed-tools", header.tools("disallowed-tools")


def _patterns(command: Command) -> Iterator[str]:
    if not _PLAIN_WORD.fullmatch(command.program):
        return
    yield from (f"*{flag}*" for flag in local.LIVE_FLAGS if flag in command.args)
    words = list(takewhile(lambda word: re.fullmatch(r"[a-z][\w:-]*", word), command.args))
    if command.script:
        name = command.script.rpartition("/")[2]
        # A script with a `destroy` has other subcommands, which the dry run may need.
        first = [word for word in command.args if word != command.script][:1]
        if _PLAIN_WORD.fullmatch(name):
            name = " ".join([name, *(w for w in first if w.isalpha() and local.kind_of_name(w))])
            yield f"{command.path if command.path != command.script else ''}*{name}*"
    elif words:
        # The fewest words that make it risky: `terraform apply`, but `aws s3 rm`.
        # Some are risky only with a flag: `git branch -D`.
        words += (word for word in command.args[len(words) :][:1] if re.fullmatch(r"-[\w-]+", word))
        starts = ([command.path, *words[:count]] for count in range(1, len(words) + 1))
        risky = next((start for start in starts if judge(Command(start))), [command.path, *words])
        yield " ".join([*risky, "*"])
    if all(map(_PLAIN_WORD.fullmatch, (command.path, *command.args))):
        yield as_typed(command)
