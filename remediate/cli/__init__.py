"""The `remediate` command. Each subcommand is a module here, loaded only when it is used."""

import errno
import io
import os
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from remediate.errors import RemediateError

COMMANDS = ("audit", "diff", "apply", "undo", "explain", "verify", "bulk")
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from remediate.config.document import did_you_mean

            ctx.fail(f"No such command {args[0]!r}; {did_you_mean(args[0], COMMANDS)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        """Whatever goes wrong ends as one line and an exit status."""
        _prepare_output()
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (KeyboardInterrupt, click.Abort):
            click.echo(err=True)
            sys.exit(_INTERRUPTED)
        except RemediateError as error:
            _fail(str(error), error.exit_status)
        except OSError as error:
            _drop_output()
            if _is_closed_pipe(error):
                sys.exit(_PIPE_CLOSED)
            place = f"{error.filename}: " if error.filename else ""
            _fail(f"{place}{error.strerror or error}; fix that and run again")
        except Exception as error:
            if os.environ.get("REMEDIATE_DEBUG"):
                raise
            _fail(f"a bug in remediate ({error!r}); REMEDIATE_DEBUG=1 shows where, for a report")


def _prepare_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a patch is the same bytes in any locale
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # or the classic console prints colour codes as text


def _is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return not error.filename
    return isinstance(error, BrokenPipeError)


def _drop_output() -> None:
    """Python flushes standard output once more as it exits, and would complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: int = RemediateError.exit_status) -> NoReturn:
    from remediate.report.screen import Screen

    Screen(sys.stderr).error(message)
    sys.exit(status)


@click.group(
    cls=_Commands,
    name="remediate",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 done; 1 --check found a change to make, or part of the work failed; "
    "2 bad usage or a tool error; 3 no skills found.",
)
@click.version_option(package_name="skill-remediate", message="remediate %(version)s")
def main() -> None:
    """Harden Claude Code skills, so that their safety does not rest on the model's good will.

    Start with `remediate audit`, read `remediate diff`, then `remediate apply`.
    """
