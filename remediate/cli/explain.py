"""`remediate explain`."""

import os
import sys
from contextlib import suppress
from dataclasses import replace

import click

from remediate.cli.options import PATH, plan_options
from remediate.cli.run import finish, make_plan
from remediate.config.load import personal_root
from remediate.config.model import Options
from remediate.errors import NoSkillsError
from remediate.model import Plan, SkillReport
from remediate.report.screen import Screen


@click.command("explain")
@click.argument("skill", type=PATH)
@click.argument("path", required=False, type=PATH)
@plan_options
def command(skill: str, path: str | None, options: Options) -> None:
    """Show one skill's class, evidence, and each pass's decision.

    SKILL is a name or a path. A name is looked for in PATH; by default here, then in ~/.claude.
    """
    from remediate.report.text import show_explanation

    plan, found = _find(skill, path, options)
    for report in found:
        show_explanation(Screen(sys.stdout), plan, report)
    finish(plan)


def _at_path(path: str, options: Options) -> tuple[Plan, list[SkillReport]]:
    """The guard is decided for a whole root, so the answer comes from a plan of the repository."""
    own = make_plan([path], options)
    wanted = {skill.path for skill in own.skills}
    with suppress(NoSkillsError):  # a file that is a skill only because it was named
        whole = make_plan([str(own.base)], options)
        found = [skill for skill in whole.skills if skill.path in wanted]
        if whole.base == own.base and len(found) == len(wanted):
            return replace(whole, problems=own.problems), found
    return own, list(own.skills)


def _find(wanted: str, path: str | None, options: Options) -> tuple[Plan, list[SkillReport]]:
    name = wanted.removeprefix("/")
    if os.path.exists(wanted) or "/" in name or os.sep in name:
        try:
            return _at_path(wanted, options)
        except NoSkillsError:
            if os.path.basename(wanted) != wanted:  # else `deploy` may be a folder and a skill
                raise
    places = [path or "."]
    if not path and personal_root().is_dir():
        places.append(str(personal_root()))
    known: list[str] = []
    for place in places:
        try:
            plan = make_plan([place], options)
        except NoSkillsError:
            continue
        if found := [s for s in plan.skills if name in (s.name, f"{s.root.plugin}:{s.name}")]:
            return replace(plan, problems=()), found
        known += (skill.name for skill in plan.skills)
    from difflib import get_close_matches

    near = get_close_matches(name, known, n=1)
    advice = f'did you mean "{near[0]}"?' if near else "`remediate audit` lists them"
    raise NoSkillsError(f'no skill is named "{name}" in {" or ".join(places)}; {advice}')
