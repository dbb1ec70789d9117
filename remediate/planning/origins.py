"""Evidence from a later pass points at changed text. This points it back at the files on disk."""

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
        new_lines, old_lines = now.split("\n")[: evidence.line], then.split("\n")
        wanted = bare_line(new_lines[-1], name)
        hint = wanted[:1]
        # Of lines that read the same, the nth is still the nth.
        nth = sum(hint in line and bare_line(line, name) == wanted for line in new_lines)
        same = [n for n, line in enumerate(old_lines) if hint in line and bare_line(line) == wanted]
        if not same:
            return evidence
        index = same[min(nth, len(same)) - 1]
        is_whole_line = evidence.text == quote(path, 0, new_lines[-1]).text
        return quote(path, index + 1, old_lines[index] if is_whole_line else evidence.text)
