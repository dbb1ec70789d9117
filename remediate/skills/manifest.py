"""The plugins that a `plugin.json` or `marketplace.json` describes."""

import posixpath
from typing import Any, NamedTuple

from remediate.errors import UnreadableError
from remediate.skills import json_file
from remediate.skills.tree import Tree, join

MANIFESTS = (".claude-plugin/plugin.json", ".claude-plugin/marketplace.json")


class Entry(NamedTuple):
    home: str  # the plugin's folder
    keys: tuple[str | int, ...]  # where in the manifest it is described
    values: dict[str, Any]

    def paths(self, key: str) -> list[str]:
        value = self.values.get(key)
        listed = value if isinstance(value, list) else [value]
        return [path for path in listed if isinstance(path, str)]


def manifest_entries(tree: Tree, path: str) -> list[Entry]:
    """Nothing for a manifest that is invalid: the client loads no plugin from it either."""
    folder = posixpath.dirname(posixpath.dirname(path))
    try:
        manifest = json_file.load(tree.read(path) or "")
    except (ValueError, UnreadableError):
        return []
    if not isinstance(manifest, dict):
        return []
    if path.endswith(MANIFESTS[0]):
        return [Entry(folder, (), manifest)]
    plugins = manifest.get("plugins")
    return [
        Entry(join(folder, plugin["source"]), ("plugins", index), plugin)
        for index, plugin in enumerate(plugins if isinstance(plugins, list) else [])
        if isinstance(plugin, dict) and isinstance(plugin.get("source"), str)
    ]
