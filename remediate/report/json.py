"""`audit --format json`. Within one version, keys are only ever added."""

import json
from typing import Any

from remediate.model import Decision, Defence, Finding, Layer, Plan, Risk, SkillReport
from remediate.report.alerts import Alert
from remediate.report.layers import Totals, action_totals, skill_totals

VERSION = 1

Json = dict[str, Any]


def dump(value: Json) -> str:
    """ASCII only, and without `##[`, which GitHub's runner takes in a log as a command."""
    return json.dumps(value, indent=2).replace("##[", "#\\u0023[") + "\n"


def render_json(plan: Plan, new: list[Alert]) -> str:
    roots = [
        {
            **report.root._asdict(),
            "decisions": [_decision(decision) for decision in report.decisions],
            "findings": [_finding(finding) for finding in report.findings],
        }
        for report in plan.roots
    ]
    return dump(
        {
            "version": VERSION,
            "skills": [_skill(skill) for skill in plan.skills],
            "roots": roots,
            "findings": [_finding(finding) for finding in plan.findings],
            "problems": [problem._asdict() for problem in plan.problems],
            "changed_files": [change.path for change in plan.changes],
            "new_changes": [f"{a.check}:{a.subject}" for a in new if a.kind == "change"],
            "totals": {
                "actions": _totals(action_totals(plan.skills)),
                "skills": _totals(skill_totals(plan.skills)),
            },
        }
    )


def _skill(skill: SkillReport) -> Json:
    return {
        "name": skill.name,
        "path": skill.path,
        "root": skill.root._asdict(),
        "class": skill.skill_class,
        "class_reason": skill.class_reason,
        "class_evidence": [item._asdict() for item in skill.class_evidence],
        "risks": [_risk(risk) for risk in skill.risks],
        "decisions": [_decision(decision) for decision in skill.decisions],
        "findings": [_finding(finding) for finding in skill.findings],
        "unknown_commands": [item._asdict() for item in skill.unknown_commands],
    }


def _risk(risk: Risk) -> Json:
    return {
        "kind": risk.kind,
        "rule": risk.rule,
        "evidence": risk.evidence._asdict(),
        "now": _defence(risk.now),
        "after": _defence(risk.after),
    }


def _defence(defence: Defence) -> Json:
    return {"layer": int(defence.layer), "by": defence.by}


def _decision(decision: Decision) -> Json:
    return {
        "id": decision.id,
        "pass": decision.pass_name,
        "subject": decision.subject,
        "status": decision.status,
        "reason": decision.reason,
        "evidence": [item._asdict() for item in decision.evidence],
        "advice": decision.advice,
        "notice": decision.notice,
        "severity": decision.severity,
        "files": [edit.path for edit in decision.edits],
    }


def _finding(finding: Finding) -> Json:
    return {
        "code": finding.code,
        "message": finding.message,
        "evidence": finding.evidence._asdict(),
        "advice": finding.advice,
        "severity": finding.severity,
    }


def _totals(totals: Totals) -> Json:
    return {
        "now": {f"{layer:d}": totals.now[layer] for layer in Layer},
        "after": {f"{layer:d}": totals.after[layer] for layer in Layer},
    }
