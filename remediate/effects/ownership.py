"""Skills whose files are not the place to change them: generated, installed or test data."""

import posixpath
import re
from functools import cached_property
from typing import NamedTuple

from remediate.effects.lexicon import lexicon_for
from remediate.errors import UnreadableError
from remediate.model import Evidence
from remediate.skills import json_file
from remediate.skills.skill import Skill, quote
from remediate.skills.tree import Tree, is_within, join, path_inside
from remediate.skills.walk import Listing

_BANNER_CHARS = 400
_LOCK_FILES = ("skills-lock.json", ".skill-lock.json")
_TEST_DATA = re.compile(r"(?:^|/)(?:fixtures?|testdata|__fixtures__|__snapshots__)/")
_INSTALLED = re.compile(r"(?:^|/)plugins/(?:cache|marketplaces)/")


class Reason(NamedTuple):
    why: str
    evidence: Evidence


class Ownership:
    def __init__(self, tree: Tree, top: str, listing: Listing) -> None:
        self._tree, self._top, self._listing = tree, top, listing

    def elsewhere(self, skill: Skill) -> Reason | None:
        """Why an edit here would be lost or unwelcome, and where the source is."""
        here = Evidence(skill.path, 1, "")
        inside = path_inside(skill.path, self._top)
        for suffix in (".tmpl", ".j2", ".in"):
            if self._tree.exists(skill.path + suffix):
                source = Evidence(skill.path + suffix, 1, "")
                return Reason(f"it is generated from {posixpath.basename(source.path)}", source)
        if banner := _banner(skill):
            return Reason("it says that it is generated", banner)
        tail = f"commands/{skill.name}.md" if skill.is_command else f"skills/{skill.name}/SKILL.md"
        source_path = join(self._top, ".rulesync", tail)
        if self._tree.exists(source_path) and source_path != skill.path:
            return Reason("rulesync generates it", Evidence(source_path, 1, ""))
        if "/.rulesync/" in f"/{inside}":
            return Reason("it is a rulesync source, which has a header format of its own", here)
        if not skill.is_command and skill.root.kind != "plugin" and skill.name in self._installed:
            return Reason("an installer manages it", self._installed[skill.name])
        if _INSTALLED.search(f"{self._tree.base.as_posix()}/{skill.path}"):
            return Reason("it belongs to an installed plugin, which an update replaces", here)
        if clone := next((c for c in self._listing.checkouts if is_within(skill.path, c)), None):
            return Reason(f"it is part of another git repository, {clone}", here)
        return Reason("it is test data", here) if _TEST_DATA.search(inside) else None

    @cached_property
    def _installed(self) -> dict[str, Evidence]:
        installed = {}
        for path in self._listing.files:
            if path.endswith(_LOCK_FILES):
                try:
                    text = self._tree.read(path) or ""
                    lock = json_file.load(text)
                except (ValueError, UnreadableError):
                    continue
                skills = lock.get("skills") if isinstance(lock, dict) else None
                for name in skills if isinstance(skills, dict) else ():
                    installed[name] = quote(path, json_file.line_of(text, ("skills", name)), name)
        return installed


def _banner(skill: Skill) -> Evidence | None:
    """A comment or quote at the very top, or a comment in the header."""
    header = skill.header
    top = skill.text[header.body_start : header.body_start + _BANNER_CHARS]
    notes = list(re.finditer(r"(?m)^#.*", header.source))
    if not notes and "<!--" not in top and ">" not in top:
        return None
    places = [(header.start + note.start(), note[0]) for note in notes]
    for note in re.finditer(r"(?s:<!--(?! remediate:).*?-->)|(?m:^> .*)", top.partition("```")[0]):
        places.append((header.body_start + note.start(), note[0]))
    for start, text in places:
        if lexicon_for(text).has("generated", text.lower()):
            return quote(skill.path, skill.text.count("\n", 0, start) + 1, text)
    return None
