"""Each text that a skill has had, before and after the passes, parsed only once."""

from collections.abc import Iterable

from remediate.errors import UnreadableError
from remediate.model import Problem
from remediate.skills.skill import Place, Skill
from remediate.skills.tree import Tree


class Versions:
    """A file that cannot be read is added to `problems`."""

    def __init__(self, problems: dict[str, Problem]) -> None:
        self._problems = problems
        self._skills: dict[tuple[str, str], Skill] = {}

    def with_text(self, place: Place, text: str | None) -> Skill:
        key = place.path, text or ""
        if key not in self._skills:
            self._skills[key] = Skill(place, text or "")
        return self._skills[key]

    def in_tree(self, place: Place, tree: Tree) -> Skill | None:
        try:
            return self.with_text(place, tree.read(place.path))
        except UnreadableError as error:
            self._problems[place.path] = Problem(error.path, error.reason)
            return None

    def readable(self, places: Iterable[Place], tree: Tree) -> list[Skill]:
        return [skill for place in places if (skill := self.in_tree(place, tree))]
