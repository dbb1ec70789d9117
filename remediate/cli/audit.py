"""`remediate audit`."""

import os
import sys
from pathlib import Path

import click

from remediate.cli.check import baseline_path, fails_check, not_in_baseline
from remediate.cli.options import PATH, check_options, command_line, plan_options
from remediate.cli.run import finish, make_plan, suggest
from remediate.config.model import Options
from remediate.errors import NoSkillsError
from remediate.model import Plan
from remediate.report.alerts import Alert
from remediate.report.screen import Screen

FORMATS = ("text", "json", "markdown", "sarif", "github")
_PATHS_REPEATED = 3  # pre-commit can pass hundreds


@click.command("audit")
@click.argument("paths", nargs=-1, default=(".",), type=PATH, metavar="[PATH]...")
@click.option("--format", "form", type=click.Choice(FORMATS), default="text", help="Default: text.")
@check_options
@click.option("--update-baseline", is_flag=True, help="Accept all that is found today.")
@click.option(
    "--managed-settings",
    is_flag=True,
    help="Print the guard's deny and ask rules as managed settings, and nothing else.",
)
@click.option("--allow-no-skills", is_flag=True, help="Exit 0, not 3, if no skill is found.")
@plan_options
def command(
    paths: tuple[str, ...],
    form: str,
    check: bool,
    baseline: Path | None,
    update_baseline: bool,
    managed_settings: bool,
    allow_no_skills: bool,
    options: Options,
) -> None:
    """Show each skill's risky actions, and what guards them.

    PATH is a repository, a folder of them, ~/.claude, a skill's folder or a file. Default: here.
    """
    if managed_settings:
        _print_managed_settings(paths, options)
        return
    try:
        plan = make_plan(paths, options)
    except NoSkillsError:
        if not allow_no_skills:
            raise
        plan = Plan(Path.cwd(), skills=(), roots=(), findings=(), problems=())
    notes = Screen(sys.stderr)
    if update_baseline:
        _update_baseline(notes, plan, baseline_path(plan, baseline), paths, options)
        finish(plan)
    new = not_in_baseline(plan, baseline)
    if form == "text":
        from remediate.report.text import show_audit

        show_audit(notes := Screen(sys.stdout), plan)
    else:
        sys.stdout.write(_render(form, plan, new))
        sys.stdout.flush()
    failed = check and fails_check(notes, plan, new)
    if plan.changes and (failed or form == "text"):
        is_on_this_drive = plan.base.drive == Path.cwd().drive
        base = os.path.relpath(plan.base) if is_on_this_drive else str(plan.base)
        few = paths if len(paths) <= _PATHS_REPEATED else (base,)
        suggest(notes, command_line("diff", few, options))
    finish(plan, failed=failed)


def _render(form: str, plan: Plan, new: list[Alert]) -> str:
    if form == "json":
        from remediate.report.json import render_json

        return render_json(plan, new)
    if form == "sarif":
        from remediate.report.sarif import render_sarif

        return render_sarif(plan, new)
    if form == "github":
        from remediate.report.github import render_github

        return render_github(plan, new)
    from remediate.report.markdown import render_markdown

    return render_markdown({plan.base.name: plan})


def _update_baseline(
    screen: Screen, plan: Plan, path: Path, paths: tuple[str, ...], options: Options
) -> None:
    from remediate.report.baseline import read_baseline, updated_baseline
    from remediate.skills.scope import resolve
    from remediate.write.files import Content, replace_all

    old = read_baseline(path) if path.exists() else {}
    targets = [target for scope in resolve(paths)[1] for target in scope.targets]
    replace_all({path: Content(updated_baseline(plan, old, targets, options.passes))})
    screen.line(f"Wrote {path}. Commit it: --check now fails only on what is new.")


def _print_managed_settings(paths: tuple[str, ...], options: Options) -> None:
    from remediate.config.load import folders_up, load_config
    from remediate.passes.guard import managed_settings
    from remediate.report.json import dump
    from remediate.skills.scope import resolve

    if len(paths) > 1:
        raise click.UsageError("--managed-settings reads the config of one PATH.")
    base, _ = resolve(paths)
    config = load_config(folders_up(Path(paths[0]).resolve(), base), options.config)
    sys.stdout.write(dump(managed_settings(config)))
