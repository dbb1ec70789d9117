"""Which permission rules, hooks and guards are in force for one root."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from remediate.effects.defences import other_hooks
from remediate.effects.defences.settings import Settings, handlers
from remediate.errors import UnreadableError
from remediate.hook.policy import Policy
from remediate.model import Root
from remediate.skills import json_file
from remediate.skills.find import GUARD_FOLDER
from remediate.skills.tree import join

_GUARD_PARTS = ("guard.sh", "filter.sh", "hook/main.py", "shell/catalogue.py")


class Sources:
    """The lists of settings go from the highest precedence down."""

    def __init__(
        self, root: Root, own: list[Settings], managed: list[Settings], user: Settings
    ) -> None:
        self.own = own
        # A personal root's settings are the user's.
        users = [] if root.kind == "personal" else [user]
        files = [*managed, *own, *users]
        settings = [*managed, *users] if root.kind == "plugin" else files
        self._ruling = managed if _is_on(managed, "allowManagedPermissionRulesOnly") else settings
        self.runs_own_hooks = not (
            _is_on(settings, "disableAllHooks") or _is_on(managed, "allowManagedHooksOnly")
        )
        managed_hooks = [] if _is_on(managed, "disableAllHooks") else managed
        self.hooked = files if self.runs_own_hooks else managed_hooks

    def rules(self, verdict: str) -> Iterator[tuple[Settings, str]]:
        return ((file, rule) for file in self._ruling for rule in file.rules(verdict))

    @cached_property
    def guards(self) -> list[tuple[Settings, Policy]]:
        return [(file, policy) for file in self.hooked if (policy := _guard_in(file))]


def _is_on(files: list[Settings], key: str) -> bool:
    """The first file that has the key decides."""
    return next((file.values[key] for file in files if key in file.values), None) is True


def _guard_in(file: Settings) -> Policy | None:
    """The policy of the guard that the file starts, if that guard is all there."""
    ours = (handler for handler in handlers(file.values, "PreToolUse") if handler.is_ours)
    folder = join(file.folder, GUARD_FOLDER)
    if not any(other_hooks.applies_to(handler, "Bash") for handler in ours):
        return None
    if not all(file.tree.exists(join(folder, name)) for name in _GUARD_PARTS):
        return None
    try:
        values: Any = json_file.load(file.tree.read(join(folder, "policy.json")) or "")
        policy = Policy(values)
        is_whole = all(own["match"] and own["verdict"] for own in policy.config + policy.skills)
        return policy if is_whole else None
    except (UnreadableError, ValueError, LookupError, TypeError):
        return None
