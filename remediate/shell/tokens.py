"""Reads the words of a command, the operator that ends them, and heredocs."""

from .scope import BREAK, EMPTY
from .words import NAME, OPERATORS, WordReader

REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", "<", ">")
_LONG_OPERATORS = (";;&", ";;", ";&", "&&", "||", "|&", *REDIRECTS)


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals and name) and name.lstrip(NAME) in ("", "+")


class TokenReader(WordReader):
    line = 0
    counted = 0  # `line` is the line of this position
    resume = 0  # where the text goes on after this line's heredocs

    def line_here(self) -> int:
        if self.at > self.counted:
            self.line += self.text.count("\n", self.counted, self.at)
            self.counted = self.at
        return self.line

    def skip_blanks(self) -> None:
        while self.text.startswith((" ", "\t", "\\\n"), self.at):
            self.scope.spend(1)
            self.at += 2 if self.text[self.at] == "\\" else 1

    def line_end(self, start: int) -> int:
        end = self.text.find("\n", start)
        return len(self.text) if end < 0 else end

    def words(self, words: list[str]) -> str:
        """Add words up to the next operator, and return that: "" at the end of the text."""
        text = self.text
        while True:
            end = self.syntax.find(1, self.at)
            char = text[end : end + 1]
            if char not in "\n;&|)":
                end = max(text.rfind(" ", self.at, end), text.rfind("\t", self.at, end)) + 1
            if end > self.at:
                plain = text[self.at : end].split()
                words += plain
                self.scope.spend(len(plain))
                self.at = end
            start = self.at
            char = text[start : start + 1]
            if char == "#":
                self.at = self.line_end(start)
                continue
            if char not in OPERATORS or char in ("<", ">"):
                head = text[start : self.word_ends.find(1, start)]
                sets = "=" in head and is_assignment(head)
                word = self.word(split=not sets)
                if sets and word.endswith("=") and text.startswith("(", self.at):
                    word += (BREAK if word.endswith("+=") else "") + self.array()
                if self.at > start:
                    is_descriptor = word.isdigit() and text.startswith(("<", ">"), self.at)
                    if not is_descriptor:
                        words.append(word)
                    continue
            self.scope.spend(1)
            if char in ("<", ">", "&", ";", "|"):
                char = next((o for o in _LONG_OPERATORS if text.startswith(o, start)), char)
            self.at = max(start + len(char), self.resume if char == "\n" else 0)
            return char

    def array(self) -> str:
        items: list[str] = []
        self.at += 1
        self.scope.descend()
        while (operator := self.words(items)) == "\n":
            pass
        self.scope.broken |= operator != ")"
        self.scope.depth -= 1
        return BREAK.join(items)

    def heredoc(self) -> str:
        text, start = self.text, self.at
        delimiter = self.word().replace(EMPTY, "")
        is_literal = delimiter != text[start : self.at]
        end = self.line_end(self.at)
        while text[end - 1] == "\\" and end < len(text):
            end = self.line_end(end + 1)
        self.scope.spend(1, end - start)
        first = last = max(end + 1, self.resume)
        while last < len(text):
            end = self.line_end(last)
            line = text[last:end].strip()
            if line == delimiter or line.startswith(delimiter + ")"):
                self.resume = text.find(delimiter, last) + len(delimiter)
                break
            last = end + 1
        else:
            # The shell takes the rest for the body. It is read as commands too, to hide nothing.
            self.scope.spend(1, 10 * len(text[first:]))
        body = text[first:last]
        return body if is_literal else self.scope.plain(self.expand(body))
