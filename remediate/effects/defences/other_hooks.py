"""Whether someone else's PreToolUse hook stops a command. It is read, never run."""

import re
from collections.abc import Iterator

from remediate.effects.defences.permissions import as_typed, covers
from remediate.effects.defences.settings import Handler
from remediate.errors import UnreadableError
from remediate.shell.commands import Command
from remediate.skills.tree import Tree, is_within, join

_STOP = re.compile(r"""exit[ (]+2\b|(?i:decision)\W{1,8}(?:deny|ask|block)\b""")
_LEAVE = re.compile(r"""exit[ (]+0\b|\breturn\b|["']allow\b""")
_TEST = re.compile(r"\b(?:el)?if\b|&&| and ")
_NEGATED = re.compile(r"\bif +(?:!|\(!|not\b)|not in\b|!=|grep +-\w*v|\|\|")
_LITERAL = re.compile(r"""'([^']+)'|"([^"]+)"|/([^/]+)/[gi]?\.test|=~ (.+?) \]\]""")
_ESCAPE = re.compile(r"\\+[A-Za-z]|\[[^\]]*\]+")
_WORD = re.compile(r"-{0,2}\w[\w-]*")
_FILE = re.compile(r"[\w./-]+\.(?:sh|bash|py|[cm]?js|ts|rb)\b")


def applies_to(handler: Handler, tool: str) -> bool:
    names = re.split(r" *[|,] *", handler.matcher.strip("^$()"))
    return handler.values.get("type") == "command" and bool({"", "*", ".*", tool} & set(names))


def stops(handler: Handler, command: Command, tree: Tree, folders: list[str]) -> bool:
    """True only if the hook names the command, and refuses with no further test."""
    condition = handler.values.get("if")
    if handler.values.get("async") or (condition and not covers(str(condition), command)):
        return False
    texts = [handler.command, *_scripts(handler.command, tree, folders)]
    if condition and _STOP.search(texts[0]) and not _TEST.search(texts[0]):
        return True
    words = _WORD.findall(as_typed(command).lower())
    return any(_refuses(text, command.program.lower(), words) for text in texts)


def _scripts(command: str, tree: Tree, folders: list[str]) -> Iterator[str]:
    for written in _FILE.findall(command):
        parts = written.strip("/").split("/")
        paths = (join(folder, *parts[n:]) for n in range(len(parts)) for folder in folders)
        inside = (path for path in paths if tree.exists(path) and is_within(tree.real(path), ""))
        try:
            yield from filter(None, [tree.read(path) for path in inside][:1])
        except UnreadableError:
            continue


def _refuses(text: str, program: str, words: list[str]) -> bool:
    code = re.sub(r"(?m)^\s*(?:#|//).*", "", text)
    start = 0
    for line in code.split("\n"):
        if program in line.lower() and len(line) < 2000 and _names(line, program, words):
            stop = _STOP.search(code, start)
            between = code[start : stop.start()] if stop else ""
            tests = len(_TEST.findall(between)) + bool(re.search(r"\*\)", line))
            if stop and tests == 1 and not _LEAVE.search(between) and not _NEGATED.search(between):
                return True
        start += len(line) + 1
    return False


def _names(line: str, program: str, words: list[str]) -> bool:
    """Whether a pattern on the line asks for the program and for nothing that the command lacks."""
    for literal in _LITERAL.finditer(line):
        pattern = _ESCAPE.sub(" ", literal[literal.lastindex or 0]).lower()
        for choice in [] if "(?!" in pattern else pattern.split("|"):
            wanted, remaining = _WORD.findall(choice), iter(words)
            if wanted[1:] and wanted[0] == program and all(word in remaining for word in wanted):
                return True
    return False
