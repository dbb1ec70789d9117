"""An `allowed-tools` that lets a risky command run with no prompt, and the list to use instead."""

import posixpath
import re
from functools import cache
from itertools import takewhile

from remediate.effects.defences.permissions import covers
from remediate.effects.effect import rule_for
from remediate.effects.facts import Facts
from remediate.model import Finding
from remediate.shell.catalogue import operands, stops
from remediate.shell.commands import Command, read_commands
from remediate.shell.entries import entry
from remediate.shell.local import is_known

_KEY = "allowed-tools"
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:-]*")
_MENTION = re.compile(r"`([\w-]+) [^`\n]+`")


def pre_approvals(facts: Facts) -> list[Finding]:
    skill = facts.skill
    tools = skill.header.tools(_KEY)
    risky = [command for action in facts.actions if (command := action.typed)]
    wide = [tool for tool in tools if any(covers(tool, command) for command in risky)]
    if not wide:
        return []
    narrower = [tool for tool in tools if tool not in wide]
    for command in _harmless(facts, risky):
        needs_rule = any(covers(tool, command) for tool in wide)
        if needs_rule and not any(covers(tool, command) for tool in narrower):
            narrower += _rule_for(command, risky)
    first = next(c for c in risky if any(covers(tool, c) for tool in wide))
    verb = [word for word in operands(first)[:1] if _SUBCOMMAND.fullmatch(word)]
    words = [first.program, *(_leading(first)[1:] or verb)]
    name = posixpath.basename(first.script) or " ".join(words)
    message = f"`{', '.join(wide)}` in {_KEY} pre-approves `{name}`"
    advice = f"Use `{_KEY}: {', '.join(narrower)}`." if narrower else f"Remove `{_KEY}`."
    return [Finding("pre-approved", message, skill.key_evidence(_KEY), advice)]


def _harmless(facts: Facts, risky: list[Command]) -> list[Command]:
    """What the skill runs, or names as in "read `git log`", and that needs no question."""
    commands = [run.command for run in facts.reading.runs]
    for mention in _MENTION.finditer(facts.skill.text):
        if is_known(mention[1]):
            commands += read_commands(mention[0].strip("`"), placeholders=True)
    known = set(risky)
    return [c for c in dict.fromkeys(commands) if c not in known and rule_for(c) is None]


def _leading(command: Command) -> list[str]:
    """The program, with its script or its subcommands."""

    def is_fixed(word: str) -> bool:
        return word == command.script or bool(_SUBCOMMAND.fullmatch(word))

    return [command.path, *takewhile(is_fixed, command.args[:3])]


@cache
def _examples(program: str) -> list[Command]:
    return [command for rule in stops(program) for command in read_commands(rule.example)]


def _rule_for(command: Command, risky: list[Command]) -> list[str]:
    """The shortest rule for a harmless command that takes in nothing risky; or none."""
    words = _leading(command)
    if not re.fullmatch(r"[\w./${}~-]+", "".join(words).replace(":", "")):
        return []
    known = entry(command.program)
    barred = [*risky, *_examples(command.program)]
    is_simple = is_known(command.program) and not (known.rules or known.runs or known.language)
    shortest = 1 if is_simple or command.script == command.path else 2
    rules = [f"Bash({' '.join(words[:n])} *)" for n in range(shortest, len(words) + 1)]
    if "--dry-run" in command.args:
        rules.append(f"Bash({' '.join(words)} *--dry-run*)")
    return [rule for rule in rules if not any(covers(rule, other) for other in barred)][:1]
