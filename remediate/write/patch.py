"""Read a saved patch back as changes to the files as they now are."""

import codecs
import os
import re
from pathlib import Path

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from remediate.errors import RemediateError
from remediate.model import FileChange
from remediate.planning.diff import blob_id, split_lines
from remediate.write.files import check_path, read

_AGAIN = "save a new patch with `remediate diff`"
_OLD_BLOB = re.compile(r"^index ([0-9a-f]{40})\.\.", re.M)
_NOT_OURS = re.compile(r"^(old mode|rename from|copy from|new file mode (?!100644))", re.M)


def read_patch(data: bytes, base: Path, name: str) -> tuple[FileChange, ...]:
    """`name` is the patch's, for messages. A reviewer may have removed files or hunks from it."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise RemediateError(f"{name} is not UTF-8; {_AGAIN}, without converting it") from None
    if re.search(r"^diff --git .*\r$", text, re.M):
        raise RemediateError(f"{name} had its line ends changed to CRLF; {_AGAIN}")
    try:
        files = PatchSet(text if text.endswith("\n") else f"{text}\n")
    except UnidiffParseError as error:
        raise RemediateError(f"{name} is damaged ({str(error).strip()}); {_AGAIN}") from None
    if text.strip() and not files:
        raise RemediateError(f"{name} is not a patch; {_AGAIN}")
    changes: dict[str, FileChange] = {}
    for file in files:
        change = _change(file, base, name)
        if changes.setdefault(change.path, change) is not change:
            raise RemediateError(f"{name} changes {change.path} twice; {_AGAIN}")
    return tuple(change for change in changes.values() if change.before != change.after)


def _change(file: PatchedFile, base: Path, name: str) -> FileChange:
    is_new, is_deleted = file.source_file == "/dev/null", file.target_file == "/dev/null"
    path = _unquote(file.target_file if is_new else file.source_file)
    before = read(check_path(base, path)).text
    info = str(file.patch_info or "")
    old_blob = _OLD_BLOB.search(info)
    if not old_blob or file.is_binary_file or _NOT_OURS.search(info):
        raise RemediateError(f"{name}: the part for {path} is not as remediate writes it; {_AGAIN}")
    if old_blob[1] != blob_id(before) or is_new != (before is None):
        raise RemediateError(f"{path} has changed since {name} was made; {_AGAIN}")
    after = _patched(split_lines(before), file)
    if after is None or (is_deleted and after):
        raise RemediateError(f"{name}: the part for {path} does not fit that file; {_AGAIN}")
    return FileChange(path, before, None if is_deleted else after)


def _patched(old: list[str], file: PatchedFile) -> str | None:
    new: list[str] = []
    position = 0
    for hunk in file:
        lines: list[tuple[str, str]] = []
        for line in hunk:
            if line.line_type == "\\" and lines:
                lines[-1] = (lines[-1][0], lines[-1][1].removesuffix("\n"))
            elif line.line_type:
                lines.append((line.line_type, line.value))
        start = hunk.source_start - bool(hunk.source_length)
        end = start + hunk.source_length
        if start < position or old[start:end] != [text for sign, text in lines if sign != "+"]:
            return None
        new += old[position:start] + [text for sign, text in lines if sign != "-"]
        position = end
    return "".join(new + old[position:])


def _unquote(name: str) -> str:
    if name.startswith('"'):
        escaped = codecs.decode(name[1:-1].encode(), "unicode_escape", "replace")
        name = os.fsdecode(escaped.encode("latin-1", "replace"))
    return name.partition("/")[2]
