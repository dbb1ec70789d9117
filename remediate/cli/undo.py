"""`remediate undo`."""

import sys
from pathlib import Path

import click

from remediate.cli.options import PATH
from remediate.report.screen import Screen
from remediate.report.words import count


@click.command("undo")
@click.argument("path", default=".", type=PATH)
def command(path: str) -> None:
    """Revert the last `apply --in-place`.

    Restores every byte and mode, and refuses if one of the files was edited since.
    """
    from remediate.write.in_place import undo

    restored = undo(Path(path))
    Screen(sys.stdout).line((f"Put {count(len(restored), 'file')} back as before.", "green"))
