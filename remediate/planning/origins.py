"""Evidence from a later pass points at changed text. This points it back at the files on disk."""

from collections import defaultdict
from functools import lru_cache

from remediate.effects.repository import Repository
from remediate.model import Evidence
from remediate.planning.check import bare_line
from remediate.skills.skill import quote
from remediate.skills.tree import Tree


class Origins:
    def __init__(self, start: Repository, after: Repository) -> None:
        self._start = start
        halves = ((place.execute_half.path, place.path) for place in start.places.values())
        self._made_from = {
            new: old for new, old in halves if new in after.places and new not in start.places
        }

    def skill(self, path: str) -> str:
        """The skill that a new `-execute` file came from; any other path is its own origin."""
        return self._made_from.get(path, path)

    def of(self, evidence: Evidence, seen: Tree) -> Evidence:
        path = self.skill(evidence.path)
        if path not in self._start.places or path in self._start.problems:
            return evidence
        now, then = seen.read(evidence.path) or "", self._start.tree.read(path) or ""
        if now is then:
            return evidence
        name = self._start.places[path].name
        new, old = _lines(now, name), _lines(then, "")
        index = min(evidence.line, len(new.written)) - 1
        wanted = new.bare[index]
        if not (same := old.places.get(wanted)):
            return evidence
        # Of lines that read the same, the nth is still the nth.
        origin = same[min(new.places[wanted].index(index), len(same) - 1)]
        is_whole_line = evidence.text == quote(path, 0, new.written[index]).text
        return quote(path, origin + 1, old.written[origin] if is_whole_line else evidence.text)


class _Lines:
    def __init__(self, text: str, folder: str) -> None:
        self.written = text.split("\n")
        self.bare = [bare_line(line, folder) for line in self.written]
        self.places: dict[str, list[int]] = defaultdict(list)
        for index, line in enumerate(self.bare):
            self.places[line].append(index)


_lines = lru_cache(maxsize=8)(_Lines)
