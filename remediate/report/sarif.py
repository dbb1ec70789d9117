"""`audit --format sarif`: SARIF 2.1.0, for code scanning."""

import hashlib
import os
import re
from collections import Counter
from importlib.metadata import version
from urllib.parse import quote

from remediate.model import Plan
from remediate.report.alerts import UNENFORCED, Alert, alerts
from remediate.report.changes import TITLES
from remediate.report.json import Json, dump
from remediate.report.words import inert, sentences

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def render_sarif(plan: Plan, new: list[Alert]) -> str:
    """Alerts that the baseline holds are marked as suppressed."""
    found, fresh = alerts(plan), set(new)
    seen: Counter[str] = Counter()
    results = []
    for alert in found:
        identity = ascii((alert.subject, alert.check, alert.kind, alert.lines))
        seen[identity] += 1
        digest = hashlib.sha256(identity.encode()).hexdigest()[:32]
        results.append(
            {
                "ruleId": alert.check,
                "level": alert.level,
                "message": _message(f"{alert.name}: {sentences((alert.message, alert.advice))}"),
                "locations": [_location(alert.evidence.path, alert.evidence.line)],
                "partialFingerprints": {"remediate/v1": f"{digest}:{seen[identity]}"},
                "suppressions": [] if alert in fresh else [{"kind": "external"}],
            }
        )
    failures = [
        {"level": "error", "message": _message(p.message), "locations": [_location(p.path, 1)]}
        for p in plan.problems
    ]
    driver = {
        "name": "remediate",
        "version": version("skill-remediate"),
        "rules": [_rule(check) for check in sorted({alert.check for alert in found})],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [
            {"executionSuccessful": not failures, "toolExecutionNotifications": failures}
        ],
        "results": results,
    }
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(check: str) -> Json:
    titles = {**dict[str, str](TITLES.items()), UNENFORCED: "Nothing enforces a risky action"}
    title = titles.get(check, check.replace("-", " ").capitalize())
    return {"id": check, "shortDescription": {"text": title}}


def _message(text: str) -> Json:
    """In a SARIF message, brackets make links and braces make placeholders."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", inert(text))
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", escaped)}


def _location(path: str, line: int) -> Json:
    artifact = {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line or 1}}}
