"""Reads one shell word: quotes, variables and substitutions."""

from .scope import BLANK, BREAK, EMPTY, Scope, unquoted

NAME = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
OPERATORS = "\n;&|()<>"
SYNTAX = frozenset(OPERATORS + "\\'\"`$#")


def marker(characters: str) -> bytes:
    table = bytearray(256)
    for code in characters.encode():
        table[code] = 1
    return bytes(table)


def marks(text: str, table: bytes) -> bytes:
    """A 1 for each of the table's characters, and one past the end: `find` jumps between them."""
    return text.encode("ascii", "replace").translate(table) + b"\1"


def unescape(text: str) -> str:
    return text.replace("\\n", "\n").replace("\\t", "\t")


_SYNTAX = marker("".join(SYNTAX))
_WORD_END = marker(OPERATORS + "\\'\"`$ \t")
_IN_QUOTES = marker("\\'\"`$}")


class WordReader:
    def __init__(self, text: str, scope: Scope) -> None:
        scope.spend(1, len(text))
        self.text = text
        self.scope = scope
        self.at = 0
        self.syntax = marks(text, _SYNTAX)
        self.word_ends = marks(text, _WORD_END)
        self.in_quotes = b""

    def substitute(self, text: "str | None") -> tuple[list[str], bool]:
        """Read the commands in `text`, or from here to `)`.

        Returns what each is known to print, and whether there was only one.
        """
        raise NotImplementedError

    def expand(self, text: str) -> str:
        """Read `text` as if it stood in double quotes."""
        raise NotImplementedError

    def word(self, split: bool = True) -> str:
        text, parts = self.text, []
        while True:
            self.scope.spend(1)
            end = self.word_ends.find(1, self.at)
            parts.append(text[self.at : end])
            self.at = end
            char = text[end : end + 1]
            if char == "\\":
                parts.append(text[end + 1 : end + 2].strip("\n"))
                self.at = min(end + 2, len(text))
            elif char == "'":
                parts.append(self.single_quoted())
            elif char == '"':
                parts.append(self.double_quoted())
            elif text.startswith("$'", end):
                self.at += 1
                parts.append(unescape(self.escaped("'").replace("\\'", "'")) or EMPTY)
            elif text.startswith('$"', end):
                self.at += 1
            elif char in ("$", "`"):
                value = self.expansion()
                parts.append(unquoted(value) if split else value)
            elif text.startswith(("<(", ">("), end):
                self.at += 2
                printed = self.substitute(None)[0]
                parts.append(text[end : self.at])
                if printed:
                    self.scope.files[parts[-1]] = "\n".join(printed)
            elif char == "<" and (close := self.placeholder_end()):
                parts.append(text[end:close])
                self.at = close
            else:
                return "".join(parts)

    def placeholder_end(self) -> int:
        """Where the `<a name>` that starts here ends, or 0."""
        if not self.scope.placeholders:
            return 0
        name, closed, _ = self.text[self.at + 1 : self.at + 120].partition(">")
        is_name = closed and name and name == name.strip() and name[0] not in "<&"
        return self.at + len(name) + 2 if is_name and "\n" not in name else 0

    def single_quoted(self) -> str:
        start = self.at + 1
        end = self.text.find("'", start)
        inside = self.text[start:end]
        is_apostrophe = self.scope.placeholders and self.text[start - 2 : start - 1].isalpha()
        if end < 0 or (is_apostrophe and "\n" in inside):
            return self.stray(start)
        self.at = end + 1
        return inside or EMPTY

    def double_quoted(self) -> str:
        start = self.at = self.at + 1
        inside = self.until('"')
        return self.stray(start) if self.at > len(self.text) else inside or EMPTY

    def stray(self, after: int) -> str:
        """Step over a quote that is never closed, so that it hides nothing."""
        self.scope.broken = True
        self.at = after
        return ""

    def escaped(self, quote: str) -> str:
        """The text up to the next `quote` that no backslash escapes."""
        start = end = self.at + 1
        while (end := self.text.find(quote, end)) >= 0:
            inside = self.text[start:end]
            self.scope.spend(1, len(inside))
            end += 1
            if (len(inside) - len(inside.rstrip("\\"))) % 2 == 0:
                self.at = end
                return inside
        return self.stray(start)

    def until(self, closer: str) -> str:
        """Read on as between double quotes. With no `closer` left, `at` ends up past the end."""
        text, parts = self.text, []
        self.in_quotes = self.in_quotes or marks(text, _IN_QUOTES)
        while True:
            end = self.in_quotes.find(1, min(self.at, len(text)))
            self.scope.spend(1, end - self.at)
            parts.append(text[self.at : end])
            char = text[end : end + 1]
            self.at = end
            if char in (closer, ""):
                self.at += 1
                return "".join(parts)
            if char in "$`":
                parts.append(self.expansion())
            elif char == "\\":
                following = text[end + 1 : end + 2]
                escapes = following in "$`\\\n" + closer
                parts.append(following.strip("\n") if escapes else char + following)
                self.at += 2
            elif closer == "}" and char == '"':
                parts.append(self.double_quoted())
            else:
                parts.append(char)
                self.at += 1

    def expansion(self) -> str:
        """The value of the `$...` or backquotes here; if that is unknown, the text as typed."""
        text, start = self.text, self.at
        value: str | None = None
        printed: list[str] = []
        self.scope.descend()
        if text[start] == "`":
            inside = self.escaped("`").replace("\\`", "`").replace("\\$", "$")
            printed, is_all = self.substitute(inside)
        elif text.startswith("$(", start):
            if not self.arithmetic(start + 1):
                self.at += 2
                printed, is_all = self.substitute(None)
        elif text.startswith("${", start):
            self.at += 2
            inside = self.until("}")
            if self.at > len(text):
                self.stray(start + 2)
            else:
                value = self.parameter(inside)
        else:
            name = text[start + 1 : start + 100]
            is_special = name[:1] in "0123456789@*#?$!"
            name = name[: 1 if is_special else len(name) - len(name.lstrip(NAME))]
            self.at += 1 + len(name)
            value = self.scope.values.get(name)
        self.scope.depth -= 1
        if value is None:
            value = text[start : self.at].replace(" ", BLANK).replace("\t", BLANK)
            value = value.replace("\n", ";")
        if printed:
            value = (
                printed[0] if is_all and not printed[1:] else self.scope.any_of([value, *printed])
            )
        self.scope.spend(0, len(value))
        return value

    def parameter(self, inside: str) -> "str | None":
        """The value of `${inside}`."""
        rest = inside[1:] if inside[:1] in "@*" else inside.lstrip(NAME)
        name = inside[: len(inside) - len(rest)]
        value = self.scope.values.get(name)
        operator, default = rest.removeprefix(":")[:1], rest.removeprefix(":")[1:]
        if rest in ("", "[@]") or operator == "?":
            return value
        if rest == "[*]" and value:
            return value.replace(BREAK, " ")
        if operator not in ("-", "="):
            return None
        if value is None and not self.scope.placeholders:
            return self.scope.any_of(["${" + name + "}", default])
        return default if value == "" else value

    def arithmetic(self, start: int) -> bool:
        """Step over a `((...))` at `start`, in which `<<` and `>` are no redirects."""
        if not self.text.startswith("((", start):
            return False
        end = start
        while (end := self.text.find(")", end + 1)) > 0:
            inside = self.text[start + 2 : end]
            self.scope.spend(1, len(inside))
            if inside.count("(") == inside.count(")"):
                if not self.text.startswith("))", end):
                    return False
                self.expand(inside)
                self.at = end + 2
                return True
        return False
