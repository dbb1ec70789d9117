"""Totals by layer, as things stand and with the plan applied."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from remediate.model import Layer, SkillClass, SkillReport, Status

NAMES = {
    Layer.NONE: "nothing",
    Layer.SENTENCE: "a sentence",
    Layer.CHECKPOINT: "a checkpoint",
    Layer.ENFORCED: "enforced",
}


class Totals(NamedTuple):
    now: Counter[Layer]
    after: Counter[Layer]

    @classmethod
    def of(cls, pairs: list[tuple[Layer, Layer]]) -> "Totals":
        return cls(Counter(now for now, _ in pairs), Counter(after for _, after in pairs))


def label(layer: Layer) -> str:
    return f"{layer:d} ({NAMES[layer]})"


def skill_layers(skill: SkillReport) -> tuple[Layer, Layer] | None:
    """A skill stands at the layer of its weakest action. None if it has nothing to guard."""
    if skill.risks:
        return min(r.now.layer for r in skill.risks), min(r.after.layer for r in skill.risks)
    lock = {d.status for d in skill.decisions if d.pass_name == "read-only"}
    if Status.PROTECTED in lock:
        return Layer.ENFORCED, Layer.ENFORCED
    if Status.CHANGED in lock:
        return Layer.NONE, Layer.ENFORCED
    return (Layer.NONE, Layer.NONE) if skill.skill_class is SkillClass.READ_ONLY else None


def skill_totals(skills: Iterable[SkillReport]) -> Totals:
    return Totals.of([pair for skill in skills if (pair := skill_layers(skill))])


def action_totals(skills: Iterable[SkillReport]) -> Totals:
    return Totals.of([(r.now.layer, r.after.layer) for skill in skills for r in skill.risks])
