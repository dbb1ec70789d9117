"""How each command that plans starts and ends."""

import gc
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import remediate
from remediate.cli.options import command_line
from remediate.cli.progress import progress
from remediate.config.model import Options
from remediate.model import Plan
from remediate.report.alerts import Alert, alerts
from remediate.report.screen import Screen
from remediate.report.words import count, first


def make_plan(paths: Sequence[str], options: Options) -> Plan:
    gc.disable()  # the process is short, and the planner collects when that is worth its time
    with progress("Reading skills") as report:
        return remediate.plan(paths, options, progress=report)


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


def suggest_apply(screen: Screen, plan: Plan, paths: tuple[str, ...], options: Options) -> None:
    in_git = (plan.base / ".git").exists()
    more = () if in_git and len(paths) < 2 else ("--in-place",)
    shown, rest = first(paths, 5)
    for path in shown:
        suggest(screen, command_line("apply", (path,), options, *more))
    if rest:
        screen.line(f"      {rest}")


def suggest(screen: Screen, command: str) -> None:
    screen.line("Next: ", (command, "bold cyan"))


def finish(plan: Plan, *, failed: bool = False) -> NoReturn:
    """Name the files that could not be handled, last of all so that they are seen."""
    sys.stdout.flush()
    screen = Screen(sys.stderr)
    for problem in plan.problems:
        screen.line(("error: ", "red bold"), f"{problem.path}: {problem.message}")
    gc.freeze()  # or Python would go through every object once more as it exits
    sys.exit(1 if failed or plan.problems else 0)
