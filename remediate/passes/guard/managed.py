"""The policy as permission rules, for an organisation's managed settings."""

from collections.abc import Iterator
from itertools import permutations, product

from remediate.config.model import Config
from remediate.effects.defences.permissions import covers
from remediate.shell.catalogue import Rule, rules
from remediate.shell.commands import Command, read_commands
from remediate.shell.entries import SUBJECTS, choices


def managed_settings(config: Config) -> dict[str, dict[str, list[str]]]:
    """The catalogue and the config, as far as the client's text patterns can say the same.

    Nothing overrides a managed denial, so one that would also catch a command that the policy does
    not deny becomes a question.
    """
    found: list[tuple[str, str]] = [
        (own.verdict, f"Bash({own.match})") for own in config.commands if own.verdict != "pass"
    ]
    for rule in rules():
        is_loose = any(term == "..." or term[0] == "!" for term in rule.terms)
        verdict = "ask" if is_loose else rule.verdict
        found += [(verdict, f"Bash({pattern})") for pattern in _patterns(rule)]
    milder = [own.match for own in config.commands if own.verdict != "deny"]
    milder += [rule.example for rule in rules() if rule.verdict == "ask"]
    spared: dict[str, list[Command]] = {}
    for text in milder:
        for command in read_commands(text, placeholders=True):
            spared.setdefault(command.program, []).append(command)

    def is_too_wide(rule: str) -> bool:
        program = rule.removeprefix("Bash(").split()[0].rstrip("*)")
        return any(covers(rule, command) for command in spared.get(program, ()))

    deny = dict.fromkeys(r for verdict, r in found if verdict == "deny" and not is_too_wide(r))
    ask = dict.fromkeys(rule for _, rule in found if rule not in deny)
    return {"permissions": {"deny": list(deny), "ask": list(ask)}}


def _patterns(rule: Rule) -> Iterator[str]:
    """Nothing for a rule that turns on a path, a statement or a place: text cannot show those."""
    terms = [term for term in rule.terms if term[0] != "!"]
    flags = [term for term in terms if term[0] == "-"]
    places = [term for term in terms if term[0] != "-" and term != "$"]
    if any(term.startswith(SUBJECTS) for term in terms):
        return
    if rule.program != "*" and not terms and rule.terms:
        return  # all but a few uses of a program: too many prompts for a whole organisation
    choose = [["*"] if term == "..." else choices(term) for term in places]
    for words in product(*choose):
        start = " ".join([rule.program, *words]).replace("* *", "*")
        for order in permutations(flags):
            for chosen in product(*map(_spellings, order)):
                yield from _with_flags(start, chosen, "$" in terms)


def _spellings(term: str) -> list[str]:
    names, _, values = term.partition("=")
    if not values:
        return choices(names)
    return [
        f"{name}{gap}{value}"
        for name in choices(names)
        for value in choices(values)
        for gap in " ="[: 1 + name.startswith("--")]
    ]


def _with_flags(start: str, flags: tuple[str, ...], is_whole: bool) -> list[str]:
    """The client lets a last ` *` match nothing only in a pattern with no other `*`."""
    starts = [start]
    if flags:
        # `rm* -r` would also match other programs whose names start so.
        joined = "* ".join(flags).replace("**", "*")
        is_bare = " " not in start and start != "*"
        starts = (
            [f"{start} {joined}", f"{start} * {joined}"]
            if is_bare
            else [f"{start.rstrip('*')}* {joined}"]
        )
    found = []
    for text in starts:
        if is_whole or text.endswith("*"):
            found.append(text)
        else:
            found += [text, f"{text} *"] if "*" in text else [f"{text} *"]
    return found
