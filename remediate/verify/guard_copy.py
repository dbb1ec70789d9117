"""A root's guard as the client will run it: our code, with the root's own policy."""

from typing import Any

from remediate.errors import UnreadableError
from remediate.hook.policy import Policy
from remediate.model import Root
from remediate.passes.guard.files import copied_files
from remediate.passes.guard.policy import to_text
from remediate.passes.guard.word_filter import filter_text
from remediate.shell.catalogue import judge
from remediate.shell.commands import Command
from remediate.skills import json_file
from remediate.skills.find import GUARD_FOLDER
from remediate.skills.tree import Tree, join

_CODE = (".py", ".sh", ".txt")


class GuardCopy:
    """No code is taken from the repository. `altered` lists the files there that are not ours.

    The policy's patterns describe the skills' commands, which the model never sends. So each one
    that applies to an action is pointed at a flag, which that action's example then carries.
    """

    def __init__(self, tree: Tree, root: Root) -> None:
        self._tree, self._folder = tree, join(root.path, GUARD_FOLDER)
        self._flagged: list[tuple[str, dict[str, Any]]] = []
        self._values: Any = None
        self._policy: Policy | None = None
        self.altered: list[str] = []
        code = {name: text for name, text in copied_files().items() if name.endswith(_CODE)}
        self._code = {name: text for name, text in code.items() if self._has(name, text)}
        self._has_filter = False
        if (text := self._read("policy.json")) is not None:
            try:
                self._values = json_file.load(text)
                _check_entries(self._values)
                self._has_filter = self._has("filter.sh", filter_text(self._values))
                self._policy = Policy(self._values)
            except (ValueError, LookupError, TypeError, AttributeError):
                self.altered.append(join(self._folder, "policy.json"))

    def is_denied_by_config(self, command: Command) -> bool:
        own = self._policy.configured(command) if self._policy else None
        return bool(own and own["verdict"] == "deny")

    def flag_for(self, command: Command) -> str:
        """What makes the policy treat an example as it treats `command`; "" if nothing need."""
        if self._policy is None:
            return ""
        own = self._policy.configured(command)
        known = own or self._policy.run_by_skill(command, judge(command))
        if known is None:
            return ""
        flagged = ("config" if own else "skills", known)
        if flagged not in self._flagged:
            self._flagged.append(flagged)
        return _flag(self._flagged.index(flagged))

    def files(self) -> dict[str, str]:
        """By their paths in the root. What the root lacks, the copy lacks."""
        files = dict(self._code)
        if self._policy:
            values = self._values | {"config": [], "skills": []}
            for number, (section, known) in enumerate(self._flagged):
                values[section].append(known | {"match": f"* {_flag(number)} *"})
            files["policy.json"] = to_text(values)
            if self._has_filter:
                files["filter.sh"] = filter_text(values)
        return {f"{GUARD_FOLDER}/{name}": text for name, text in files.items()}

    def _has(self, name: str, ours: str) -> bool:
        text = self._read(name)
        if text is not None and text.replace("\r\n", "\n") != ours:
            self.altered.append(join(self._folder, name))
        return text is not None

    def _read(self, name: str) -> str | None:
        try:
            return self._tree.read(join(self._folder, name))
        except UnreadableError:
            return ""


def _check_entries(values: Any) -> None:
    for known in (*values["config"], *values["skills"]):
        if not (isinstance(known["match"], str) and isinstance(known["verdict"], str)):
            raise TypeError(known)


def _flag(number: int) -> str:
    return f"--case={number + 1}"
