"""An `allowed-tools` that lets a risky command run with no prompt, and the list to use instead."""

import re

from remediate.effects.defences.permissions import covers
from remediate.effects.facts import Facts
from remediate.model import Finding
from remediate.shell.commands import Command

_KEY = "allowed-tools"
_SUBCOMMAND = re.compile(r"[a-z][a-z:-]*")


def pre_approvals(facts: Facts) -> list[Finding]:
    skill = facts.skill
    tools = skill.header.tools(_KEY)
    risky = [command for action in facts.actions if (command := action.via or action.command)]
    wide = [tool for tool in tools if any(covers(tool, command) for command in risky)]
    if not wide:
        return []
    harmless = [run.command for run in facts.reading.runs if run.command not in risky]
    narrower = [tool for tool in tools if tool not in wide]
    for command in harmless:
        needs_rule = any(covers(tool, command) for tool in wide)
        if needs_rule and not any(covers(tool, command) for tool in narrower):
            narrower += _rule_for(command, risky)
    first = next(c for c in risky if any(covers(tool, c) for tool in wide))
    message = f"`{', '.join(wide)}` in {_KEY} pre-approves `{' '.join(_leading(first))}`"
    advice = f"Use `{_KEY}: {', '.join(narrower)}`." if narrower else f"Remove `{_KEY}`."
    return [Finding("pre-approved", message, skill.key_evidence(_KEY), advice)]


def _leading(command: Command) -> list[str]:
    """The program, with its script or its subcommands."""
    words = [command.path]
    for word in command.args[:2]:
        if word != command.script and not _SUBCOMMAND.fullmatch(word):
            break
        words.append(word)
    return words


def _rule_for(command: Command, risky: list[Command]) -> list[str]:
    """The shortest rule for a harmless command that takes in none of the risky ones."""
    words = _leading(command)
    if not re.fullmatch(r"[\w./${}~-]+", "".join(words)):
        return []
    rules = [f"Bash({' '.join(words[:n])} *)" for n in range(min(2, len(words)), len(words) + 1)]
    return [rule for rule in rules if not any(covers(rule, other) for other in risky)][:1]
