"""Who starts a skill besides a person: other skills, agents, and CI jobs."""

import copy
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from remediate.effects.finder import Finder, finder
from remediate.effects.lexicon import lexicon_for
from remediate.effects.prose import Prose
from remediate.effects.steps import MAIN_PATH, Steps
from remediate.errors import UnreadableError
from remediate.model import Evidence
from remediate.skills.skill import EXECUTE, Document, Skill, quote
from remediate.skills.tree import Tree

_CI_FILE = re.compile(
    r"(?:^|/)(?:\.(?:github|gitea|forgejo)/(?:workflows|actions)/.*\.ya?ml|\.gitlab-ci\.yml"
    r"|\.(?:circleci|buildkite|woodpecker)/.*\.ya?ml|(?:azure|bitbucket)-pipelines\.yml|Jenkinsfile)$"
)
_AGENT_FILE = re.compile(r"(?:^|/)agents(?:-[\w-]+)?/.*\.md$")
_VALIDATOR = r"skills-ref|agentskills validate|quick_validate\.py|package_skill\.py"
_BEFORE_NAME = "/`:\"' *"
_LONGEST_LEAD = 60


class Call(NamedTuple):
    caller: str  # the path of the skill or agent
    evidence: Evidence


class _Mentions:
    """Which other skills a text names, with the `-execute` halves that they may come to have."""

    def __init__(self, names: Iterable[str]) -> None:
        self._marked = [mark + name for name in set(names) - {""} for mark in _BEFORE_NAME]
        self._found: dict[Skill, list[str]] = {}

    @cached_property
    def _find(self) -> Finder:
        return finder(self._marked)

    def of(self, skill: Skill) -> list[str]:
        if skill not in self._found:
            found = {self._marked[index] for index, _, _ in self._find(skill.text)}
            if EXECUTE in skill.text:
                found |= {half for marked in found if (half := marked + EXECUTE) in skill.text}
            self._found[skill] = sorted({marked[1:] for marked in found} - {skill.name})
        return self._found[skill]


class Callers:
    """A skill is known by its name alone, so that copies of one skill get one answer."""

    def __init__(
        self, tree: Tree, files: list[str], names: Iterable[str], skills: Callable[[], list[Skill]]
    ) -> None:
        self._tree, self._files, self._skills = tree, files, skills
        self._mentions = _Mentions(names)
        self._calls: dict[str, list[Call]] = {}

    def after_split(self, skills: Callable[[], list[Skill]]) -> "Callers":
        callers = copy.copy(self)
        callers._skills, callers._calls = skills, {}
        for stale in ("_naming", "_named"):
            vars(callers).pop(stale, None)
        return callers

    def of(self, name: str) -> list[Call]:
        """The skills that run this one as one of their steps."""
        if name not in self._calls:
            found = (call for skill in self._naming.get(name, ()) for call in _calls(skill, name))
            self._calls[name] = list(found)
        return self._calls[name]

    def called_by(self, skill: Skill) -> Iterator[tuple[str, Call]]:
        """The names of the skills that this one runs."""
        for name in self._named.get(skill.path, ()):
            yield from ((name, call) for call in _calls(skill, name, hands_over=True))

    def agents(self, name: str) -> list[Call]:
        """The agents that load it, through their `skills:` list."""
        return self._preloaded.get(name, [])

    def ci(self, name: str) -> Evidence | None:
        word = re.escape(name)
        called = rf"""(?:^|[\s"'`(])/(?:[\w-]+:)?{word}(?![\w/.-])|\b{word}\W{{1,2}}skill\b"""
        called += rf"|(?:skills|commands)/{word}(?:/SKILL)?\.md"
        for path, text in self._ci_files:
            if name in text and "claude" in text.lower() and (found := _search(called, path, text)):
                return found
        return None

    @cached_property
    def validator(self) -> Evidence | None:
        """Where CI checks skills against the open Agent Skills format."""
        found = (_search(_VALIDATOR, path, text) for path, text in self._ci_files)
        return next(filter(None, found), None)

    @cached_property
    def _naming(self) -> dict[str, list[Skill]]:
        skills = self._skills()
        names = {skill.name for skill in skills}
        naming = defaultdict(list)
        for skill in skills:
            for name in self._mentions.of(skill):
                if name in names:
                    naming[name].append(skill)
        return naming

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for name, skills in self._naming.items():
            for skill in skills:
                named[skill.path].append(name)
        return named

    @cached_property
    def _preloaded(self) -> dict[str, list[Call]]:
        preloaded = defaultdict(list)
        for path in self._files:
            if _AGENT_FILE.search(path):
                text = self._read(path)
                try:
                    agent = Document(path, text if "\nskills:" in text else "")
                    for name in agent.header.tools("skills"):
                        call = Call(path, agent.key_evidence("skills"))
                        preloaded[name.rpartition(":")[2]].append(call)
                except UnreadableError:
                    continue
        return preloaded

    @cached_property
    def _ci_files(self) -> list[tuple[str, str]]:
        return [(path, self._read(path)) for path in self._files if _CI_FILE.search(path)]

    def _read(self, path: str) -> str:
        try:
            return self._tree.read(path) or ""
        except UnreadableError:
            return ""


def _search(pattern: str, path: str, text: str) -> Evidence | None:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.lstrip().startswith("#") and re.search(pattern, line):
            return quote(path, number, line)
    return None


def _lines_with(word: str, text: str) -> Iterator[str]:
    end = 0
    while (at := text.find(word, end)) >= 0:
        end = text.find("\n", at) + 1 or len(text)
        yield text[text.rfind("\n", 0, at) + 1 : end]


def _calls(skill: Skill, name: str, *, hands_over: bool = False) -> Iterator[Call]:
    """A call is a verb such as "run" with the name, set off as one: `/x`, `x`, or "x skill".

    `hands_over` reads with the verbs for passing work on instead, and only in the steps, if any.
    """
    verbs = "hands_over" if hands_over else "call"
    word = re.escape(name)
    mention = re.compile(
        rf"(?<![\w/.-])(?:/(?:[\w-]+:)?{word}|(?<=[`\"'])(?:[\w-]+:)?{word}(?=[`\"'])"
        rf"|[\w-]+:{word}|{word}(?= skill\b))(?![A-Za-z0-9_/-]|\.\w)"
    )
    if not any(map(mention.search, _lines_with(name, skill.text.replace("**", "")))):
        return
    lexicon = lexicon_for(skill.text)
    try:
        steps = Steps(skill.outline, lexicon)
    except UnreadableError:
        return
    for block in skill.outline.blocks:
        if name not in block.text or steps.role(block.section) not in MAIN_PATH:
            continue
        is_data = block.kind == "fence" and block.language not in ("", "text", "bash")
        is_outside_steps = hands_over and steps.all and not steps.at(block.line)
        is_outside_steps = is_outside_steps and not lexicon.has("insists", block.text.lower())
        is_remark = block.kind == "row" or is_outside_steps
        if is_data or is_remark or skill.outline.is_quoted(block.line):
            continue
        prose = Prose(block, lexicon)
        for found in mention.finditer(prose.text):
            start, end = found.span()
            before, after = prose.bare[max(start - _LONGEST_LEAD, 0) : start], prose.low[end:]
            is_call = lexicon.has(verbs, before) or lexicon.has("call_after", after[:_LONGEST_LEAD])
            if not hands_over and block.item and steps.at(block.line):
                is_call = is_call or lexicon.has("is_a_skill", after[:_LONGEST_LEAD])
            if block.kind == "fence":  # typed on a line of its own, in a step
                opens_line = prose.line(start) != prose.line(start - 1) or not start
                is_call = opens_line and found[0][0] == "/" and steps.at(block.line) is not None
            is_call = is_call and (hands_over or not lexicon.has("in_its_place", after))
            if is_call and prose.is_meant(start, end):
                yield Call(skill.path, skill.evidence(prose.line(start) + (block.kind == "fence")))
                return
