"""Finds the inner command among a wrapper's arguments, by the `runs` lines of its entry."""

from .arguments import Arguments, fits, is_flag, read_flag
from .entries import Entry, choices, entry
from .simple import Command

SCRIPTS = (".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".ps1")


def inner_commands(command: Command, known: Entry) -> tuple[list[list[str]], list[str]]:
    """The words of each command that it runs, and the options of the line that found them.

    Shell text comes back as `sh -c TEXT`.
    """
    for terms, options in known.runs:
        if "exec" in options:
            return _between(command.args, terms[0]), ["also"]
        words = _inner_words(command.args, terms, options, known)
        if words is not None and "never" in options:
            break
        if words == [] and "input" in options and command.stdin:
            return [["sh"]], options
        if not words or ("known" in options and not _starts_with_known(words)):
            continue
        if "items" in options:
            return _with_items(words, command, known), options
        if "package" in options or "known" in options:
            words = [_program_of(words[0]), *words[1:]]
        elif "again" in options:
            words = [command.path, *words]
        elif "own" in options:
            words = [next(arg for arg in command.args if fits(terms[-1], arg)), *words]
        elif "text" in options or "first" in options:
            words = ["sh", "-c", " ".join(words) if "text" in options else words[0]]
        return [words], options
    return [], ["also"]


def rest_after(args: list[str], terms: list[str], values: set[str]) -> "list[str] | None":
    """The words from the first operand after those that the terms describe; None if they differ."""
    at = matched = 0
    while at < len(args):
        word = args[at]
        if word == "--" and matched == len(terms):
            return args[at + 1 :]
        if is_flag(word):
            at += read_flag(word, values)[2]
        elif matched == len(terms):
            break
        elif fits(terms[matched], word):
            matched += 1
        else:
            return None
        at += 1
    return args[at:] if matched == len(terms) else None


def _inner_words(
    args: list[str], terms: list[str], options: list[str], known: Entry
) -> "list[str] | None":
    listed = "|".join(option for option in options if option[0] in "-@")
    values = set(choices(listed)) if listed else known.values
    if not terms or terms[-1][0] != "-":
        return rest_after(args, terms, values)
    *before, flag = terms
    rest = rest_after(args, [term for term in before if term != "..."], values)
    if rest is None:
        return None
    # Unless the line says otherwise, flags after the first free operand are not the wrapper's.
    own = args if "..." in before or flag == "--" else args[: len(args) - len(rest)]
    if flag == "--" or "words" in options:
        return next((args[n + 1 :] for n, word in enumerate(own) if fits(flag, word)), None)
    flags = Arguments(own, known).flags
    return next((["sh", "-c", *flags[f][:1]] for f in flag.split("|") if flags.get(f)), None)


def _program_of(package: str) -> str:
    """The program in `@scope/name@1`, `@name/cli`, `name==1` or `registry/name:tag`."""
    if package.endswith(SCRIPTS):
        return package
    owner, _, name = package.rpartition("/")
    name = name.partition("@")[0].partition("==")[0].partition(":")[0]
    return owner.rpartition("/")[2].lstrip("@") if name == "cli" and owner else name


def _starts_with_known(words: list[str]) -> bool:
    """Whether the first word is a program, and not an image that is told to run another."""
    name, _, tag = words[0].partition(":")
    if "/" not in name and tag.isalpha() and tag != "latest":
        return False  # a task such as `cdk:deploy`, and no image with its tag
    first, second = entry(_program_of(words[0])), entry("".join(words[1:2]))
    is_program = bool(first.rules) and second.name != first.name and not second.language
    return is_program or words[0].endswith(SCRIPTS)


def _between(args: list[str], flags: str) -> list[list[str]]:
    """The words between each of these flags and the next `;` or `+`."""
    found: list[list[str]] = []
    is_inside = False
    for word in args:
        if is_inside and word not in (";", "+"):
            found[-1].append(word)
        elif is_inside := fits(flags, word):
            found.append([])
    return found


def _with_items(words: list[str], xargs: Command, known: Entry) -> list[list[str]]:
    """Items that are not known stand as `{}`, so that a pattern cannot overlook them."""
    flags = Arguments(xargs.args[: len(xargs.args) - len(words)], known).flags
    slot = "".join(flags.get("-I", [])[-1:]) or "{}"
    text = " ".join(words)
    items = xargs.stdin if len(xargs.stdin) * len(text) < 1_000_000 else ""
    if slot in text:
        return [
            [word.replace(slot, item) for word in words] for item in items.splitlines() or [slot]
        ]
    return [[*words, *(([items] if "-0" in flags and items else items.split()) or ["{}"])]]
