"""Shell text to the commands that it really runs, with every wrapper taken off."""

from __future__ import annotations

from .arguments import Arguments, fits, is_flag, read_flag
from .entries import Entry, choices, entry
from .scope import BREAK, EMPTY, MOST_STEPS, Scope, TooComplex
from .simple import Command
from .syntax import FOLDER, Block, Reader, is_assignment

__all__ = ["Command", "TooComplex", "read_commands"]

_SCRIPTS = (".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".ps1")


def read_commands(text: str, placeholders: bool = False) -> list[Command]:
    """Every simple command in the text, in order.

    With `placeholders` the text is a skill's: `<a name>` is a word, and nothing is raised.
    Otherwise a text past the limits raises TooComplex.
    """
    if not text.isprintable():
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        for control in "\0\1\2\3":
            text = text.replace(control, "")
    scope = Scope(placeholders, MOST_STEPS + len(text) // 2 if placeholders else MOST_STEPS)
    unwrapper = _Unwrapper(scope)
    try:
        unwrapper.read(text, 0)
        if scope.broken and not placeholders:
            # Which quote lacks its partner cannot be known, so none may hide a command.
            unwrapper.read(text.replace("'", "").replace('"', ""), 0)
            return list(dict.fromkeys(unwrapper.found))
    except TooComplex:
        if not placeholders:
            raise
    return unwrapper.found


def _rest(args: list[str], terms: list[str], values: set[str]) -> list[str] | None:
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


def _own_args(args: list[str], terms: list[str], values: set[str]) -> list[str]:
    """Where to look for a wrapper's flag: before the inner command, or anywhere after `...`."""
    rest = _rest(args, [term for term in terms[:-1] if term != "..."], values)
    if rest is None:
        return []
    return args if "..." in terms or terms[-1] == "--" else args[: len(args) - len(rest)]


def _from_flag(args: list[str], terms: list[str], values: set[str]) -> list[str] | None:
    """All the words after the flag that is the last term."""
    own = _own_args(args, terms, values)
    return next((args[n + 1 :] for n, word in enumerate(own) if fits(terms[-1], word)), None)


def _flag_value(args: list[str], terms: list[str], known: Entry) -> list[str] | None:
    flags = Arguments(_own_args(args, terms, known.values), known).flags
    return next((flags[name][:1] for name in terms[-1].split("|") if name in flags), None)


def _package_program(name: str) -> str:
    """The program in `@scope/name@1`, `name==1` or `registry/name:tag`."""
    owner, _, name = name.rpartition("/")
    name = name.partition("@")[0].partition("==")[0].partition(":")[0]
    return owner.rpartition("/")[2].lstrip("@") if name == "cli" and owner else name


class _Unwrapper:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.found: list[Command] = []

    def read(self, text: str, line: int, outer: Command | None = None) -> None:
        def run(command: Command) -> None:
            if outer:
                command.via = outer.via
                command.writes = command.writes or outer.writes
                command.stdin = command.stdin or ("" if outer.stdin is text else outer.stdin)
            self.run(command)

        self.scope.descend()
        Block(Reader(text, line, self.scope, run)).read()
        self.scope.depth -= 1

    def read_apart(self, text: str, line: int, outer: Command, args: list[str]) -> None:
        """Read what a function or another shell runs, with `args` as `$1` and so on."""
        before = self.scope.snapshot()
        values = self.scope.values
        if args:
            values.update((str(n), arg) for n, arg in enumerate(args[:9], 1))
            values["@"], values["*"] = BREAK.join(arg or EMPTY for arg in args), " ".join(args)
        if outer.via:
            values.pop(FOLDER, None)
        self.read(text, line, outer)
        self.scope.values = before

    def run(self, command: Command) -> None:
        if command.program.startswith(("python", "pypy")):
            known = entry(command.program.rstrip("0123456789."))
        else:
            known = entry(command.program)
        if function := self.scope.functions.pop(command.path, None):
            if "$" in function[0] and command.args:
                self.read_apart(*function, command, command.args)
            self.scope.functions[command.path] = function
            if not known.name:
                return
        self.scope.descend()
        if not known.name and command.path.endswith(_SCRIPTS):
            command.script = command.path
        elif not known.name and "/" in command.path:
            is_installed = "bin/" in command.path and not command.path.startswith(("bin/", "./bin"))
            command.script = "" if is_installed else command.path
        place = len(self.found)
        if command.script in self.scope.files:
            self.read_apart(self.scope.files[command.script], command.line, command, command.args)
        if not (known.runs and self.unwrap(command, known)) and not (
            known.language and self.interpret(command, known)
        ):
            self.found.insert(place, command)
        self.scope.depth -= 1

    def run_words(self, words: list[str], outer: Command) -> None:
        self.scope.spend(len(words))
        start = next((n for n, w in enumerate(words) if w != "-" and not is_assignment(w)), None)
        if start is not None:
            self.run(Command(words[start:], outer.line, outer))

    def unwrap(self, command: Command, known: Entry) -> bool:
        """Run what the first fitting `runs` line finds. Returns whether the wrapper is used up."""
        for terms, options in known.runs:
            own = "|".join(option for option in options if option[0] in "-@")
            values = set(choices(own)) if own else known.values
            outer = Command([command.path], command.line, command)
            if "remote" in options:
                outer.via, outer.folder = known.name, ""
            if "exec" in options:
                self.find_exec(command, terms[0])
                return False
            flag = terms[-1] if terms and terms[-1][0] == "-" else ""
            takes_words = flag == "--" or "words" in options
            if takes_words:
                words = _from_flag(command.args, terms, values)
            elif flag:
                words = _flag_value(command.args, terms, known)
            else:
                words = _rest(command.args, terms, values)
            if words is not None and "never" in options:
                return False
            if words is None or (words == [] and not ("input" in options and command.stdin)):
                continue
            if "package" in options or "known" in options:
                name = words[0] if words[0].endswith(_SCRIPTS) else _package_program(words[0])
                if "known" in options and (not entry(name).rules or words[1:2] == [name]):
                    continue
                words = [name, *words[1:]]
            elif "again" in options:
                words = [command.path, *words]
            elif "own" in options:
                words = [next(arg for arg in command.args if fits(terms[-1], arg)), *words]
            if not words:
                self.read_apart(command.stdin, command.line + 1, outer, [])
            elif "first" in options:
                self.read_apart(words[0], command.line, outer, [])
            elif "text" in options or (flag and not takes_words):
                self.read_apart(" ".join(words), command.line, outer, [])
            elif "items" in options:
                self.run_on_items(words, command)
            else:
                self.run_words(words, outer)
            return "also" not in options
        return False

    def run_on_items(self, words: list[str], xargs: Command) -> None:
        """Items that are not known stand as `{}`, so that a pattern cannot overlook them."""
        own = xargs.args[: len(xargs.args) - len(words)]
        slot = (Arguments(own, entry("xargs")).flags.get("-I") or ["{}"])[0]
        items, outer = xargs.stdin, Command([xargs.path], xargs.line, xargs)
        outer.stdin = ""
        if not any(slot in word for word in words):
            self.run_words([*words, *(items.split() or ["{}"])], outer)
            return
        for item in items.splitlines() or [slot]:
            self.scope.spend(0, len(item) * sum(word.count(slot) for word in words))
            self.run_words([word.replace(slot, item) for word in words], outer)

    def find_exec(self, command: Command, flags: str) -> None:
        words: list[str] | None = None
        for word in [*command.args, ";"]:
            if words is None:
                words = [] if fits(flags, word) else None
            elif word in (";", "+"):
                self.run_words(words, command)
                words = None
            else:
                words.append(word)

    def interpret(self, command: Command, known: Entry) -> bool:
        """Follow a shell or interpreter into its code. Returns whether it is used up by that."""
        language, *code_flags = known.language.split()
        args = command.args
        if language == "shell":
            args = ["-" + arg[1:] if arg in ("+e", "+x", "+u", "+o") else arg for arg in args]
        rest = _rest(args, [], known.values) or []
        flags = Arguments(args[: len(args) - len(rest)], known).flags
        inline = [flags[name] for name in code_flags if name in flags]
        code, line = "", command.line
        if inline and language == "shell":
            self.read_apart("".join(rest[:1]), line, command, rest[2:])
            return True
        if inline:
            code = "\n".join(inline[0])
        elif rest and rest[0] not in ("-", "/dev/stdin") and "-s" not in flags:
            if entry(rest[0].rpartition("/")[2]).rules:
                inner = Command(rest, line, command)
                inner.script = rest[0]
                self.run(inner)
                return True
            command.script = rest[0]
            code = self.scope.files.get(command.script, "")
        else:
            code, line = command.stdin, line + 1
        if code and language == "shell":
            self.read_apart(code, line, command, rest[1:] if command.script else rest)
            return not command.script
        if code:
            from .embedded import calls

            for offset, words in calls(code, language, self.scope):
                outer = Command([command.path], line + offset, command)
                outer.stdin = ""
                self.run_words(words if len(words) > 1 else ["sh", "-c", *words], outer)
        return False
