"""The edits that lead from the guard that a root has, or none, to the one that it needs."""

from typing import Any

from remediate.effects.defences.settings import Settings
from remediate.errors import RemediateError
from remediate.hook.policy import VERSION
from remediate.model import FileChange, Root
from remediate.passes.guard.files import copied_files
from remediate.passes.guard.policy import to_text
from remediate.passes.guard.registration import Added, Registration, register
from remediate.passes.guard.word_filter import filter_text
from remediate.skills import json_file
from remediate.skills.find import GUARD_FOLDER
from remediate.skills.tree import Tree, is_within, join

RECORD = "installed.json"


class InstallError(RemediateError):
    def __init__(self, reason: str, advice: str) -> None:
        super().__init__(reason)
        self.advice = advice


class Installation:
    """A root's guard as it stands."""

    def __init__(self, tree: Tree, root: Root) -> None:
        self.tree, self.root = tree, root
        self.folder = join(root.path, GUARD_FOLDER)
        self.exists = any(tree.exists(join(self.folder, name)) for name in (RECORD, "guard.sh"))

    def edits(
        self, settings: Settings, policy: dict[str, Any] | None, at_load: list[str]
    ) -> list[FileChange]:
        """With no policy and no rule for a load-time command, all that is ours goes."""
        old_files, added = self._record()
        file = Registration(self.tree.read(settings.path), added)
        register(file, self.root, policy, at_load)
        files: dict[str, str] = {}
        if policy:
            files = {**copied_files(), "policy.json": to_text(policy)}
            files["filter.sh"] = filter_text(policy)
        if policy or file.added.rules:
            record = {"version": VERSION, **file.added._asdict(), "files": sorted(files)}
            files[RECORD] = to_text(record)
        if not self.exists and any(self.tree.exists(join(self.folder, name)) for name in files):
            raise InstallError(f"{self.folder} holds files that are not ours", "Rename that folder")
        ours = {*files, *old_files, *([RECORD] if self.exists else [])}
        edits = [self._edit(name, files.get(name)) for name in sorted(ours)]
        edits.append(self.tree.edit(settings.path, file.text))
        return [edit for edit in edits if edit.before != edit.after]

    def _edit(self, name: str, text: str | None) -> FileChange:
        edit = self.tree.edit(join(self.folder, name), text, copied=name in copied_files())
        if edit.before and text and _is_same(edit.before, text, name):
            return edit._replace(after=edit.before)
        return edit

    def _record(self) -> tuple[list[str], Added]:
        path = join(self.folder, RECORD)
        text = self.tree.read(path)
        if text is None:
            known = [*copied_files(), "policy.json", "filter.sh"]
            return known if self.exists else [], Added([], [])
        try:
            values: Any = json_file.load(text)
            if values["version"] > VERSION:
                reason = f"{path} was written by a newer release of remediate"
                raise InstallError(reason, "Upgrade with `pip install -U skill-remediate`")
            files = [name for name in values["files"] if is_within(join(name), "") and join(name)]
            rules = [[str(verdict), str(rule)] for verdict, rule in values["rules"]]
            return files, Added(rules, [list(map(str, keys)) for keys in values["keys"]])
        except (ValueError, LookupError, TypeError):
            raise InstallError(f"{path} is damaged", "Restore or delete it") from None


def _is_same(before: str, after: str, name: str) -> bool:
    """What git or a formatter did to a file is no reason to write it again."""
    if not name.endswith(".json"):
        return before.replace("\r\n", "\n") == after
    try:
        return json_file.load(before) == json_file.load(after)
    except ValueError:
        return False
