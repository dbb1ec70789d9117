"""Add `[[suppress]]` tables to a repository's settings."""

import glob
import json
import tomllib
from collections.abc import Iterable
from pathlib import Path

from remediate.config.load import FILE_NAME, find_config, folders_up
from remediate.errors import RemediateError
from remediate.model import Decision, FileChange
from remediate.skills.tree import Tree


def suppression_edits(base: Path, declined: Iterable[tuple[Decision, str]]) -> list[FileChange]:
    """Record each decision with its reason, in the file that governs its skill or root."""
    tree = Tree(base)
    texts: dict[str, str] = {}
    for decision, reason in declined:
        subject = base / decision.subject
        top = next((up for up in folders_up(subject, base) if (up / ".git").exists()), base)
        file = find_config(folders_up(subject, top)) or top / FILE_NAME
        name = file.relative_to(base).as_posix()
        skill = glob.escape(subject.relative_to(file.parent).as_posix())
        table = {"skill": skill, "check": decision.pass_name, "reason": reason}
        texts[name] = _appended(texts.get(name) or tree.read(name) or "", table, file)
    return [tree.edit(name, text) for name, text in texts.items()]


def _appended(text: str, table: dict[str, str], file: Path) -> str:
    end = "\r\n" if "\r\n" in text else "\n"
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()]
    gap = "" if not text else end if text.endswith("\n") else end * 2
    text += gap + end.join(["[[suppress]]", *lines, ""])
    try:
        tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise RemediateError(
            f"{file}: cannot take another [[suppress]] table ({error}), so nothing was written; "
            "write `suppress` as such tables"
        ) from None
    return text
