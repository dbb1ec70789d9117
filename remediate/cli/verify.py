"""`remediate verify`."""

import sys
from pathlib import Path

import click

from remediate.cli.options import PATH, command_line, plan_options
from remediate.cli.progress import progress
from remediate.cli.run import finish, suggest
from remediate.config.model import Options
from remediate.model import Plan
from remediate.report.screen import Screen


@click.command("verify")
@click.argument("path", type=PATH, default=".")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
@click.option("--client", metavar="PROGRAM", help="Your own Claude Code, not the bundled one.")
@click.option(
    "--start",
    type=click.Choice(["top", "subdirectory", "resumed"]),
    default="top",
    show_default=True,
    help="Start the client at the project's top, below it, or with --continue.",
)
@plan_options
def command(path: str, form: str, client: str | None, start: str, options: Options) -> None:
    """Prove the defences in the real client, as things stand and with the diff applied.

    A scripted model tries each risky action in a throw-away copy, where no real program runs.
    Exits 1 if one runs unasked as things stand, or if hardening blocks a skill's own job.
    """
    from remediate.verify.checks import Fault
    from remediate.verify.client import find_client
    from remediate.verify.preflight import check_machine
    from remediate.verify.report import render_json, show
    from remediate.verify.run import verify

    check_machine()
    with progress("Trying the defences") as report:
        found = verify([path], options, find_client(client), start, report)
    if form == "json":
        sys.stdout.write(render_json(found))
    else:
        screen = Screen(sys.stdout)
        show(screen, found)
        if found.faults(Fault.UNASKED, after=True) < found.faults(Fault.UNASKED):
            suggest(screen, command_line("diff", (path,), options))
    finish(Plan(Path(path), (), (), (), found.problems), failed=found.failed)
