"""`--check`, and the baseline of what does not fail it."""

from collections.abc import Sequence
from pathlib import Path

from remediate.model import Plan
from remediate.report.alerts import Alert, alerts
from remediate.report.screen import Screen
from remediate.report.words import count, first


def baseline_path(plan: Plan, given: Path | None) -> Path:
    return given or plan.base / "remediate-baseline.json"


def not_in_baseline(plan: Plan, given: Path | None) -> list[Alert]:
    path = baseline_path(plan, given)
    if not given and not path.is_file():
        return alerts(plan)
    from remediate.report.baseline import new_alerts, read_baseline

    return new_alerts(alerts(plan), read_baseline(path))


def fails_check(screen: Screen, plan: Plan, new: Sequence[Alert]) -> bool:
    """Say how `--check` went. Only a change to make fails it."""
    failing = [alert for alert in new if alert.kind == "change"]
    known = sum(alert.kind == "change" for alert in alerts(plan)) - len(failing)
    excused = f" ({known:,} in the baseline)" if known else ""
    if not failing:
        screen.line(
            (f"Check passed: no {'new ' if known else ''}change to make{excused}.", "green")
        )
        return False
    screen.line((f"Check failed: {count(len(failing), 'change')} to make{excused}.", "red bold"))
    shown, more = first(failing if known else [], 20)
    screen.table([(alert.check, alert.name, (alert.evidence.where, "cyan")) for alert in shown])
    if more:
        screen.line(f"  {more}")
    return True
