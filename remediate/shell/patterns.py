"""Compares a command with a pattern that a user wrote, such as `kubectl delete pod tunnel-*`."""

from .arguments import Arguments, glob
from .commands import Command, read_commands
from .entries import entry

_patterns: dict[str, list[Command]] = {}


def matches(pattern: str, command: Command) -> bool:
    """Whether the command has the pattern's program, flags and operands, and no other operand.

    `*` stands for any text within a word, and a last operand of `*` for any further operands.
    """
    if pattern not in _patterns:
        _patterns[pattern] = read_commands(pattern, placeholders=True)[-1:]
    return any(_same(wanted, command) for wanted in _patterns[pattern])


def _same(wanted: Command, command: Command) -> bool:
    if command.script and (wanted.script or not glob(wanted.program, command.program)):
        # A script is the same script whatever starts it, and from whichever folder.
        name = (wanted.script or wanted.path).removeprefix("./")
        if not glob("*/" + name.lstrip("/"), "/" + command.script):
            return False
        wanted_args, args = script_args(wanted), script_args(command)
    elif glob(wanted.program, command.program):
        wanted_args, args = wanted.args, command.args
    else:
        return False
    known = entry(command.script.rpartition("/")[2] or command.program)
    return _same_arguments(Arguments(wanted_args, known), Arguments(args, known))


def script_args(command: Command) -> list[str]:
    args = command.args
    is_started = command.script != command.path and command.script in args
    return args[args.index(command.script) + 1 :] if is_started else args


def _same_arguments(wanted: Arguments, given: Arguments) -> bool:
    as_values = set()
    for flag, values in wanted.flags.items():
        if flag not in given.flags:
            is_joined = len(flag) > 2 and all("-" + letter in given.flags for letter in flag[1:])
            if is_joined or ("*" in flag and any(glob(flag, name) for name in given.flags)):
                continue
            return False
        # Of a flag given twice the last may win, so each of its values has to be a wanted one.
        found = given.flags[flag]
        if found and all(any(glob(value, word) for value in values) for word in found):
            as_values.update(values)
        elif values and (found or not wanted.doubtful):
            return False
    places = {0}
    for at, word in enumerate(wanted.operands):
        if word == "*" and at == len(wanted.operands) - 1:
            return bool(places)
        reached = given.after(places, word, same=True)
        places = reached | places if at in wanted.doubtful and word in as_values else reached
    return len(given.operands) in given.skipping(places)
