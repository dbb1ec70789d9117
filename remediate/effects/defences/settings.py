"""The files in which the client finds hooks and permission rules."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from remediate.config.load import personal_root
from remediate.errors import UnreadableError
from remediate.model import Evidence, Root
from remediate.skills import json_file
from remediate.skills.find import GUARD_FOLDER
from remediate.skills.skill import quote
from remediate.skills.tree import Tree, join

MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
_SHAPES: dict[tuple[str, ...], type] = {
    ("hooks",): dict,
    ("hooks", "PreToolUse"): list,
    ("hooks", "UserPromptExpansion"): list,
    ("permissions",): dict,
    **{("permissions", verdict): list for verdict in ("deny", "ask", "allow")},
}


class Handler(NamedTuple):
    """One hook, with the keys that lead to it."""

    keys: tuple[str, str, int, str, int]
    matcher: str
    values: dict[str, Any]

    @property
    def command(self) -> str:
        args = self.values.get("args")
        words = [self.values.get("command", ""), *(args if isinstance(args, list) else [])]
        return " ".join(map(str, words))

    @property
    def is_ours(self) -> bool:
        return GUARD_FOLDER in self.command and "guard.sh" in self.command


def value_at(values: object, keys: json_file.KeyPath) -> Any:
    for key in keys:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def handlers(values: object, event: str) -> Iterator[Handler]:
    """The hooks for one event, in settings or in a skill's header."""
    groups = value_at(values, ("hooks", event))
    for place, group in enumerate(groups if isinstance(groups, list) else []):
        hooks = value_at(group, ("hooks",))
        for index, hook in enumerate(hooks if isinstance(hooks, list) else []):
            if isinstance(hook, dict):
                matcher = str(group.get("matcher") or "")
                yield Handler(("hooks", event, place, "hooks", index), matcher, hook)


class Settings:
    """One file. If `problem` is set, `values` is empty: nothing in the file can be relied on."""

    def __init__(self, tree: Tree, path: str, folder: str, label: str = "") -> None:
        self.tree, self.path, self.folder = tree, path, folder
        self.label = label or path
        self.text, self.problem, self.problem_line = "", "", 1
        self.values: dict[str, Any] = {}
        try:
            self.text = tree.read(path) or ""
            if self.text.strip("\ufeff \t\r\n"):
                self._accept(json_file.load(self.text))
        except UnreadableError as error:
            self.problem = error.reason.partition(";")[0]
        except ValueError as error:
            self.problem = f"is not valid JSON ({error})"
            self.problem_line = getattr(error, "lineno", 1)

    @property
    def problem_evidence(self) -> Evidence:
        return self._quote(self.problem_line)

    def evidence(self, *keys: str | int) -> Evidence:
        return self._quote(json_file.line_of(self.text, keys))

    def rules(self, verdict: str) -> list[str]:
        listed = value_at(self.values, ("permissions", verdict)) or []
        return [rule for rule in listed if isinstance(rule, str)]

    def _quote(self, line: int) -> Evidence:
        """A file on one line is not quoted, since settings can hold secrets."""
        lines = self.text.split("\n")
        is_safe = len(lines) > 2 and not self.problem
        return quote(self.path, line, lines[line - 1] if is_safe else "")

    def _accept(self, values: object) -> None:
        if not isinstance(values, dict):
            self.problem = "does not hold a JSON object"
            return
        for keys, shape in _SHAPES.items():
            parent = value_at(values, keys[:-1]) or {}
            if keys[-1] in parent and not isinstance(parent[keys[-1]], shape):
                wanted = "an object" if shape is dict else "an array"
                self.problem = f"has a `{'.'.join(keys)}` that is not {wanted}"
                self.problem_line = json_file.line_of(self.text, keys)
                return
        self.values = values


def root_settings(tree: Tree, root: Root) -> Settings:
    """The file that registers a root's hooks."""
    name = "hooks/hooks.json" if root.kind == "plugin" else "settings.json"
    return Settings(tree, join(root.path, name), root.path)


def own_settings(tree: Tree, root: Root) -> list[Settings]:
    """A root's files, from the highest precedence down."""
    if root.kind == "project":
        local = Settings(tree, join(root.path, "settings.local.json"), root.path)
        return [local, root_settings(tree, root)]
    return [] if root.kind == "other" else [root_settings(tree, root)]


def user_settings() -> Settings:
    return Settings(Tree(personal_root()), "settings.json", "", "your user settings")


def managed_files() -> list[Settings]:
    """From the highest precedence down. What a server or a device profile delivers is not seen."""
    return [
        Settings(Tree(folder), path.relative_to(folder).as_posix(), "", "managed settings")
        for folder in map(Path, MANAGED_FOLDERS)
        if os.path.isdir(folder)
        for path in [
            *sorted(folder.glob("managed-settings.d/*.json"), reverse=True),
            folder / "managed-settings.json",
        ]
    ]
