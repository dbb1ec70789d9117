"""What a skill's command does, followed into the scripts and tasks that it starts."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from remediate.config.model import CommandRule
from remediate.effects import tasks
from remediate.effects.effect import Effect, Effects, http_kind, rule_for
from remediate.errors import UnreadableError
from remediate.model import Evidence
from remediate.shell import local
from remediate.shell.catalogue import is_preview, operands
from remediate.shell.commands import Command, read_commands
from remediate.shell.patterns import matches
from remediate.skills.skill import quote
from remediate.skills.tree import Tree, is_within, join

_MAX_DEPTH = 4  # of scripts that start scripts
# Not a slash command, a line of prose, or a file of variables.
_RUNNABLE = re.compile(r"(?!/[^/]*$)(?:[a-z][\w.+-]*|.+[/.].+)(?<!\.env)")
_SOURCING = (".", "source")  # mostly of settings, such as /etc/os-release or deploy-vars.sh
_LOOKING = frozenset({"--help", "--dry-run", "--check", "--list", "--read"})
_SUBCOMMAND = re.compile(r"\+?[a-z]+(?:[:-][a-z]+)*")
_SHEBANG = re.compile(r"\ufeff?#!.*\b(python|(?:ba|z|da)?sh)")
_LANGUAGES = {".sh": "sh", ".bash": "sh", ".zsh": "sh", ".py": "python"}
# Without one of these words no call in a Python script can matter, and libcst need not load.
_PYTHON_CUES = re.compile(
    r"subprocess|system|popen|requests|httpx|aiohttp|urllib|boto3|google|azure|kubernetes|slack"
    r"|github|smtplib|execute|shutil|unlink|remove|rename|makedirs|os\.replace|write_|to_csv"
    r"""|to_excel|savefig|["'][rbt]*[wax+][bt+]*["']"""
)


class Follower:
    """`folders` are where a relative path may start: the skill's, its plugin's, its project's."""

    def __init__(
        self, tree: Tree, top: str, folders: list[str], rules: tuple[CommandRule, ...]
    ) -> None:
        self.tree, self.top, self.folders, self.rules = tree, top, folders, rules
        self._followed: dict[tuple[str, str], Effects] = {}
        self._found: dict[str, str | None] = {}

    def effects(self, command: Command, evidence: Evidence, depth: int = 0) -> Effects:
        found = Effects()
        if own := self._configured(command):
            if own.verdict != "pass":
                kind = rule.kind if (rule := rule_for(command)) else own.kind
                found.risky.append(Effect(kind, evidence, command, own.match, own.verdict))
        elif rule := rule_for(command):
            found.risky.append(Effect(rule.kind, evidence, command, rule.id, rule.verdict))
        elif command.script or local.task_of(command) or local.is_little_known(command.program):
            if not is_preview(command) and _LOOKING.isdisjoint(command.args):
                found = self._wrapped(command, evidence, depth)
        elif command.program == "curl" and (kind := _request_kind(command)):
            found.risky.append(Effect(kind, evidence, command))
        if local.writes_files(command) and not (is_preview(command) or "--check" in command.args):
            found.writes.append(evidence)
        return found

    def is_passed(self, command: Command) -> bool:
        own = self._configured(command)
        return own is not None and own.verdict == "pass"

    def _configured(self, command: Command) -> CommandRule | None:
        return next((rule for rule in self.rules if matches(rule.match, command)), None)

    def find(self, written: str) -> str | None:
        """The file in this repository that a path in the skill's text stands for."""
        if written not in self._found:
            self._found[written] = self._look_for(written)
        return self._found[written]

    def _look_for(self, written: str) -> str | None:
        relative = re.sub(r"^.*(?:[}>)]|\$\w+|~)/", "", written)
        parts = relative.split("/")
        tails = ["/".join(parts[n:]) for n in range(1, len(parts))]
        candidates = [join(folder, relative) for folder in self.folders]
        if posixpath.basename(self.folders[0]) in parts:
            candidates += [join(self.folders[0], tail) for tail in tails]
        for path in candidates:
            if self.tree.exists(path) and is_within(self.tree.real(path), self.top):
                return path
        return None

    def _wrapped(self, command: Command, evidence: Evidence, depth: int) -> Effects:
        found = Effects()
        task = local.task_of(command)
        after_script = [word for word in command.args[:4] if word != command.script]
        words = list(takewhile(_SUBCOMMAND.fullmatch, after_script))[:3]
        names = [task] if task else [posixpath.basename(command.script or command.program), *words]
        inner = None
        if depth < _MAX_DEPTH and not command.remote:
            try:
                inner = self._task(command, task, depth) if task else self._script(command, depth)
            except UnreadableError:
                inner = Effects(opaque=[evidence])
        if inner is not None:
            found.add(inner)
            if command.script and local.is_harmless_name(*words[:1]):
                found.risky = []  # `tool.py list`: what it does in other modes is not done here
        if found.risky or (inner is not None and not inner.opaque and not inner.unknown):
            return found
        if not _RUNNABLE.fullmatch(command.script or command.program):
            return found
        kind = "" if command.program in _SOURCING else local.kind_of_name(*names)
        if not kind and not task and _is_switched_on(command):
            kind = "deploy"
        if kind:
            found.risky.append(Effect(kind, evidence, command))
        elif inner is None and not local.is_harmless_name(task):
            found.unknown.append(evidence)
            found.writes += [evidence] if local.is_changing_name(*names) else []
        return found

    def _task(self, command: Command, task: str, depth: int) -> Effects | None:
        for name in tasks.FILES.get(command.program, ()):
            path = self.find(join(command.folder, name))
            if path and (recipes := tasks.recipes(path, self.tree.read(path) or "", task)):
                if (path, task) not in self._followed:
                    found = self._followed[path, task] = Effects()
                    for recipe in recipes:
                        found.add(self._shell(path, recipe.text, recipe.line, depth))
                return self._followed[path, task]
        return None

    def _script(self, command: Command, depth: int) -> Effects | None:
        path = self.find(command.script) if command.script else None
        text = self.tree.read(path) if path else None
        if path is None or text is None:
            return None
        if (path, "") not in self._followed:
            self._followed[path, ""] = Effects()  # a script may start itself
            self._followed[path, ""] = self._read_script(path, text, depth)
        found = self._followed[path, ""]
        switches = [flag for flag in local.LIVE_FLAGS if re.search(rf"""{flag}["')]""", text)]
        if switches and not any(flag in command.args for flag in switches):
            return Effects([], found.writes, found.unknown, found.opaque)  # a dry run by default
        return found

    def _read_script(self, path: str, text: str, depth: int) -> Effects:
        shebang = _SHEBANG.match(text)
        language = _LANGUAGES.get(posixpath.splitext(path)[1], shebang[1] if shebang else "")
        if language.endswith("sh"):
            return self._shell(path, text, 1, depth)
        found = self._python(path, text, depth) if language == "python" else None
        return found or Effects(opaque=[quote(path, 1, text.partition("\n")[0])])

    def _shell(self, path: str, text: str, first_line: int, depth: int) -> Effects:
        found, lines = Effects(), text.split("\n")
        functions = set(re.findall(r"(?m)^\s*(?:function +)?([\w:-]+) *(?:\(\)|\{)", text))
        for command in read_commands(text, placeholders=True):
            if command.program not in functions or local.is_known(command.program):
                index = min(command.line, len(lines) - 1)
                found.add(
                    self.effects(command, quote(path, first_line + index, lines[index]), depth + 1)
                )
        return found

    def _python(self, path: str, text: str, depth: int) -> Effects | None:
        found = Effects()
        if not _PYTHON_CUES.search(text):
            return found
        from remediate.effects.python_script import calls

        if (made := calls(text)) is None:
            return None
        lines = text.split("\n")
        for call in made:
            evidence = quote(path, call.line, lines[min(call.line, len(lines)) - 1])
            if call.effect == "shell":
                found.add(self._shell(path, call.shell, call.line, depth))
            elif call.effect == "writes":
                found.writes.append(evidence)
            elif call.effect == "unknown":
                found.unknown.append(evidence)
            else:
                found.risky.append(Effect(call.effect, evidence))
        return found


def _is_switched_on(command: Command) -> bool:
    """By `--execute` or `--confirm`; but with code after it, `--execute` only runs that."""
    pairs = pairwise([*command.args, ""])
    return any(flag in local.LIVE_FLAGS[:2] and "(" not in value for flag, value in pairs)


def _request_kind(curl: Command) -> str:
    return http_kind(next(_methods(curl.args), ""), " ".join(operands(curl)))


def _methods(args: list[str]) -> Iterator[str]:
    for flag, value in pairwise([*args, ""]):
        if flag == "--request" or re.fullmatch("-[a-zA-Z]*X", flag):
            yield value
        elif flag.startswith("-X"):
            yield flag[2:]
