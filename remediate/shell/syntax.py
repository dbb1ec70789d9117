"""Cuts shell text into simple commands, following what it assigns, pipes and redirects."""

from .scope import FOLDER, Scope
from .simple import Command
from .tokens import REDIRECTS, TokenReader, is_assignment
from .words import SYNTAX, unescape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_OPENERS = {"{", "if", "while", "until", "for", "select", "case"}
_CLOSERS = {"}", "fi", "done", "esac"}
_PROMPT = "$"
_KEYWORDS = _OPENERS | _CLOSERS | {"then", "else", "elif", "do", "!", "function", "time", _PROMPT}
_DECLARERS = {"export", "local", "declare", "readonly", "typeset"}


def plain_words(text: str) -> list[str]:
    """The words of a text that is one command with no syntax in it at all; otherwise none."""
    words = text.split() if len(text) < 1000 and SYNTAX.isdisjoint(text) else []
    return [] if words and (words[0] in _KEYWORDS or "=" in words[0]) else words


def printed_by(command: Command) -> str:
    """What a command prints, where its words alone tell."""
    program, args = command.program, command.args
    if program == "echo":
        return unescape(" ".join(args[1:] if args and args[0] in ("-e", "-n") else args))
    if program == "printf" and args:
        form, values = unescape(args[0]), args[1:] or [""]
        slots = form.count("%s")
        if not slots or len(form) * len(values) > 100_000:
            return "\n".join([form, *values])
        parts = form.split("%s")
        return "".join(
            parts[n % slots] + value + (parts[-1] if n % slots == slots - 1 else "")
            for n, value in enumerate(values)
        )
    if program == "which" or (program == "command" and args[:1] == ["-v"]):
        return "".join(args[-1:])
    return command.stdin if program in ("cat", "tee", "envsubst") else ""


class Reader(TokenReader):
    """Calls `run` with each simple command, in the order in which the shell would start them."""

    def __init__(
        self, text: str, line: int, scope: Scope, run: "Callable[[Command], None]"
    ) -> None:
        super().__init__(text, scope)
        self.run = run
        self.line = line

    def substitute(self, text: "str | None") -> tuple[list[str], bool]:
        before = self.scope.snapshot()
        self.scope.descend()
        reader = self if text is None else Reader(text, self.line, self.scope, self.run)
        block = Block(reader)
        block.read(nested=text is None)
        self.scope.depth -= 1
        self.scope.values = before
        return [output.rstrip("\n") for output in block.printed], block.count == 1

    def expand(self, text: str) -> str:
        return Reader(text, self.line, self.scope, self.run).until("")


class Block:
    """A list of commands: a whole text, or what stands between parentheses."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.scope = reader.scope
        self.printed: list[str] = []  # by its commands, as far as their words tell
        self.count = 0  # of the commands read
        self.piece = 0  # where in `printed` the latest command, simple or compound, begins
        self.open: list[tuple[str, int, dict[str, str]]] = []  # keyword, piece, variables
        self.function = ("", 0, 0, 0)  # the one being defined: name, start, line, len(open)
        self.in_pattern = False  # of a `case`
        self.unsure = False  # whether the next command depends on a test

    def read(self, nested: bool = False) -> None:
        reader, piped = self.reader, ""
        while True:
            reader.skip_blanks()
            start, line = reader.at, reader.line_here()
            words: list[str] = []
            writes: list[str] = []
            stdin = piped
            while (operator := reader.words(words)) in REDIRECTS or self.in_test(words, operator):
                if operator in REDIRECTS and not self.in_test(words, operator):
                    stdin = self.redirect(operator, writes) or stdin
            if operator == "\n" and not words and not writes:
                continue
            is_closer = bool(words) and words[0] in _CLOSERS
            if words and words[0] in _KEYWORDS:
                words = self.keywords(words, start)
            if words[:1] == ["[["] and words[-1] != "]]":
                self.scope.broken = True
            if self.in_pattern and operator:
                self.in_pattern = operator != ")"
                continue
            if operator == "(" and self.parenthesis(words):
                continue
            if words or writes:
                self.simple(words, line, stdin, writes)
            if operator in ("|", "|&"):
                piped = "\n".join(self.printed[self.piece :])
                self.scope.spend(0, len(piped))
                del self.printed[self.piece :]
            elif words or is_closer:
                piped = ""
            tested = operator == "&&" and words[:1] in (["["], ["[["], ["test"])
            self.unsure = tested or operator == "||"
            if operator in (";;", ";&", ";;&") and self.open and self.open[-1][0] == "case":
                self.end_branch()
                self.in_pattern = True
            if not operator or (nested and operator == ")"):
                return

    @staticmethod
    def in_test(words: list[str], operator: str) -> bool:
        """Whether an operator is only part of a `[[ ... ]]`."""
        if operator not in ("&&", "||", "<", ">", "(", ")", "|") or "[[" not in words[:10]:
            return False
        return words[-1] != "]]" and _KEYWORDS.issuperset(words[: words.index("[[")])

    def redirect(self, operator: str, writes: list[str]) -> str:
        """Read a redirect's target. Returns the input that it gives, if known."""
        self.reader.skip_blanks()
        if operator in ("<<", "<<-"):
            return self.reader.heredoc()
        target = self.scope.plain(self.reader.word(split=False))
        if operator == "<<<":
            return target
        if operator[0] == "<":
            return self.scope.files.get(target, "")
        is_copy = operator == ">&" and target.strip("0123456789-") == ""
        if target and not is_copy and not target.startswith(("/dev/null", "/dev/std", ">(")):
            writes += target.split("\n")
        return ""

    def keywords(self, words: list[str], start: int) -> list[str]:
        """Act on the keywords with which a command begins, and return the other words."""
        at = 0
        while at < len(words) and (word := words[at]) in _KEYWORDS:
            if word == "time" and _OPENERS.isdisjoint(words[at + 1 : at + 2]):
                break  # a wrapper, with flags of its own
            at += 1
            if word in _OPENERS:
                self.open.append((word, len(self.printed), self.scope.snapshot()))
            if word in ("else", "elif", "fi", "esac") and self.open:
                self.end_branch()
            if word in _CLOSERS and self.open:
                self.in_pattern = False
                self.piece = self.open.pop()[1]
                name, body, line, depth = self.function
                if name and depth == len(self.open):
                    self.scope.functions[name] = (self.reader.text[body:start], line)
                    self.function = ("", 0, 0, 0)
            elif word == "function" and at < len(words):
                self.define(words[at], self.reader.text.find("{", start, start + 200) + 1 or start)
                at += 1
            elif word == "case" and words[at + 1 : at + 2] == ["in"]:
                self.in_pattern = True
                at += 2
            elif word in ("for", "select"):
                if words[at + 1 : at + 2] == ["in"]:
                    values = [v for fields in self.scope.fields(words[at + 2 :]) for v in fields]
                    self.scope.values[words[at]] = self.scope.any_of(values or [""])
                    return []
                at += 1
        return words[at:]

    def end_branch(self) -> None:
        keyword, piece, before = self.open.pop()
        self.scope.merge(before)
        self.open.append((keyword, piece, self.scope.snapshot()))

    def define(self, name: str, body: int) -> None:
        self.function = (name, body, self.reader.line, len(self.open))

    def parenthesis(self, words: list[str]) -> bool:
        """Read what `(` begins. Returns whether that uses up the words before it."""
        reader = self.reader
        if reader.arithmetic(reader.at - 1):
            return not words
        reader.skip_blanks()
        if reader.text.startswith(")", reader.at) and len(words) < 2:
            reader.at += 1
            if words:
                self.define(words[0], reader.at)
            return True
        self.piece = len(self.printed)
        self.printed += reader.substitute(None)[0]
        return not words

    def simple(self, words: list[str], line: int, stdin: str, writes: list[str]) -> None:
        scope = self.scope
        count = 0
        while count < len(words) and is_assignment(words[count]):
            count += 1
        if count == len(words) or words[count] in _DECLARERS:
            for word in filter(is_assignment, words):
                self.assign(*word.split("=", 1))
            if not writes:
                return
        if words:
            self.piece = len(self.printed)
            self.count += 1
        for fields in scope.fields(words[count:] or [":"]):
            if not fields:
                continue
            command = Command(fields, line)
            command.stdin, command.writes, command.env = stdin, writes, words[:count]
            command.folder = scope.values.get(FOLDER, "")
            if command.folder:
                command.folder = scope.plain(command.folder).partition("\n")[0]
            if scope.files and not stdin:
                command.stdin = next((scope.files[w] for w in fields if w in scope.files), "")
            scope.spend(len(fields), len(command.stdin) + len(command.folder))
            self.note(command)
            self.run_with_output(command)

    def run_with_output(self, command: Command) -> None:
        if output := printed_by(command):
            for name in command.args if command.program == "tee" else command.writes:
                output = self.scope.files.get(name, "") + output
                self.scope.spend(1, len(output))
                self.scope.files[name] = self.scope.files["./" + name] = output + "\n"
            if not command.writes:
                self.printed.append(output)
        self.reader.run(command)

    def note(self, command: Command) -> None:
        """Follow the builtins that change the shell's own state."""
        if command.program in ("cd", "pushd"):
            target = command.args[-1] if command.args else "~"
            is_whole = target.startswith(("/", "~", "$")) or not command.folder
            self.assign(FOLDER, target if is_whole else f"{command.folder}/{target}")
        elif command.program == "set" and command.args[:1] == ["--"]:
            self.scope.set_arguments(command.args[1:])
        elif command.program in ("read", "unset"):
            for name in command.args:
                self.scope.values.pop(name, None)

    def assign(self, name: str, value: str) -> None:
        values = self.scope.values
        if name.endswith("+"):
            name = name[:-1]
            value = values.get(name, "") + value
            self.scope.spend(0, len(value))
        if self.unsure:
            value = self.scope.any_of([value, values.get(name, "$" + name)])
        values[name] = value
