"""Harden Claude Code skills. `plan()` finds what to change, and writes nothing."""

from collections.abc import Callable, Iterable
from os import PathLike

from remediate.config.model import Options
from remediate.errors import NoSkillsError, RemediateError
from remediate.model import Plan

__all__ = ["NoSkillsError", "Options", "Plan", "RemediateError", "plan"]


def plan(
    paths: str | PathLike[str] | Iterable[str | PathLike[str]] = ".",
    options: Options | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Plan:
    """The findings and changes for the skills under `paths`.

    `progress` is called with the number of skills done so far, and their total.
    """
    from remediate.planning.planner import make_plan

    listed = [paths] if isinstance(paths, str | PathLike) else list(paths)
    return make_plan(listed, options or Options(), progress or (lambda done, total: None))
