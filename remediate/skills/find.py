"""Which files of a repository are skills or commands, and the root of each."""

import posixpath
from collections.abc import Iterator

from remediate.model import Root
from remediate.skills.manifest import MANIFESTS, manifest_entries
from remediate.skills.skill import Place
from remediate.skills.tree import Tree, is_within, join
from remediate.skills.walk import Listing, is_personal_root

GUARD_FOLDER = "hooks/remediate"
_NOT_COMMANDS = ("readme.md", "claude.md", "agents.md")


class Finder:
    def __init__(self, tree: Tree, top: str, listing: Listing) -> None:
        self.tree, self.top, self.listing = tree, top, listing
        self.manifests = [path for path in listing.files if path.endswith(MANIFESTS)]
        self.outside: list[str] = []  # links to skills that lie outside the repository
        self._roots: dict[str, Root | None] = {}
        self._plugins: dict[str, str] = {}
        self._listed: dict[str, Root] = {}  # skills that a marketplace gives to one plugin
        for manifest in self.manifests:
            self._read_manifest(manifest)

    def places(self) -> list[Place]:
        """Each real file once, however many links lead to it."""
        found = {p.path: p for path in self.listing.files if (p := self._place(path))}
        for link in self.listing.links:
            for path, place in self._through(link):
                is_better = path not in found or found[path].root.kind == "other"
                if is_better and place.root.kind != "other":
                    alone = posixpath.basename(link) not in ("skills", "commands", ".claude")
                    found[path] = place._replace(path=path, link=link if alone else "")
        return sorted(found.values())

    def guarded_roots(self) -> set[Root]:
        """Roots that hold our guard, which has to go when their last skill does."""
        folders = (f"/{path}".rpartition(f"/{GUARD_FOLDER}/") for path in self.listing.files)
        return {root for owner, found, _ in folders if found and (root := self._root_at(owner[1:]))}

    def _through(self, link: str) -> Iterator[tuple[str, Place]]:
        if not {"skills", "commands", ".claude"} & set(link.split("/")):
            return
        real = self.tree.real(link)
        if not is_within(real, self.top):
            if self._place(link) or self.tree.exists(f"{link}/SKILL.md") or link.endswith("skills"):
                self.outside.append(link)
            return
        for path in self.listing.files:
            if is_within(path, real) and (place := self._place(join(link, path[len(real) :][1:]))):
                yield path, place

    def _place(self, path: str) -> Place | None:
        folder, file = posixpath.split(path)
        if file.lower() == "skill.md":
            name = posixpath.basename(folder) or self.tree.base.name
            return Place(path, name, self._listed.get(folder) or self._root_above(folder), False)
        owner, found, rest = f"/{path}".partition("/commands/")
        if not found or not file.endswith(".md") or file.lower() in _NOT_COMMANDS:
            return None
        root = self._root_at(owner[1:])
        if (
            root is None
            and owner[1:] == self.top
            and not self.tree.exists(join(self.top, "SKILL.md"))
        ):
            root = Root("other", self.top)
        return Place(path, rest[:-3].replace("/", ":"), root, True) if root else None

    def _root_above(self, folder: str) -> Root:
        owners = []  # what holds the nearest `skills/` above it, then the outermost
        if "/skills/" in (path := f"/{folder}/"):
            owners = [path.rpartition("/skills/")[0][1:], path.partition("/skills/")[0][1:]]
        if root := next(filter(None, map(self._root_at, owners)), None):
            return root
        if folder in self._plugins:
            return Root("plugin", folder, self._plugins[folder])
        if owners:
            return Root("other", owners[0])
        return Root("other", folder if folder == self.top else posixpath.dirname(folder))

    def _root_at(self, folder: str) -> Root | None:
        if folder not in self._roots:
            root = None
            if is_personal_root(self.tree.base / folder):
                root = Root("personal", folder)
            elif posixpath.basename(folder) == ".claude":
                root = Root("project", folder)
            elif folder in self._plugins:
                root = Root("plugin", folder, self._plugins[folder])
            self._roots[folder] = root
        return self._roots[folder]

    def _read_manifest(self, path: str) -> None:
        folder = posixpath.dirname(posixpath.dirname(path))
        is_plugin = path.endswith(MANIFESTS[0])
        for entry in manifest_entries(self.tree, path):
            home = entry.home
            name = entry.values.get("name")
            plugin = name if isinstance(name, str) else posixpath.basename(home)
            if is_plugin:
                self._plugins[home] = plugin
            else:
                self._plugins.setdefault(home, plugin)
            if is_plugin or not self.tree.exists(join(home, MANIFESTS[0])):
                for listed in entry.paths("skills"):
                    self._listed.setdefault(join(home, listed), Root("plugin", home, plugin))
        if is_plugin:
            self._plugins.setdefault(folder, posixpath.basename(folder) or self.tree.base.name)
