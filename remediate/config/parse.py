"""Check one settings file, and turn it and the files that it extends into settings."""

import os
from pathlib import Path
from typing import Any

from remediate.config.document import Document, Key, did_you_mean
from remediate.config.model import CommandRule, Suppression
from remediate.errors import RemediateError
from remediate.model import KINDS, LANGUAGES, Evidence, SkillClass

VERSION = 1
TOP_KEYS = (
    *("version", "extends", "target", "language", "templates", "exclude", "unattended"),
    *("classes", "checkpoint", "guard", "command", "suppress"),
)
TABLE_KEYS = {
    "checkpoint": ("kinds",),
    "guard": ("scope",),
    "command": ("match", "verdict", "kind"),
    "suppress": ("skill", "check", "reason"),
}
LISTS = ("command", "suppress")


def read_layers(path: Path, fence: Path | None) -> list[dict[str, Any]]:
    """The `Config` fields that each file sets, strongest first. Nothing outside `fence` is read."""
    if fence and not _inside(path, fence):
        raise RemediateError(f"{path}: links to a file outside the repository; {_trust(path)}")
    layers, seen = [], {path.resolve()}
    while True:
        document = Document(path)
        _check_keys(document)
        layers.append(_settings(document, fence))
        if not (extended := _path(document, "extends", fence)):
            return layers
        if not extended.is_file():
            document.fail(("extends",), f"there is no file {extended}; correct the path")
        if extended in seen:
            document.fail(("extends",), "these files extend each other; remove this line")
        seen.add(path := extended)


def _check_keys(document: Document) -> None:
    if document.get(("version",)) not in (None, VERSION):
        message = f"this release reads version = {VERSION}; for a later one, upgrade remediate"
        document.fail(("version",), message)
    _check_table(document, (), TOP_KEYS)
    for name, valid in TABLE_KEYS.items():
        for table in document.tables((name,)) if name in LISTS else [(name,)]:
            _check_table(document, table, valid)


def _check_table(document: Document, table: Key, valid: tuple[str, ...]) -> None:
    for name in document.table(table):
        if name in valid:
            continue
        homes = [home for home, keys in TABLE_KEYS.items() if name in keys]
        if name in TOP_KEYS:
            advice = "move it above the first table"
        elif homes and not table:
            advice = f"put it under [{f'[{homes[0]}]' if homes[0] in LISTS else homes[0]}]"
        else:
            advice = did_you_mean(name, valid)
        document.fail((*table, name), f'unknown key "{name}"; {advice}')


def _settings(document: Document, fence: Path | None) -> dict[str, Any]:
    classes = document.table(("classes",))
    settings = {
        "commands": tuple(_command(document, key) for key in document.tables(("command",))),
        "guard_scope": document.choice(("guard", "scope"), ("skills", "all")),
        "target": document.choice(("target",), ("claude", "portable")),
        "exclude": document.texts(("exclude",)),
        "classes": tuple((n, document.choice(("classes", n), list(SkillClass))) for n in classes),
        "unattended": document.texts(("unattended",)),
        "kinds": _kinds(document),
        "language": document.choice(("language",), LANGUAGES),
        "templates": _templates(document, fence),
        "suppressions": tuple(_suppress(document, key) for key in document.tables(("suppress",))),
    }
    return {field: value for field, value in settings.items() if value is not None}


def _command(document: Document, key: Key) -> CommandRule:
    document.required((*key, "verdict"))
    fields: dict[str, Any] = {
        "match": document.required((*key, "match")),
        "verdict": document.choice((*key, "verdict"), ("pass", "ask", "deny")),
        "kind": document.choice((*key, "kind"), KINDS),
    }
    return CommandRule(**{name: value for name, value in fields.items() if value})


def _suppress(document: Document, key: Key) -> Suppression:
    skill, check, reason = (document.required((*key, name)) for name in TABLE_KEYS["suppress"])
    source = Evidence(document.path.absolute().as_posix(), document.line(key), f"{check}: {skill}")
    return Suppression(skill, check, reason, source)


def _kinds(document: Document) -> tuple[str, ...] | None:
    key = ("checkpoint", "kinds")
    kinds = document.texts(key)
    for index in range(len(kinds)):
        document.choice((*key, index), KINDS)
    return None if document.get(key) is None else kinds


def _templates(document: Document, fence: Path | None) -> Path | None:
    folder = _path(document, "templates", fence)
    if folder is None:
        return None
    files = [file for language in LANGUAGES if (file := folder / f"{language}.toml").is_file()]
    if not files:
        document.fail(("templates",), f"{folder} holds no file such as en.toml; correct the path")
    if fence and not all(_inside(file, fence) for file in files):
        message = f"a file in {folder} links outside the repository; {_trust(document.path)}"
        document.fail(("templates",), message)
    return folder


def _path(document: Document, name: str, fence: Path | None) -> Path | None:
    value = document.text((name,))
    if value is None:
        return None
    path = Path(os.path.realpath(document.path.parent / os.path.expanduser(value)))
    if fence and not _inside(path, fence):
        document.fail((name,), f'"{name}" leads outside the repository; {_trust(document.path)}')
    return path


def _inside(path: Path, fence: Path) -> bool:
    """`.git` does not count: it is this machine's, not the repository's, and can hold tokens."""
    real, top = Path(os.path.realpath(path)), fence.resolve()
    return real.is_relative_to(top) and ".git" not in real.relative_to(top).parts


def _trust(path: Path) -> str:
    return f"if you trust it, pass --config {path}"
