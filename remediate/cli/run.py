"""How each command that plans starts and ends."""

import gc
import sys
from collections.abc import Sequence
from typing import NoReturn

import remediate
from remediate.cli.options import command_line
from remediate.cli.progress import progress
from remediate.config.model import Options
from remediate.model import Plan
from remediate.report.screen import Screen
from remediate.report.words import first


def make_plan(paths: Sequence[str], options: Options) -> Plan:
    gc.disable()  # the process is short, and the planner collects when that is worth its time
    with progress("Reading skills") as report:
        return remediate.plan(paths, options, progress=report)


def suggest_apply(screen: Screen, plan: Plan, paths: tuple[str, ...], options: Options) -> None:
    in_git = (plan.base / ".git").exists()
    more = () if in_git and len(paths) < 2 else ("--in-place",)
    shown, rest = first(paths, 5)
    for path in shown:
        suggest(screen, command_line("apply", (path,), options, *more))
    if rest:
        screen.line(f"      {rest}")


def can_ask(screen: Screen) -> bool:
    return sys.stdin.isatty() and screen.is_terminal


def suggest(screen: Screen, command: str) -> None:
    screen.line("Next: ", (command, "bold cyan"))


def finish(plan: Plan, *, failed: bool = False) -> NoReturn:
    """Name the files that could not be handled, last of all so that they are seen."""
    sys.stdout.flush()
    screen = Screen(sys.stderr)
    for problem in plan.problems:
        screen.error(f"{problem.path}: {problem.message}")
    gc.freeze()  # or Python would go through every object once more as it exits
    sys.exit(1 if failed or plan.problems else 0)
