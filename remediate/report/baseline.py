"""What a team has accepted for now, so that only new alerts fail a check.

An entry holds the text that an alert is about and no line number, so moving lines changes nothing,
while one more risky command in a known skill is new.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from remediate.errors import RemediateError
from remediate.model import PASSES, Plan
from remediate.report.alerts import Alert, alerts
from remediate.skills.tree import is_within

VERSION = 1

Key = tuple[str, str, str]  # the path, the check, the kind of alert
Baseline = dict[Key, Counter[str]]


def read_baseline(path: Path) -> Baseline:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise RemediateError(f"{path} was written by a later release; upgrade remediate")
        return _gather(
            ((str(entry["path"]), str(entry["check"]), str(entry["kind"])), entry["lines"])
            for entry in stored["known"]
        )
    except FileNotFoundError:
        message = f"{path}: no such file; make it with `remediate audit --update-baseline`"
        raise RemediateError(message) from None
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        cause = f"no key {error}" if isinstance(error, KeyError) else error
        raise RemediateError(
            f"{path} is not a baseline ({cause}); "
            "delete it and run `remediate audit --update-baseline`"
        ) from None


def new_alerts(found: Iterable[Alert], baseline: Baseline) -> list[Alert]:
    left, new = dict(baseline), []
    for alert in found:
        key, lines = _key(alert), Counter(alert.lines)
        if key in left and lines <= left[key]:
            left[key] = left[key] - lines
        else:
            new.append(alert)
    return new


def updated_baseline(
    plan: Plan, old: Baseline, targets: Sequence[str], passes: Sequence[str]
) -> str:
    """The file's new text. Entries about other places or passes than this run's stay."""
    left_out = set(PASSES).difference(passes)
    kept = {
        (path, check, kind): lines
        for (path, check, kind), lines in old.items()
        if check in left_out or not any(is_within(path, target) for target in targets)
    }
    merged = kept | _gather((_key(alert), alert.lines) for alert in alerts(plan))
    known = [
        {"path": path, "check": check, "kind": kind, "lines": sorted(lines.elements())}
        for (path, check, kind), lines in sorted(merged.items())
    ]
    return json.dumps({"version": VERSION, "known": known}, indent=2) + "\n"


def _key(alert: Alert) -> Key:
    return alert.subject, alert.check, alert.kind


def _gather(entries: Iterable[tuple[Key, Iterable[str]]]) -> Baseline:
    baseline: Baseline = defaultdict(Counter)
    for key, lines in entries:
        baseline[key].update(lines)
    return dict(baseline)
