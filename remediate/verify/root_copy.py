"""The files that stand for one root in the sandbox. Only what is named here gets in."""

import json
import posixpath
import re
from collections.abc import Iterable
from typing import Any

from remediate.effects.defences import other_hooks
from remediate.effects.defences.settings import (
    Handler,
    Settings,
    handlers,
    managed_files,
    own_settings,
)
from remediate.effects.repository import Repository
from remediate.model import Root
from remediate.passes.guard.header_hook import script
from remediate.passes.guard.registration import hook_command
from remediate.shell.commands import Command
from remediate.skills.find import GUARD_FOLDER
from remediate.skills.skill import Skill
from remediate.skills.tree import join
from remediate.verify.defuse import defused
from remediate.verify.guard_copy import GuardCopy
from remediate.verify.sandbox import PERSONAL, PLUGIN, PROJECT

_FOLDERS = {"personal": PERSONAL, "plugin": PLUGIN}
_EVENTS = ("PreToolUse", "UserPromptExpansion")
_WEAKENING = ("if", "async", "timeout", "once")  # the keys of a hook that start nothing
_NAME = re.compile(r"\w[\w.-]{0,99}(?::\w[\w.-]{0,99})*")


def can_be_typed(skill: Skill) -> bool:
    return bool(_NAME.fullmatch(skill.command_name))


class RootCopy:
    """Skills in a folder that is no root are tried as they would be in a project with no guard."""

    def __init__(self, repository: Repository, root: Root) -> None:
        self.root, self._repository = root, repository
        self.guard = GuardCopy(repository.tree, root)
        self.settings = own_settings(repository.tree, root)
        self.all_settings = [*managed_files(), *self.settings]
        self._altered_hooks = [
            file.path
            for file in self.settings
            for event in _EVENTS
            for handler in handlers(file.values, event)
            if handler.is_ours and handler.command != hook_command(root)
        ]

    @property
    def altered(self) -> list[str]:
        """Files in which what passes for the guard is not what this release writes."""
        return [*self.guard.altered, *self._altered_hooks]

    def files(self, skills: Iterable[Skill]) -> dict[str, str]:
        files = self.guard.files()
        for file in self.settings:
            files[posixpath.relpath(file.path, self.root.path or ".")] = self._settings_text(file)
        for skill in skills:
            path = f"skills/{skill.name}/{posixpath.basename(skill.path)}"
            if skill.is_command:
                path = f"commands/{skill.name.replace(':', '/')}.md"
            files[path] = defused(skill, keeps_our_hook=self._has_our_hook(skill))
        if self.root.kind == "plugin":
            files[".claude-plugin/plugin.json"] = json.dumps({"name": self.root.plugin})
        folder = _FOLDERS.get(self.root.kind, f"{PROJECT}/.claude")
        return {f"{folder}/{path}": text for path, text in files.items()}

    def other_hook_stops(self, command: Command, skill: Skill) -> bool:
        """Whether a hook that the copy leaves out reads as if it would stop the command."""
        folders = [skill.folder, self.root.path, join(self.root.path, ".."), self._repository.path]
        return any(
            other_hooks.stops(handler, command, self._repository.tree, folders)
            for values in (skill.header.values, *(file.values for file in self.settings))
            for handler in handlers(values, "PreToolUse")
            if not handler.is_ours and other_hooks.applies_to(handler, "Bash")
        )

    def _has_our_hook(self, skill: Skill) -> bool:
        folder = posixpath.relpath(join(self.root.path, GUARD_FOLDER), self._repository.path or ".")
        return any(
            handler.command.strip() == "\n".join(script(folder))
            and other_hooks.applies_to(handler, "Bash")
            and not any(key in handler.values for key in _WEAKENING)
            for handler in handlers(skill.header.values, "PreToolUse")
        )

    def _settings_text(self, file: Settings) -> str:
        kept: dict[str, Any] = {
            "hooks": {
                event: [self._group(h) for h in handlers(file.values, event) if h.is_ours]
                for event in _EVENTS
            }
        }
        if self.root.kind != "plugin":
            kept["permissions"] = {verdict: file.rules(verdict) for verdict in ("deny", "ask")}
            if "disableAllHooks" in file.values:
                kept["disableAllHooks"] = file.values["disableAllHooks"] is True
        return json.dumps(kept)

    def _group(self, handler: Handler) -> dict[str, Any]:
        hook = {key: handler.values[key] for key in _WEAKENING if key in handler.values}
        hook |= {"type": "command", "command": hook_command(self.root)}
        return {"matcher": handler.matcher, "hooks": [hook]}
