"""`audit` and `explain` as text."""

from collections import Counter

from remediate.model import Decision, Layer, Plan, Risk, SkillClass, SkillReport, Status
from remediate.report.alerts import not_fixed
from remediate.report.changes import root_name
from remediate.report.layers import NAMES, action_totals, label, skill_layers, skill_totals
from remediate.report.review import (
    show_alerts,
    show_evidence,
    show_field,
    show_summary,
    show_unenforced,
)
from remediate.report.screen import Screen, Span, width
from remediate.report.words import count, excerpt, inert

_LAYER_STYLES = dict(zip(Layer, ("red", "red", "yellow", "green"), strict=True))
_CLASS_STYLES = {SkillClass.DESTRUCTIVE: "red", SkillClass.READ_ONLY: "green"}
_STATUS_STYLES = {Status.CHANGED: "magenta", Status.PROTECTED: "green", Status.MANUAL: "yellow"}
_NAME_COLUMNS = 40
_EXPLAINED_LINES = 20


def show_audit(screen: Screen, plan: Plan) -> None:
    by_root: dict[str, list[SkillReport]] = {}
    for skill in plan.skills:
        by_root.setdefault(root_name(skill.root), []).append(skill)
    for name, skills in by_root.items():
        screen.heading(f"{name}: {count(len(skills), 'skill')}")
        room = min(max(width(inert(skill.name)) for skill in skills), _NAME_COLUMNS)
        for skill in skills:
            _show_skill(screen, skill, room)
    show_alerts(screen, "Left to you", not_fixed(plan))
    show_unenforced(screen, plan)
    _show_totals(screen, plan)
    show_summary(screen, plan)


def show_explanation(screen: Screen, plan: Plan, skill: SkillReport) -> None:
    screen.heading(skill.name)
    show_field(screen, "file", skill.path)
    show_field(screen, "class", f"{skill.skill_class}: {skill.class_reason}")
    show_evidence(screen, skill.class_evidence, _EXPLAINED_LINES)
    if skill.risks:
        screen.heading("Risky actions")
    for risk in skill.risks:
        show_field(screen, risk.kind, risk.evidence.where, "cyan")
        show_field(screen, "", excerpt(risk.evidence.text))
        show_field(screen, "", f"now: layer {label(risk.now.layer)}: {risk.now.by}", "dim")
        if risk.after != risk.now:
            after = f"after: layer {label(risk.after.layer)}: {risk.after.by}"
            show_field(screen, "", after, "dim")
    if skill.unknown_commands:
        screen.heading("Commands whose effect is not known")
        show_evidence(screen, skill.unknown_commands, _EXPLAINED_LINES)
        show_field(screen, "to do", "give each a [[command]] table in remediate.toml")
    guards = [d for report in plan.roots if report.root == skill.root for d in report.decisions]
    for decision in (*skill.decisions, *guards):
        _show_decision(screen, decision, skill)
    found = [a for a in not_fixed(plan) if a.kind == "finding" and a.subject == skill.path]
    show_alerts(screen, "Findings", found)


def _show_skill(screen: Screen, skill: SkillReport, room: int) -> None:
    gap = " " * (room - width(inert(skill.name)))
    kind = (f"{skill.skill_class:<13}", _CLASS_STYLES.get(skill.skill_class, "dim"))
    layers = skill_layers(skill)
    passes = dict.fromkeys(d.pass_name for d in skill.decisions if d.status is Status.CHANGED)
    screen.line(
        *("  ", (skill.name, "bold"), gap, "  ", kind),
        *(_arrow(*layers) if layers else ()),
        (f"  {', '.join(passes)}", "magenta") if passes else "",
    )
    for risk in skill.risks:
        _show_risk(screen, risk)


def _show_risk(screen: Screen, risk: Risk) -> None:
    screen.line(f"    {risk.kind}  ", (risk.evidence.where, "cyan"))
    screen.hang("      ", excerpt(risk.evidence.text))
    by = risk.after.by if risk.after.layer > risk.now.layer else risk.now.by
    moves = f" → {risk.after.layer:d}" if risk.after.layer != risk.now.layer else ""
    screen.hang(
        (f"      layer {risk.now.layer:d}{moves}  ", _LAYER_STYLES[risk.after.layer]), by, "dim"
    )


def _arrow(now: Layer, after: Layer) -> list[Span]:
    spans: list[Span] = ["layer ", (f"{now:d}", _LAYER_STYLES[now])]
    return spans if now == after else [*spans, " → ", (f"{after:d}", _LAYER_STYLES[after])]


def _show_decision(screen: Screen, decision: Decision, skill: SkillReport) -> None:
    is_own = decision.subject in (skill.path, skill.root.path)
    screen.line()
    screen.line(
        (decision.pass_name, "bold"),
        "  " if is_own else f" ({skill.name}-execute)  ",
        (decision.status, _STATUS_STYLES.get(decision.status, "dim")),
    )
    show_field(screen, "why", decision.reason)
    show_evidence(screen, decision.evidence)
    show_field(screen, "users see", decision.notice)
    show_field(screen, "to do", decision.advice)


def _show_totals(screen: Screen, plan: Plan) -> None:
    screen.heading("Totals")
    columns = (*action_totals(plan.skills), *skill_totals(plan.skills))
    titles = ("layer", "actions now", "after", "skills now", "after")
    rows: list[list[Span]] = [[(title, "dim") for title in titles]]
    for layer in reversed(Layer):
        name = (f"{layer:d} {NAMES[layer]}", _LAYER_STYLES[layer])
        rows.append([name, *(f"{column[layer]:,}" for column in columns)])
    screen.table(rows, right=range(1, len(titles)))
    classes = Counter(skill.skill_class for skill in plan.skills)
    screen.hang("  ", ", ".join(f"{classes[c]:,} {c}" for c in SkillClass if classes[c]), "dim")
