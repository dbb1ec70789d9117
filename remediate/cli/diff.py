"""`remediate diff`."""

import sys
from pathlib import Path

import click

from remediate.cli.check import fails_check, not_in_baseline
from remediate.cli.options import FILE, PATH, check_options, plan_options, show_guard
from remediate.cli.run import finish, make_plan, suggest_apply
from remediate.config.model import Options
from remediate.planning.diff import make_patch
from remediate.report.review import show_review, show_summary
from remediate.report.screen import Screen


@click.command("diff")
@click.argument("paths", nargs=-1, default=(".",), type=PATH, metavar="[PATH]...")
@click.option("--html", type=FILE, help="Also write the review as one self-contained page.")
@show_guard
@check_options
@plan_options
def command(
    paths: tuple[str, ...],
    html: Path | None,
    show_guard: bool,
    check: bool,
    baseline: Path | None,
    options: Options,
) -> None:
    """Show the changes that would harden the skills. Writes nothing.

    On a terminal each change stands beside its reasons. Otherwise standard output is a patch,
    for `git apply` or `remediate apply --patch`, and the reasons go to standard error.
    """
    plan = make_plan(paths, options)
    new = not_in_baseline(plan, baseline) if check else []
    if html:
        from remediate.report.html import render_html

        html.write_text(render_html({plan.base.name: plan}), encoding="utf-8", newline="\n")
    screen = Screen(sys.stdout)
    watched = screen.is_terminal
    if not watched:
        sys.stdout.writelines(make_patch([change]) for change in plan.changes)
        sys.stdout.flush()
        screen = Screen(sys.stderr)
    if not html:
        show_review(screen, plan, diffs=watched, copies=show_guard)
    show_summary(screen, plan)
    if html:
        screen.line("Review it at ", (html.absolute().as_uri(), "cyan"))
    failed = check and fails_check(screen, plan, new)
    if plan.changes:
        suggest_apply(screen, plan, paths, options)
    finish(plan, failed=failed)
