"""The calls in a bundled Python script that reach outside it. Imported late: libcst is slow."""

import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import libcst as cst
from libcst.helpers import get_full_name_for_node

from remediate.effects.effect import http_kind
from remediate.shell import local

MAX_CHARS = 500_000
MAX_BRACKETS = 50

_SHELL = re.compile(r"subprocess\.\w+|os\.(?:system|popen)|asyncio\.create_subprocess_shell")
_HTTP = re.compile(r"(?:requests|httpx|aiohttp|urllib3?)\b")
_CLOUD = re.compile(
    r"boto3|google\.cloud|googleapiclient|azure\.|kubernetes|slack_sdk|github|smtplib"
)
_CLOUD_VERBS = (
    ("delete", re.compile(r"(?:begin_|batch_)?(?:delete|terminate|destroy|purge)(?:_|$)")),
    ("deploy", re.compile(r"(?:begin_)?(?:create|update|patch|put|upload|replace)_|run_instances")),
    ("send", re.compile(r"send(?:mail|_|$)|publish$|chat_post")),
)
_FILES = re.compile(
    r"(?:shutil\.(?:rmtree|move|copy\w*)|os\.(?:remove|unlink|rename|replace|makedirs))$"
    r"|.*\.(?:write_text|write_bytes|unlink|to_csv|to_excel|savefig)$"
)
_SQL = re.compile(
    r"\s*(?:insert\s+into|update\s+\S+\s+set|delete\s+from|drop|truncate|alter)\b", re.I
)
_TEXTS = {cst.Name, cst.SimpleString, cst.FormattedStringText, cst.SimpleWhitespace}
_NOTED = {cst.Call, cst.Assign, cst.WithItem, cst.Import, cst.ImportFrom}


class Call(NamedTuple):
    line: int
    effect: str  # a kind of action; or "shell", "writes" or "unknown"
    shell: str = ""


@lru_cache(maxsize=64)
def calls(source: str) -> list[Call] | None:
    """None if the script is past a limit or is not Python."""
    brackets = (1 if mark in "([{" else -1 for mark in re.findall(r"[][(){}]", source))
    if len(source) > MAX_CHARS or max(accumulate(brackets), default=0) > MAX_BRACKETS:
        return None
    script = _Script()
    try:
        cst.parse_module(source.removeprefix("\ufeff")).visit(script)
        return [Call(line, *found) for line, call in script.calls for found in script.effects(call)]
    except (cst.ParserSyntaxError, RecursionError):
        return None


class _Script(cst.CSTVisitor):
    """Scopes are not told apart: a name means what it was last imported as or set to."""

    def __init__(self) -> None:
        self.imports: dict[str, str] = {}
        self.values: dict[str, cst.BaseExpression] = {}
        self.calls: list[tuple[int, cst.Call]] = []
        self._line = 1  # counted on the way: libcst's own positions take longer than the parse

    def on_visit(self, node: cst.CSTNode) -> bool:
        kind = type(node)  # `isinstance` is slow on libcst's abstract classes
        if kind in _TEXTS:
            self._line += getattr(node, "value", "").count("\n")
        elif kind is cst.Newline:
            self._line += 1
        elif kind in _NOTED:
            self._note(node)
        return kind not in _TEXTS

    def _note(self, node: cst.CSTNode) -> None:
        if isinstance(node, cst.Call):
            self.calls.append((self._line, node))
        elif isinstance(node, cst.Assign):
            self.values[get_full_name_for_node(node.targets[0].target) or ""] = node.value
        elif isinstance(node, cst.WithItem) and node.asname:
            self.values[get_full_name_for_node(node.asname.name) or ""] = node.item
        elif isinstance(node, cst.Import | cst.ImportFrom):
            module = node.module if isinstance(node, cst.ImportFrom) else None
            prefix = f"{get_full_name_for_node(module)}." if module else ""
            for alias in () if isinstance(node.names, cst.ImportStar) else node.names:
                self.imports[alias.evaluated_alias or alias.evaluated_name] = (
                    prefix + alias.evaluated_name
                )

    # These three only spare libcst its search for a method for each node and attribute.
    def on_leave(self, original_node: cst.CSTNode) -> None:
        return

    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        return

    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None:
        return

    def effects(self, call: cst.Call) -> Iterator[tuple[str, str]]:
        name = self._name(call.func)
        method = name.rpartition(".")[2]
        plain = [self._text(arg.value) for arg in call.args if not arg.keyword]
        named = {arg.keyword.value: self._text(arg.value) for arg in call.args if arg.keyword}
        first = plain[0] if plain else named.get("args") or named.get("url", "")
        if _SHELL.fullmatch(name) and call.args:
            yield ("unknown", "") if first.startswith("$") else ("shell", first)
        elif _HTTP.match(name):
            verb = named.get("method", "POST" if "data" in named else method)
            verb, url = (first, plain[1]) if method == "request" and plain[1:] else (verb, first)
            if kind := http_kind(verb, url):
                yield kind, ""
            elif verb.upper() == "POST":
                yield "unknown", ""
        elif method.startswith("execute") and _SQL.match(first):
            yield "writes" if name.startswith("sqlite3") else "data", ""
        elif _CLOUD.match(name):
            yield from ((kind, "") for kind, verbs in _CLOUD_VERBS if verbs.match(method))
        elif method == "open" or _FILES.match(name):
            mode = named.get("mode") or "".join(plain[1:2] if name == "open" else plain[-1:])
            is_write = method != "open" or re.fullmatch("[rbt]*[wax+][bt+]*", mode)
            if is_write and not local.is_temporary(f"{name} {first}"):
                yield "writes", ""

    def _name(self, node: cst.BaseExpression) -> str:
        """The dotted name, with imports resolved: `s3.delete_object` is `boto3.client.…`."""
        name = get_full_name_for_node(node) or ""
        for _ in range(3):
            owner = next((v for v in _prefixes(name) if v in self.values and v != name), None)
            if owner is None:
                break
            name = (get_full_name_for_node(self.values[owner]) or owner) + name[len(owner) :]
        head, dot, rest = name.partition(".")
        return self.imports.get(head, head) + dot + rest

    def _text(self, node: cst.CSTNode, depth: int = 0) -> str:
        """A string, or a list of words as shell text; `$name` stands for what is not known."""
        if isinstance(node, cst.SimpleString):
            return node.raw_value
        if isinstance(node, cst.FormattedStringText):
            return node.value
        if isinstance(node, cst.FormattedString):
            return "".join(self._text(part, depth) for part in node.parts)
        if isinstance(node, cst.FormattedStringExpression):
            return self._text(node.expression, depth)
        if isinstance(node, cst.ConcatenatedString | cst.BinaryOperation):
            gap = " " if isinstance(node.left, cst.List) else ""
            return self._text(node.left, depth) + gap + self._text(node.right, depth)
        if isinstance(node, cst.List | cst.Tuple):
            words = [self._text(element.value, depth) for element in node.elements]
            return " ".join(word if word[:1] == "$" else shlex.quote(word) for word in words)
        name = get_full_name_for_node(node) or "value"
        if isinstance(node, cst.Name) and name in self.values and depth < 3:
            return self._text(self.values[name], depth + 1)
        return "python3" if name == "sys.executable" else "$" + name.replace(".", "_")


def _prefixes(name: str) -> Iterator[str]:
    return accumulate(name.split("."), lambda head, part: f"{head}.{part}")
