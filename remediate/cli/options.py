"""The options that several commands share."""

import functools
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from remediate.config.model import Options
from remediate.model import PASSES

Callback = Callable[..., None]

# Whether a path exists and can be read is the planner's to say, in one line.
PATH = click.Path(readable=False)
FILE = click.Path(dir_okay=False, readable=False, path_type=Path)

_PLAN_OPTIONS = (
    click.option(
        "--select",
        multiple=True,
        type=click.Choice(PASSES),
        metavar="PASS",
        help=f"Run only this pass: {', '.join(PASSES)}. Repeatable.",
    ),
    click.option(
        "--ignore",
        multiple=True,
        type=click.Choice(PASSES),
        metavar="PASS",
        help="Leave this pass out. Repeatable.",
    ),
    click.option(
        "--split",
        multiple=True,
        metavar="SKILL[:STEP]",
        help="Split this skill too; STEP starts its -execute half. Repeatable.",
    ),
    click.option(
        "--target",
        type=click.Choice(["claude", "portable"]),
        help="portable adds no header key, so that Agent Skills validators still pass.",
    ),
    click.option(
        "--config",
        type=FILE,
        envvar="REMEDIATE_CONFIG",
        show_envvar=True,
        help="Settings, such as an organisation's, to lie under the repository's own.",
    ),
)


def plan_options(callback: Callback) -> Callback:
    """Adds --select, --ignore, --split, --target and --config, and passes them as `options`."""

    @functools.wraps(callback)
    def with_options(*args: Any, **values: Any) -> None:
        wanted, unwanted = values.pop("select") or PASSES, values.pop("ignore")
        options = Options(
            passes=tuple(name for name in PASSES if name in wanted and name not in unwanted),
            splits=dict(map(_split, values.pop("split"))),
            target=values.pop("target"),
            config=values.pop("config"),
        )
        if not options.passes:
            raise click.UsageError("--select and --ignore leave no pass to run.")
        if options.splits and "split" not in options.passes:
            raise click.UsageError("--split needs the split pass, which is left out.")
        callback(*args, options=options, **values)

    for option in reversed(_PLAN_OPTIONS):
        option(with_options)
    return with_options


def check_options(callback: Callback) -> Callback:
    click.option(
        "--baseline",
        type=FILE,
        help="What does not fail --check. Default: remediate-baseline.json, if there is one.",
    )(callback)
    return click.option("--check", is_flag=True, help="Exit 1 if there is a change to make.")(
        callback
    )


show_guard = click.option(
    "--show-guard", is_flag=True, help="Show the guard's copied files, not one line for them."
)


def command_line(command: str, paths: tuple[str, ...], options: Options, *more: str) -> str:
    """What to type to run another command on the same skills in the same way."""
    words = ["remediate", command, *(path for path in paths if paths != (".",))]
    left_out = [name for name in PASSES if name not in options.passes]
    if len(options.passes) < len(left_out):
        words += (word for name in options.passes for word in ("--select", name))
    else:
        words += (word for name in left_out for word in ("--ignore", name))
    for skill, step in options.splits.items():
        words += ("--split", f"{skill}:{step}" if step else skill)
    if options.target:
        words += ("--target", options.target)
    if options.config:
        words += ("--config", str(options.config))
    return shlex.join([*words, *more])


def _split(value: str) -> tuple[str, str | None]:
    """Names hold colons too (`plugin:skill`), so only what starts with a digit is a step."""
    skill, _, step = value.rpartition(":")
    return (skill, step) if skill and step[:1].isdigit() else (value, None)
