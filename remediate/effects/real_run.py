"""What a skill previews and then runs again for real has an effect, whatever the program is.

./reap.sh --dry-run   …   ./reap.sh
./reap.sh             …   ./reap.sh --delete
"""

from collections.abc import Iterator

from remediate.effects.facts import RERUN, Action
from remediate.effects.reading import Reading
from remediate.effects.standing import standing_at
from remediate.shell import local
from remediate.shell.catalogue import operands
from remediate.shell.commands import Command
from remediate.skills.outline import TAKE_OVER


def real_runs(reading: Reading, unknown_lines: set[int], known: list[Action]) -> Iterator[Action]:
    """Among the commands whose effect is not known."""
    # The preview of a split skill's action is in its other half.
    was_split = TAKE_OVER in reading.document.text
    has_action = any(action.is_live_step for action in known)
    seen: dict[tuple[str, ...], bool] = {}  # whether each was marked as a preview
    programs = {run.command.program for run in reading.runs if run.line in unknown_lines}
    for run in reading.runs:
        command = run.command
        if not command.script and command.program not in programs:
            continue
        is_preview = local.looks_like_preview(command)
        if not (is_preview or run.line in unknown_lines):
            continue
        name = _name(command)
        is_own = (command.script or "--yes" in command.args) and local.may_act(command)
        is_real = local.goes_ahead(command) or (
            is_own and seen.get(name, was_split and not has_action)
        )
        is_real = is_real and not local.is_harmless_name(command.script.rpartition("/")[2])
        if is_preview or not is_real or not (name in seen or was_split):
            seen[name] = seen.get(name, False) or is_preview
        elif standing := standing_at(reading, run.block, run.sentence):
            evidence = reading.document.evidence(run.line)
            yield Action(local.kind_of_real_run(command), evidence, run.line, standing, command)


def real_runs_in_words(reading: Reading, kind: str) -> Iterator[Action]:
    """Such as "run it again without `--dry-run`"."""
    for block in reading.outline.blocks:
        if block.kind != "paragraph" or "--" not in block.text:
            continue
        prose = reading.prose(block)
        for start, end in reading.lexicon.spans("for_real", prose.low)[:1]:
            if not reading.lexicon.has("preview", reading.document.text.lower()):
                return  # then a `--yes` only silences a prompt
            standing = standing_at(reading, block, prose.sentence(start, end))
            if standing and prose.is_meant(start, start) and reading.is_meant(block):
                line = prose.line(start)
                yield Action(kind, reading.document.evidence(line), line, standing, effect=RERUN)


def _name(command: Command) -> tuple[str, ...]:
    """The program, with the script, module or subcommand that it is given."""
    module = command.args[1:2] if command.args[:1] == ["-m"] else []
    words = [word for word in operands(command)[:2] if word[:1].isalpha()]
    return (command.script,) if command.script else (command.program, *(module or words))
