"""Keep the guard's entries in a settings file or hooks.json up to date, and touch nothing else."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from remediate.effects.defences.settings import handlers, value_at
from remediate.model import Root
from remediate.skills import json_file
from remediate.skills.find import GUARD_FOLDER
from remediate.skills.skill import EXECUTE

_HOMES = {
    "project": "$CLAUDE_PROJECT_DIR/.claude",
    "personal": "${CLAUDE_CONFIG_DIR:-$HOME/.claude}",
    "plugin": "${CLAUDE_PLUGIN_ROOT}",
}


def hook_command(root: Root) -> str:
    # `command` keeps sh from exiting with 2 if the file is gone, which would deny every call.
    return f'guard="{_HOMES[root.kind]}/{GUARD_FOLDER}"; command . "$guard/guard.sh" || exit 1'


class Added(NamedTuple):
    """What we put in the file and could not tell from the owner's own entries."""

    rules: list[list[str]]  # ["deny", "Skill(x-execute)"]
    keys: list[list[str]]  # containers that did not exist; [] is the file itself


class Registration:
    """Edits `text`, which is valid JSON or None for no file, one entry at a time."""

    def __init__(self, text: str | None, added: Added) -> None:
        self.added = Added(list(added.rules), list(added.keys))
        self.text = text

    @property
    def values(self) -> Any:
        return json_file.load(self.text) if self.text and self._has_json else {}

    @property
    def _has_json(self) -> bool:
        return bool(self.text and self.text.strip("\ufeff \t\r\n"))

    def set_hook(self, event: str, matcher: str | None, root: Root) -> None:
        """Have exactly one hook of ours for the event, or none if `matcher` is None."""
        run = hook_command(root)
        ours = [handler for handler in handlers(self.values, event) if handler.is_ours]
        kept = next((h for h in ours if (h.matcher, h.command) == (matcher, run)), None)
        for handler in reversed(ours):
            if handler is not kept:
                is_alone = len(self.values["hooks"][event][handler.keys[2]]["hooks"]) == 1
                self._remove(handler.keys[:3] if is_alone else handler.keys)
        if matcher is not None and kept is None:
            group = {"matcher": matcher, "hooks": [{"type": "command", "command": run}]}
            self._append(["hooks", event], group)

    def set_rules(self, wanted: Sequence[list[str]]) -> None:
        for verdict, rule in [pair for pair in self.added.rules if pair not in wanted]:
            self.added.rules.remove([verdict, rule])
            if rule in (listed := self._rules(verdict)):
                self._remove(("permissions", verdict, listed.index(rule)))
        for verdict, rule in wanted:
            if rule not in self._rules(verdict):
                self._append(["permissions", verdict], rule)
                if [verdict, rule] not in self.added.rules:
                    self.added.rules.append([verdict, rule])

    def prune(self) -> None:
        """Take out the containers that we made, once they are empty."""
        for keys in sorted(self.added.keys, key=len, reverse=True):
            if value_at(self.values, keys) in ([], {}):
                self.added.keys.remove(keys)
                if keys:
                    self._remove(keys)
                else:
                    self.text = None

    def _rules(self, verdict: str) -> list[Any]:
        return value_at(self.values, ("permissions", verdict)) or []

    def _append(self, keys: list[str], value: object) -> None:
        made = [keys[:n] for n in (1, 2) if value_at(self.values, keys[:n]) is None]
        made += [[]] if self.text is None else []
        self.added.keys.extend(new for new in made if new not in self.added.keys)
        text = self.text if self.text and self._has_json else "{}\n"
        self.text = json_file.append_item(text, keys, value)

    def _remove(self, keys: json_file.KeyPath) -> None:
        self.text = json_file.remove(self.text or "", keys)


def register(
    file: Registration, root: Root, policy: dict[str, Any] | None, at_load: list[str]
) -> None:
    """Bring the file in line with the policy. `at_load` are ask rules for load-time commands."""
    halves = policy["user_only"] if policy else []
    has_locks = any(known["verdict"] == "locked" for known in policy["skills"]) if policy else False
    # A plugin cannot set permission rules, so there the hook refuses the Skill call.
    tools = "Bash|Skill" if halves and root.kind == "plugin" else "Bash"
    file.set_hook("PreToolUse", tools if policy else None, root)
    file.set_hook("UserPromptExpansion", f".*{EXECUTE}" if has_locks else None, root)
    if root.kind != "plugin":
        denied = [["deny", f"Skill({name})"] for name in halves]
        file.set_rules([*denied, *(["ask", rule] for rule in at_load)])
    file.prune()
