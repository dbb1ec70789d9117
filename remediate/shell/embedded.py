"""Other languages inside a command: SQL statements, and calls that start a program."""

from .scope import Scope
from .words import NAME, marker, marks, unescape

_STRING = "\0"  # around the number of a string that was taken out
_OPENERS = marker("'\"`#/-")
_LONGEST_CALL = 2000
# Each function's name, and the words that it puts before its arguments.
CALLS: dict[str, list[str]] = {
    **{name: [] for name in ("system", "popen", "Popen", "run", "call", "check_call")},
    **{name: [] for name in ("check_output", "execaSync", "execaCommand")},
    **{name: [] for name in ("getoutput", "getstatusoutput", "shell_exec", "passthru", "execa")},
    **{name + end: [] for name in ("exec", "execFile", "spawn") for end in ("", "Sync")},
    **{name: ["rm", "-r"] for name in ("rmtree", "rmSync", "rm_rf")},
}


def _without_strings(code: str, comments: tuple[str, ...]) -> tuple[str, list[str]]:
    """The code with a mark for each string and no comments, on the same lines; and the strings."""
    found, parts, at = marks(code, _OPENERS), [], 0
    strings: list[str] = []
    while (start := found.find(1, at)) < len(code):
        parts.append(code[at:start])
        char = code[start]
        if code.startswith(comments, start):
            closer = "*/" if code.startswith("/*", start) else "\n"
        elif char in "'\"`":
            closer = char * 3 if code.startswith(char * 3, start) and "#" in comments else char
        else:
            parts.append(char)
            at = start + 1
            continue
        end = code.find(closer, start + len(closer))
        while end > 0 and closer == char and code[end - 1] == "\\" and code[end - 2] != "\\":
            end = code.find(closer, end + 1)
        if end < 0 and closer[0] == char:
            at = start + 1  # a quote that is never closed hides nothing
            found = found.replace(b"\1", b"\0")[:-1] + b"\1"
            continue
        at = len(code) if end < 0 else end + len(closer)
        if closer[0] == char:
            parts.append(f"{_STRING}{len(strings)}{_STRING}")
            strings.append(code[start + len(closer) : end])
        parts.append("\n" * code.count("\n", start, at) or ("" if closer[0] == char else " "))
    return "".join([*parts, code[at:]]), strings


def statements(text: str) -> list[str]:
    """Each statement in lower case, with `?` for a string and a space after each word."""
    code = " ? ".join(_without_strings(text, ("--", "/*", "# "))[0].lower().split(_STRING)[::2])
    lines = [
        # A client's own commands end with their line.
        f";{line};" if line.lstrip()[:1] == "\\" or line[:1] == "." or line == "go" else line
        for line in code.replace("(", " ").replace(")", " ").split("\n")
    ]
    found: list[str] = []
    begun = None
    for part in " ".join(lines).split(";"):
        said = " ".join(part.split()) + " "
        if said.startswith(("begin ", "start transaction ", "commit ", "end ")):
            begun = None if said[0] in "ce" else len(found)
        elif said == "rollback " and begun is not None:
            # MySQL cannot roll these back.
            found[begun:] = [s for s in found[begun:] if s.startswith(("drop ", "truncate "))]
            begun = None
        found.append(said)
    return list(set(found))


def calls(code: str, language: str, scope: Scope) -> list[tuple[int, list[str]]]:
    """The line and words of each program that the code starts. A single word is shell text."""
    if language == "ruby":  # and Perl: a call needs no brackets, and backquotes are one
        code = code.replace('system "', 'system("').replace("system '", "system('")
        code = "".join(f"system(`{p}`)" if n % 2 else p for n, p in enumerate(code.split("`")))
    if not any(name in code for name in CALLS):
        return []
    scope.spend(sum(map(code.count, "'\"`(")))
    code, strings = _without_strings(code, ("//", "/*") if language == "javascript" else ("#",))
    found, at = [], 0
    while (at := code.find("(", at) + 1) > 0:
        before = code[max(at - 30, 0) : at - 1]
        name = before[len(before.rstrip(NAME)) :]
        if name in CALLS:
            scope.spend(10, len(code))
            items = _arguments(code, at)
            if items and items[0].isidentifier():
                items[:1] = _assigned(code, items[0], at) or items[:1]
            if any(_STRING in item for item in items[:2]):
                words = [_text(item, strings) for item in items]
                if " " in words[0] and not CALLS[name]:
                    words = [" ".join(words)]
                found.append((code.count("\n", 0, at), CALLS[name] + words))
    return found


def _arguments(code: str, start: int) -> list[str]:
    """The items of a call or list that opens before `start`, up to the first option."""
    text = code[start : start + _LONGEST_CALL].replace("[", "").replace("]", "")
    end = text.find(")")
    while end > 0 and text.count("(", 0, end) > text.count(")", 0, end):
        end = text.find(")", end + 1)
    items = []
    for item in text[: end if end >= 0 else None].split(","):
        item = item.strip().removeprefix("args=")
        if "=" in item or item.startswith("{"):
            break
        items += [item] if item else []
    return items


def _assigned(code: str, name: str, before: int) -> list[str]:
    """The items of the list or string that was last assigned to a name."""
    at = max(code.rfind(name + " =", 0, before), code.rfind(name + "=", 0, before))
    if at < 0:
        return []
    value = code[code.index("=", at) + 1 :][:_LONGEST_CALL].lstrip()
    end = "]" if value.startswith("[") else "\n"
    return _arguments(value.partition(end)[0].partition(";")[0], 0)


def _text(item: str, strings: list[str]) -> str:
    """The strings in an expression, joined; what is added to them stands as a variable."""
    parts = item.split(_STRING)
    if len(parts) == 1:
        return "$_"
    if "expanduser" not in parts[0] and ("join" in parts[0] or "+" in parts[0]):
        parts[0] = "+x"
    return "".join(
        unescape(strings[int(part)]).replace('\\"', '"').replace("\\'", "'")
        if n % 2 and part.isdigit()
        else "$_" * ("+" in part and bool(part.strip("+ \n")))
        for n, part in enumerate(parts)
    )
