"""`remediate bulk`: its options. The work is in `session`, which is slow to import."""

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from remediate.cli.apply import BRANCH
from remediate.cli.options import FILE, Callback, plan_options, show_guard
from remediate.config.model import Options

if TYPE_CHECKING:
    from remediate.cli.bulk.session import Session

WORKSPACE = "remediate-bulk"

_workspace = click.option(
    "--workspace",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="REMEDIATE_WORKSPACE",
    show_envvar=True,
    help=f"The folder that holds the clones, plans and progress. Default: {WORKSPACE}.",
)
_only = click.option(
    "--only", multiple=True, metavar="GLOB", help="Only these repositories, by name. Repeatable."
)
_jobs = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 64),
    default=8,
    show_default=True,
    help="How many repositories to work on at once.",
)
_yes = click.option("--yes", "-y", is_flag=True, help="Do not ask.")


@click.group("bulk")
@_workspace
def command(workspace: Path | None) -> None:
    """Harden many repositories: review once, and open one pull request in each.

    Run plan, diff, apply and push, in that order. Each goes on from where it was stopped.
    """


def _in_session(*, create: bool = False) -> Callable[[Callback], Callback]:
    """Adds --workspace, which may also stand before the subcommand, and passes a `Session`."""

    def decorate(callback: Callback) -> Callback:
        @functools.wraps(callback)
        def with_session(workspace: Path | None, jobs: int = 1, **values: Any) -> None:
            from remediate.cli.bulk.session import Session

            context = click.get_current_context()
            is_typed = context.get_parameter_source("workspace") is ParameterSource.COMMANDLINE
            if context.parent and not is_typed:
                workspace = context.parent.params["workspace"]
            hint = ("--workspace", str(workspace)) if workspace else ()
            session = Session(workspace or Path(WORKSPACE), hint, jobs, create=create)
            callback(session, **values)

        return _workspace(with_session)

    return decorate


def _shard(_context: click.Context, _option: click.Parameter, value: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", value)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("give I/N, with I from 1 to N, such as 2/8.")
    return int(found[1]), int(found[2])


@command.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option(
    "--shard", default="1/1", metavar="I/N", callback=_shard, help="Take the I-th of N parts."
)
@_jobs
@plan_options
@_in_session(create=True)
def plan(
    session: "Session", sources: tuple[str, ...], shard: tuple[int, int], options: Options
) -> None:
    """Add repositories to the workspace, and plan their changes.

    A SOURCE is a git URL, a clone, a folder of clones, github:ORG, gitlab:GROUP, gitea:ORG, or a
    text file with one of these on each line. Without one, the workspace's own are planned again.
    """
    session.plan(sources, shard, options)


@command.command()
@click.option("--html", type=FILE, help="Write the review as one self-contained page.")
@click.option("--all", "everything", is_flag=True, help="Also show what is already pushed.")
@show_guard
@_only
@_in_session()
def diff(
    session: "Session", html: Path | None, everything: bool, show_guard: bool, only: tuple[str, ...]
) -> None:
    """Show the repositories, ranked, and each distinct change once."""
    session.diff(only, html, everything=everything, copies=show_guard)


@command.command()
@_yes
@_only
@_jobs
@_in_session()
def apply(session: "Session", yes: bool, only: tuple[str, ...]) -> None:
    """Commit exactly the planned changes, inside the workspace."""
    session.apply(only, yes=yes)


@command.command()
@_yes
@click.option("--no-pr", is_flag=True, help="Push the branches, and open no pull request.")
@click.option("--draft", is_flag=True, help="Open the pull requests as drafts.")
@click.option(
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help="Stop once N repositories are pushed, counting earlier runs.",
)
@click.option("--branch", metavar="NAME", help=f"The branch to push. Default: {BRANCH}.")
@_only
@_jobs
@_in_session()
def push(session: "Session", only: tuple[str, ...], **choices: Any) -> None:
    """Push each branch, and open or update its pull request."""
    if choices["no_pr"] and choices["draft"]:
        raise click.UsageError("Give --draft or --no-pr, not both.")
    session.push(only, **choices)


@command.command()
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
@click.option("--refresh", is_flag=True, help="First ask what became of each pull request.")
@_only
@_in_session()
def status(session: "Session", form: str, refresh: bool, only: tuple[str, ...]) -> None:
    """Show each repository's stage, error and pull request."""
    session.status(only, as_json=form == "json", asks=refresh)


@command.command()
@click.argument("names", nargs=-1, required=True, metavar="GLOB...")
@_in_session()
def forget(session: "Session", names: tuple[str, ...]) -> None:
    """Take repositories out of the workspace. What is pushed stays."""
    session.forget(names)
