"""Find the settings files of one repository, and lay them over each other."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from remediate.config.model import Config

FILE_NAME = "remediate.toml"
_ADDED_UP = ("commands", "exclude", "classes", "unattended", "suppressions")


def personal_root() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def folders_up(path: Path, top: Path) -> list[Path]:
    """Where the settings for `path` may be, nearest first."""
    return [folder for folder in (path, *path.parents) if folder.is_relative_to(top)]


def find_config(folders: Iterable[Path]) -> Path | None:
    return next((path for folder in folders if (path := folder / FILE_NAME).is_file()), None)


def load_config(folders: list[Path], explicit: Path | None) -> Config:
    """The first `remediate.toml` in `folders`, laid over `explicit`, the organisation's file.

    The last of `folders` is the repository's top. A repository may be anyone's, so its file can
    name nothing outside it. In every list, the stronger file's entries come first.
    """
    own = find_config(folders)
    if not own and not explicit:
        return Config()
    from remediate.config.parse import read_layers

    layers = []
    if own and not (explicit and explicit.resolve() == own.resolve()):
        is_mine = own.parent.resolve() == personal_root().resolve()
        layers += read_layers(own, fence=None if is_mine else folders[-1])
    if explicit:
        layers += read_layers(explicit, fence=None)
    fields: dict[str, Any] = {}
    for layer in reversed(layers):
        fields |= layer | {name: layer[name] + fields.get(name, ()) for name in _ADDED_UP}
    return Config(**fields)
