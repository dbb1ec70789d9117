"""What the catalogue in rules/ says of a command."""

from .arguments import Arguments, fits
from .entries import SUBJECTS, Entry, Rule, choices, entry, sections
from .simple import Command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

__all__ = [
    "Rule",
    "is_preview",
    "judge",
    "operands",
    "rules",
    "shortest",
    "stops",
    "triggers",
]

_DRY_RUN = (
    "--server-dry-run",
    "--dry-run",
    "--dryrun",
    "--dry_run",
    "--dryRun",
    "-dry-run",
    "--what-if",
    "--noop",
)
_OFF = {"false", "False", "none", "no", "0"}
_GENERAL_FLAGS = frozenset(choices("@general-flags"))
_MOST_SKIPPED = 5  # by `...`: no family of commands nests its verbs deeper


def judge(command: Command) -> "Rule | None":
    """The worst rule that a command matches. None for a dry run, --help and all else."""
    known, is_flagged = entry(command.program), _has_general_flag(command)
    if not known.rules and not is_flagged:
        return None
    call = _Call(command, known)
    rule = call.first(known.rules)
    if is_flagged and (rule is None or rule.verdict == "ask"):
        # A task runner hands the flags after `--` on to the task.
        whole = _Call(Command([command.path, *(a for a in command.args if a != "--")]), known)
        # A guess from a verb is only for programs about which nothing better is known.
        general = [r for r in entry("*").rules if r.verdict == "deny" or not known.rules]
        rule = (None if whole.is_dry_run() else whole.first(general)) or rule
    if rule is None or rule.verdict == "pass" or call.asks_for_help() or call.is_preview():
        return None
    return rule


def is_preview(command: Command) -> bool:
    """Whether it only shows what would happen: a dry run, or a plan or diff command."""
    return _Call(command, entry(command.program)).is_preview()


def operands(command: Command) -> list[str]:
    """The words that are neither flags nor the values of flags."""
    return Arguments(command.args, entry(command.program)).operands


def rules(holding: str = "") -> list[Rule]:
    """Every rule that asks or denies, once; of the entries whose text holds this."""
    names = (name for name, text in sections().items() if holding in text)
    return list({rule.id: rule for name in names for rule in stops(name)}.values())


def triggers(names: "Iterable[str]") -> dict[str, set[str]]:
    """For each program, words of which a command must hold one to match any of its rules.

    A word may be part of a longer one. "" is part of every word: as a program it stands for the
    rules for any program, and as a word it means that the program's name is all there is to go by.
    """
    found = {}
    by_entry: dict[str, set[str]] = {}  # an entry may have several names
    everyday = " ".join(choices("@everyday"))
    for name in [*names, "*"]:
        own = entry(name).name
        if own not in by_entry:
            by_entry[own] = shortest({w for rule in stops(name) for w in _needed(rule, everyday)})
        if by_entry[own]:
            found[name.strip("*")] = by_entry[own]
    return found


def shortest(words: set[str]) -> set[str]:
    """The words that hold none of the others."""
    kept: set[str] = set()
    for word in sorted(words, key=len):
        if not any(map(word.__contains__, kept)):
            kept.add(word)
    return kept


def stops(program: str) -> list[Rule]:
    return [rule for rule in entry(program).rules if rule.verdict != "pass"]


def _needed(rule: Rule, everyday: str) -> list[str]:
    """The fixed parts of the term that is rarest in everyday commands; of equals, the last."""
    options = [[""]]
    for term in rule.terms:
        if term[0] == "-":
            flags, _, values = term.partition("=")
            # A one-letter flag may be joined to others.
            options.append([flag if len(flag) > 2 else flag[1] for flag in choices(flags)])
            term = values
        elif term.startswith(("!", "says:", "line:", "path:", "...", "$")):
            continue
        globs = choices(term.partition(":")[2] if term.startswith(SUBJECTS) else term)
        options.append([max(glob.split("*"), key=len) for glob in globs])
    return min(
        reversed(options),
        key=lambda words: sum(everyday.count(word) + 9 * (len(word) < 2) for word in words),
    )


def _has_general_flag(command: Command) -> bool:
    return not _GENERAL_FLAGS.isdisjoint(command.args)


class _Call(Arguments):
    """A command, ready to be compared with terms."""

    def __init__(self, command: Command, known: Entry) -> None:
        super().__init__(command.args, known)
        self.command = command
        self.known = known
        self.subjects = {"any": self.operands, "env": command.env, "via": [command.via]}

    def first(self, among: list[Rule]) -> "Rule | None":
        return next((rule for rule in among if self.matches(rule.terms)), None)

    def asks_for_help(self) -> bool:
        if "--help" in self.flags or "-help" in self.flags or self.operands[:1] == ["help"]:
            return True
        return "-h" in self.command.args and self.flags.get("-h") == []

    def is_dry_run(self) -> bool:
        given = [self.flags[name] for name in _DRY_RUN if name in self.flags]
        is_off = "--no-dry-run" in self.flags or any(_OFF.intersection(v) for v in given)
        return bool(given) and not is_off

    def is_preview(self) -> bool:
        return self.is_dry_run() or any(map(self.matches, self.known.previews))

    def matches(self, terms: list[str]) -> bool:
        places = {0}
        for term in terms:
            if term == "...":
                for _ in range(_MOST_SKIPPED):
                    places |= self.after(places, "*") - self.after(places, "@look")
            elif term == "$":
                places = self.skipping(places) & {len(self.operands)}
            elif term[0] == "!":
                places = set() if self.holds(term[1:]) else places
            elif term[0] == "-" or term.startswith(SUBJECTS):
                places = places if self.holds(term) else set()
            else:
                places = self.after(places, term)
            if not places:
                return False
        return True

    def holds(self, term: str) -> bool:
        """Whether a term that has no place among the operands is true."""
        if term[0] == "-":
            names, _, values = term.partition("=")
            given = [self.flags[name] for name in names.split("|") if name in self.flags]
            if values:
                return any(fits(values, value) for flag in given for value in flag)
            return any(flag != ["false"] for flag in given)
        subject, _, wanted = term.partition(":")
        if subject not in self.subjects:
            self.subjects[subject] = self.find(subject)
        return any(fits(wanted, word) for word in self.subjects[subject])

    def find(self, subject: str) -> list[str]:
        command = self.command
        if subject == "writes":
            return command.writes
        if subject == "path":
            from .paths import path_class

            return [path_class(word, command.folder) for word in self.operands]
        if subject == "line":
            lines = {" ".join(self.operands), *command.stdin.lower().split("\n")}
            return ["+".join(line.lower().split()) + "+" for line in lines]
        from .embedded import statements

        texts = {command.stdin, *self.operands, *(v for vs in self.flags.values() for v in vs)}
        return [said.replace(" ", "+") for text in texts for said in statements(text)]
