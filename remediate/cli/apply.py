"""`remediate apply`."""

from pathlib import Path

import click

from remediate.cli.options import PATH, plan_options, show_guard
from remediate.config.model import Options

BRANCH = "remediate/harden-skills"


@click.command("apply")
@click.argument("path", default=".", type=PATH)
@click.option("--branch", metavar="NAME", help=f"The new branch. Default: {BRANCH}.")
@click.option("--in-place", is_flag=True, help="Change the files themselves; `undo` reverts that.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--interactive", "-i", is_flag=True, help="Ask about each change.")
@click.option(
    "--patch",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    help="Write exactly this patch, saved earlier from `remediate diff`.",
)
@show_guard
@plan_options
def command(
    path: str,
    branch: str | None,
    in_place: bool,
    yes: bool,
    interactive: bool,
    patch: Path | None,
    show_guard: bool,
    options: Options,
) -> None:
    """Show the changes, ask, and commit them to a new branch.

    There is one commit for each pass. Your checkout, index and current branch stay as they are.
    """
    from remediate.cli.applying import Applying

    if branch is not None and in_place:
        raise click.UsageError("Give --branch or --in-place, not both.")
    if interactive and (yes or patch):
        raise click.UsageError(f"Give --interactive or {'--yes' if yes else '--patch'}, not both.")
    if not in_place and branch is None:
        branch = BRANCH
    run = Applying(path, options, branch, yes=yes, copies=show_guard)
    if patch:
        run.from_patch(patch)
    else:
        run.from_plan(interactive=interactive)
