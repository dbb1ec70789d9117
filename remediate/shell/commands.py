"""Shell text to the commands that it really runs, with every wrapper taken off."""

from .arguments import Arguments
from .entries import Entry, entry
from .scope import FOLDER, MOST_STEPS, Scope, TooComplex
from .simple import Command
from .syntax import Block, Reader, plain_words
from .tokens import is_assignment
from .wrappers import SCRIPTS, inner_commands, rest_after

__all__ = ["Command", "TooComplex", "read_commands"]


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
        if words := plain_words(text):
            unwrapper.run(Command(words))
        else:
            unwrapper.read(text, 0)
        if scope.broken and not placeholders:
            # Which quote or bracket lacks its partner cannot be known, so none may hide a command.
            unwrapper.read(text.translate(str.maketrans("`(", ";;", "'\"[")), 0)
    except TooComplex:
        if not placeholders:
            raise
    is_read_twice = scope.broken or scope.functions
    return list(dict.fromkeys(unwrapper.found)) if is_read_twice else unwrapper.found


def _is_script(path: str) -> bool:
    is_installed = "bin/" in path and not path.startswith(("bin/", "./bin/"))
    return path.endswith(SCRIPTS) or ("/" in path and not is_installed and path[-1] != ")")


class _Unwrapper:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.found: list[Command] = []

    def read(self, text: str, line: int, outer: "Command | None" = None) -> None:
        def run_inside(command: Command) -> None:
            if outer:
                command.via, command.env = outer.via, outer.env + command.env
                command.writes = command.writes or outer.writes
                command.stdin = command.stdin or ("" if outer.stdin is text else outer.stdin)
                self.scope.spend(len(outer.env), len(command.stdin))
            self.run(command)

        self.scope.descend()
        Block(Reader(text, line, self.scope, run_inside if outer else self.run)).read()
        self.scope.depth -= 1

    def read_apart(self, text: str, line: int, outer: Command, args: list[str]) -> None:
        """Read what a function or another shell runs, with `args` as `$1` and so on."""
        before = self.scope.snapshot()
        if args:
            self.scope.set_arguments(args)
        self.scope.values[FOLDER] = outer.folder
        self.read(text, line, outer)
        self.scope.values = before

    def run(self, command: Command) -> None:
        scope, name = self.scope, command.program
        known = entry(name.rstrip("0123456789.") if name.startswith(("python", "pypy")) else name)
        if function := scope.functions.pop(command.path, None):
            # Its body was read where it was defined, but not with the present values.
            if "$" in function[0] or command.stdin:
                self.read_apart(*function, command, command.args)
            scope.functions[command.path] = function
            if not known.name:
                return
        if not known.name and _is_script(command.path):
            command.script = command.path
        place = len(self.found)
        scope.descend()
        if command.script in scope.files and not known.name:
            self.read_apart(scope.files[command.script], command.line, command, command.args)
        is_used_up = known.runs and self.unwrap(command, known)
        if not (is_used_up or (known.language and self.interpret(command, known))):
            self.found.insert(place, command)
        scope.depth -= 1

    def run_words(self, words: list[str], line: int, outer: Command) -> None:
        self.scope.spend(len(words), sum(map(len, words)))
        start = next((n for n, w in enumerate(words) if w != "-" and not is_assignment(w)), None)
        if start is not None:
            inner = Command(words[start:], line, outer)
            inner.env = inner.env + words[:start]
            self.run(inner)

    def unwrap(self, command: Command, known: Entry) -> bool:
        """Run what a wrapper runs. Returns whether that is all there is to it."""
        inner, options = inner_commands(command, known)
        outer = Command([command.path], command.line, command)
        if "remote" in options:
            outer.via, outer.folder = known.name, ""
        if "items" in options:
            outer.stdin = ""
        for words in inner:
            self.run_words(words, command.line, outer)
        return "also" not in options

    def interpret(self, command: Command, known: Entry) -> bool:
        """Follow a shell or interpreter into its code. Returns whether that is all it does."""
        language, *code_flags = known.language.split()
        args = ["-" + arg[1:] if arg in ("+e", "+x", "+u", "+o") else arg for arg in command.args]
        rest = rest_after(args, [], known.values) or []
        flags = Arguments(args[: len(args) - len(rest)], known).flags
        inline = [flags[name] for name in code_flags if name in flags]
        line = command.line
        if inline and language == "shell":
            code, rest = "".join(rest[:1]), rest[2:]
        elif inline:
            code = "\n".join(inline[0])
        elif not rest or rest[0] in ("-", "/dev/stdin") or (language == "shell" and "-s" in flags):
            code, line = command.stdin, line + 1
        elif entry(rest[0].rpartition("/")[2]).rules:
            inner = Command(rest, line, command)
            inner.script = rest[0]
            self.run(inner)
            return True
        else:
            command.script, *rest = rest
            code = self.scope.files.get(command.script, "")
        if code and language == "shell":
            self.read_apart(code, line, command, rest)
            return not command.script
        if code:
            from .embedded import calls

            outer = Command([command.path], line, command)
            outer.stdin = ""
            for offset, words in calls(code, language, self.scope):
                self.run_words(words if words[1:] else ["sh", "-c", *words], line + offset, outer)
        return False
