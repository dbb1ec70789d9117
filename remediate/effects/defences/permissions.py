"""The client's permission rules, such as `Bash(git push *)`, matched as the client matches them."""

import re

from remediate.shell.arguments import glob
from remediate.shell.commands import Command

_SEEN_THROUGH = re.compile(
    r"\w+=\S*|\W*|-\S+|\d+\S?|sudo|env|command|nohup|time|timeout|xargs|if|then|else|do"
)


def as_typed(command: Command) -> str:
    return " ".join([command.path, *command.args])


def bash_pattern(rule: str) -> str | None:
    """What a rule says about shell commands: `*` for all, None if it is about other tools."""
    if rule == "Bash":
        return "*"
    if not (rule.startswith("Bash(") and rule.endswith(")")):
        return None
    pattern = rule[len("Bash(") : -1].strip() or "*"
    return f"{pattern[:-2]} *" if pattern.endswith(":*") else pattern


def covers(rule: str, command: Command) -> bool:
    """Whether the rule applies. Global flags count: `git -C x push` is no `git push`."""
    pattern = bash_pattern(rule)
    if pattern is None:
        return False
    if _matches(pattern, as_typed(command)):
        return True
    by_name = [command.program, *command.args]
    return command.program != command.path and _matches(pattern, " ".join(by_name))


def _matches(pattern: str, text: str) -> bool:
    if pattern.endswith(" *") and pattern.count("*") == 1 and text == pattern[:-2]:
        return True
    return glob(pattern, text)


def is_in_sight(command: Command, line: str) -> bool:
    """Whether rules see the command on this line: not inside `sh -c`, `ssh` or `npx`."""
    before, found, _ = line.partition(command.path)
    if command.remote or (found and re.search(r"""(?:-\w*c|eval|echo) +["'][^"']*$""", before)):
        return False
    words = re.split(r"[`;&|(]", before)[-1].split() if found else []
    return all(map(_SEEN_THROUGH.fullmatch, words))
