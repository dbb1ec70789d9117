"""One repository as the passes see it: its skills' facts, and what lies around them."""

import copy
import posixpath
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import cached_property, partial

from remediate.config.load import FILE_NAME
from remediate.config.model import Config, Options
from remediate.effects.analyse import analyse
from remediate.effects.callers import Callers
from remediate.effects.commands import Follower
from remediate.effects.facts import Facts
from remediate.effects.ownership import Ownership, Reason
from remediate.effects.unattended import says_not_to_ask
from remediate.errors import UnreadableError, internal_fault
from remediate.model import Evidence, FileChange, Problem, Root, Target
from remediate.skills.find import Finder
from remediate.skills.outline import TOOL
from remediate.skills.scope import Scope
from remediate.skills.skill import Place, Skill
from remediate.skills.tree import Tree, folders_above, join, path_inside
from remediate.skills.versions import Versions
from remediate.skills.walk import Listing


class Repository:
    """Skills are analysed when first asked for. `changed` gives the next pass its repository."""

    def __init__(
        self, tree: Tree, scope: Scope, listing: Listing, config: Config, options: Options
    ) -> None:
        self.tree, self.scope, self.path = tree, scope, scope.top
        self.config, self.options = config, options
        self.finder = Finder(tree, scope.top, listing)
        self.places = {place.path: place for place in self.finder.places()}
        self.problems: dict[str, Problem] = {}
        self._versions = Versions(self.problems)
        self._facts: dict[str, Facts | None] = {}
        self._followers: dict[tuple[str, ...], Follower] = {}
        self._ownership = Ownership(tree, scope.top, listing)
        names = (place.name for place in self.places.values())
        self.callers = Callers(tree, listing.files, names, self._readable())
        self._writable = set(scope.targets)
        targets = set(scope.targets)
        for place in self.places.values():
            if {place.path, posixpath.dirname(place.path)} & targets and self._is_selected(place):
                half = place.execute_half.path
                self._writable.add(half if place.is_command else posixpath.dirname(half))

    @property
    def target(self) -> Target:
        chosen = self.options.target or self.config.target
        return chosen or ("portable" if self.callers.validator else "claude")

    @cached_property
    def selected(self) -> list[Place]:
        return [place for place in self.places.values() if self._is_selected(place)]

    @cached_property
    def roots(self) -> list[Root]:
        guarded = {root for root in self.finder.guarded_roots() if self._is_asked_for(root.path)}
        return sorted(guarded | {place.root for place in self.selected})

    def skills_in(self, root: Root) -> list[Facts]:
        places = (place for place in self.places.values() if place.root == root)
        wanted = (place for place in places if not self.is_named(place, self.config.exclude))
        return [facts for place in wanted if (facts := self.facts(place.path))]

    def facts(self, path: str) -> Facts | None:
        """None for a file that cannot be read, which is then among `problems`."""
        if path not in self._facts:
            self._facts[path] = None
            try:
                if skill := self._versions.in_tree(self.places[path], self.tree):
                    self._facts[path] = self._classed(analyse(skill, self._follower(skill)))
            except UnreadableError as error:
                self.problems[path] = Problem(error.path, error.reason)
            except Exception as error:  # one odd file must not stop the rest
                self.problems[path] = Problem(path, internal_fault(error))
        return self._facts[path]

    def changed(self, edits: Iterable[FileChange]) -> "Repository":
        edited = {edit.path: edit for edit in edits}
        after = copy.copy(self)
        after.tree = self.tree.changed(edited.values())
        after.places = dict(self.places)
        after._facts = dict(self._facts)
        for path in edited:
            after._facts.pop(path, None)
            if path in self.places:
                half = self.places[path].execute_half
                if half.path in edited:
                    after.places.setdefault(half.path, half)
        if len(after.places) != len(self.places):
            after.places = dict(sorted(after.places.items()))  # as the next run will find them
            after.callers = self.callers.after_split(after._readable())
            vars(after).pop("selected", None)
        return after

    def version(self, path: str, text: str | None) -> Skill:
        """The skill at `path` as it reads with this text."""
        return self._versions.with_text(self.places[path], text)

    def may_write(self, path: str) -> bool:
        return self._is_asked_for(path) and self.tree.real(path) == path

    def is_named(self, place: Place, patterns: Iterable[str]) -> bool:
        """Whether the config names a skill: by its name, or by a glob of its file or folder."""
        inside = path_inside(place.path, self.scope.config_folder)
        return any(
            fnmatchcase(place.name, pattern)
            or fnmatchcase(inside, pattern)
            or fnmatchcase(inside, f"{pattern.rstrip('/')}/*")
            for pattern in patterns
        )

    def frozen(self, facts: Facts) -> Reason | None:
        """Why nothing in this skill may be edited."""
        return self._ownership.elsewhere(facts.skill)

    def header_frozen(self, facts: Facts) -> Reason | None:
        """Why this skill may get no new header key."""
        skill = facts.skill
        if reason := self.frozen(facts):
            return reason
        if not skill.header.editable:
            return Reason(skill.header.problem, skill.evidence(1))
        if self.target == "portable":
            why = "the target is portable, and the Agent Skills format has no such header key"
            return Reason(why, self.callers.validator or skill.evidence(1))
        if job := self.callers.ci(skill.name):
            return Reason("CI runs it, and a new header key makes the client ask first", job)
        return None

    def unattended(self, facts: Facts) -> Reason | None:
        """Why nobody would be there to answer a question."""
        skill = facts.skill
        if self.is_named(skill.place, self.config.unattended):
            return Reason("the config says that it runs unattended", skill.evidence(1))
        if skill.is_forked:
            return Reason("it runs in a fork, which cannot ask", skill.key_evidence("context"))
        if TOOL in skill.header.tools("disallowed-tools"):
            return Reason(f"it disallows {TOOL}", skill.key_evidence("disallowed-tools"))
        if job := self.callers.ci(skill.name):
            return Reason("CI runs it unattended", job)
        if line := says_not_to_ask(facts):
            return Reason("it is written to run without questions", skill.evidence(line))
        for call in self.callers.of(skill.name):
            is_helper = not skill.is_command and not skill.is_user_only
            caller = self.facts(call.caller) if is_helper else None
            if "subagent" in call.evidence.text:
                return Reason("a skill runs it in a sub-agent, which cannot ask", call.evidence)
            job = self.callers.ci(self.places[call.caller].name)
            if job or (caller and says_not_to_ask(caller)):
                return Reason("a skill that runs unattended calls it", call.evidence)
        return None

    def _readable(self) -> Callable[[], list[Skill]]:
        """Holds no reference back, so that a repository is freed as soon as it is done."""
        return partial(self._versions.readable, self.places.values(), self.tree)

    def _is_selected(self, place: Place) -> bool:
        return self._is_asked_for(place.path) and not self.is_named(place, self.config.exclude)

    def _is_asked_for(self, path: str) -> bool:
        around = {path, *folders_above(path)}
        return around.isdisjoint(self.scope.skipped) and not around.isdisjoint(self._writable)

    def _follower(self, skill: Skill) -> Follower:
        root = skill.root.path
        project = posixpath.dirname(root) if skill.root.kind == "project" else root
        folders = tuple(dict.fromkeys((skill.folder, project, root, self.path)))
        if folders not in self._followers:
            self._followers[folders] = Follower(
                self.tree, self.path, list(folders), self.config.commands
            )
        return self._followers[folders]

    def _classed(self, facts: Facts) -> Facts:
        for pattern, skill_class in self.config.classes:
            if self.is_named(facts.skill.place, [pattern]):
                source = Evidence(join(self.scope.config_folder, FILE_NAME), 1, pattern)
                return facts._replace(
                    skill_class=skill_class,
                    class_reason="the config says so",
                    class_evidence=(source,),
                )
        return facts
