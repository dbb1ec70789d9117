"""A plan's changes, in the units in which a person accepts or declines them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from remediate.model import (
    Decision,
    FileChange,
    Layer,
    PassName,
    Plan,
    Risk,
    Root,
    SkillReport,
    Status,
)
from remediate.report.layers import label
from remediate.report.words import count, sentence

TITLES: dict[PassName, str] = {
    "split": "Split previews from the actions that follow them",
    "read-only": "Lock read-only skills against writing",
    "checkpoint": "Ask before risky steps",
    "guard": "Guard destructive commands at run time",
}


class Change(NamedTuple):
    """One decision, together with what later passes do to the files that a split creates."""

    name: str
    decision: Decision
    edits: tuple[FileChange, ...]
    risks: tuple[Risk, ...]  # those of its skill or root that the plan guards better

    @property
    def layers(self) -> str:
        """The layer before and after, in words."""
        if self.decision.pass_name == "read-only":
            return f"{label(Layer.NONE)} → {label(Layer.ENFORCED)}"
        if not self.risks:
            return ""
        now, after = min(r.now.layer for r in self.risks), min(r.after.layer for r in self.risks)
        if self.decision.pass_name == "guard":
            return f"{label(now)} → {label(after)} for {count(len(self.risks), 'action')}"
        if self.decision.pass_name == "checkpoint" and after is Layer.ENFORCED:
            return f"{label(now)} → {label(Layer.CHECKPOINT)}; 3 with the other changes"
        return f"{label(now)} → {label(after)}"


def root_name(root: Root) -> str:
    return f"{root.plugin or root.path or '.'} ({root.kind} root)"


def names(plan: Plan) -> dict[str, str]:
    """What to call the subject of each decision."""
    found = {report.root.path: root_name(report.root) for report in plan.roots}
    for skill in plan.skills:
        found |= {decision.subject: f"{skill.name}-execute" for decision in skill.decisions}
        found[skill.path] = skill.name
    return found


def changes(plan: Plan) -> list[Change]:
    """In the order in which the passes run."""
    called, risks = names(plan), _better_guarded(plan.skills)
    found: list[Change] = []
    creator: dict[str, int] = {}
    for decision in plan.decisions:
        if decision.status is not Status.CHANGED:
            continue
        if (index := creator.get(decision.subject)) is not None:
            found[index] = found[index]._replace(edits=_net(found[index].edits + decision.edits))
            continue
        if decision.pass_name == "split":
            creator |= {edit.path: len(found) for edit in decision.edits if edit.before is None}
        found.append(
            Change(called[decision.subject], decision, decision.edits, risks[decision.subject])
        )
    return found


def identical(plans: Mapping[str, Plan]) -> list[tuple[Change, list[str]]]:
    """Each change once, with the repositories that get it; the most widespread first."""
    same: dict[object, tuple[Change, list[str]]] = {}
    for repository, plan in plans.items():
        for change in changes(plan):
            same.setdefault((change.decision.id, change.edits), (change, []))[1].append(repository)
    return sorted(same.values(), key=lambda found: -len(found[1]))


def notices(made: Sequence[Change]) -> list[tuple[str, list[str]]]:
    """Each thing that users will notice, once, with the skills it is about unless that is all."""
    about: dict[str, list[Change]] = defaultdict(list)
    for change in made:
        for part in filter(None, re.split(r"(?<=\.) (?=[A-Z])", change.decision.notice)):
            own_name = rf"(?<=[/:]){re.escape(change.name)}\b"
            about[re.sub(own_name, "NAME", part) if len(made) > 1 else part].append(change)
    return [
        (sentence(text), [c.name for c in its if len(its) < len(made)])
        for text, its in about.items()
    ]


def _better_guarded(skills: Iterable[SkillReport]) -> dict[str, tuple[Risk, ...]]:
    risks: dict[str, tuple[Risk, ...]] = defaultdict(tuple)
    for skill in skills:
        if better := tuple(risk for risk in skill.risks if risk.after.layer > risk.now.layer):
            risks[skill.path] = better
            enforced = tuple(risk for risk in better if risk.after.layer is Layer.ENFORCED)
            risks[skill.root.path] += enforced
    return risks


def _net(edits: Iterable[FileChange]) -> tuple[FileChange, ...]:
    net: dict[str, FileChange] = {}
    for edit in edits:
        net[edit.path] = edit._replace(before=net.get(edit.path, edit).before)
    return tuple(net.values())
