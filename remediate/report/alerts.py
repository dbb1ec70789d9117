"""A plan as one flat list of things to tell its owner, for CI and for "what was not fixed"."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from remediate.model import Evidence, Finding, Layer, Plan, Severity, SkillReport, Status
from remediate.report.changes import Change, changes, names, root_name

UNENFORCED = "no-layer-3"

Kind = Literal["change", "manual", "finding", "unenforced"]


class Alert(NamedTuple):
    kind: Kind
    check: str  # a pass's name or a finding's code
    name: str
    subject: str  # the skill's file, or the root's folder
    evidence: Evidence
    message: str
    advice: str
    severity: Severity
    lines: tuple[str, ...]  # the text that it is about, which outlasts any move of its lines
    further: tuple[Evidence, ...] = ()  # a refusal can rest on several lines

    @property
    def all_evidence(self) -> tuple[Evidence, ...]:
        return self.evidence, *self.further

    @property
    def level(self) -> Literal["error", "warning", "note"]:
        """Only what fails `--check` is an error."""
        if self.kind == "change":
            return "error"
        return "note" if self.severity == "note" else "warning"


def alerts(plan: Plan) -> list[Alert]:
    return [*map(_from_change, changes(plan)), *not_fixed(plan), *unenforced(plan)]


def not_fixed(plan: Plan) -> list[Alert]:
    """What is left to the owner, the most serious first."""
    found = list(_manual(plan))
    for skill in plan.skills:
        found += (_from_finding(finding, skill.name, skill.path) for finding in skill.findings)
    for report in plan.roots:
        name = root_name(report.root)
        found += (_from_finding(finding, name, report.root.path) for finding in report.findings)
    found += (_from_finding(f, f.evidence.path, f.evidence.path) for f in plan.findings)
    return sorted(found, key=lambda a: (("high", "warning", "note").index(a.severity), a.subject))


def unenforced(plan: Plan) -> list[Alert]:
    """The actions that nothing enforces even with the plan applied."""
    return [alert for skill in plan.skills for alert in _unenforced(skill)]


def _unenforced(skill: SkillReport) -> Iterator[Alert]:
    for risk in skill.risks:
        if risk.after.layer < Layer.ENFORCED:
            message = f"{risk.kind} stays at layer {risk.after.layer:d}: {risk.after.by}"
            yield Alert(
                *("unenforced", UNENFORCED, skill.name, skill.path, risk.evidence),
                *(message, "", "note", _texts(risk.evidence)),
            )


def _from_change(change: Change) -> Alert:
    decision = change.decision
    evidence = (*decision.evidence, *(risk.evidence for risk in change.risks))
    return Alert(
        *("change", decision.pass_name, change.name, decision.subject),
        evidence[0] if evidence else Evidence(decision.edits[0].path, 1, ""),
        *(decision.reason, "run `remediate apply` to make this change", "warning"),
        _texts(*(risk.evidence for risk in change.risks)),
    )


def _manual(plan: Plan) -> Iterator[Alert]:
    called = names(plan)
    for decision in plan.decisions:
        if decision.status is Status.MANUAL:
            subject, evidence = decision.subject, decision.evidence
            yield Alert(
                *("manual", decision.pass_name, called[subject], subject),
                evidence[0] if evidence else Evidence(subject or ".", 1, ""),
                *(decision.reason, decision.advice, decision.severity, _texts(*evidence)),
                further=evidence[1:],
            )


def _from_finding(finding: Finding, name: str, subject: str) -> Alert:
    return Alert(
        *("finding", finding.code, name, subject, finding.evidence),
        *(finding.message, finding.advice, finding.severity, _texts(finding.evidence)),
    )


def _texts(*evidence: Evidence) -> tuple[str, ...]:
    return tuple(sorted(" ".join(item.text.split()) for item in evidence))
