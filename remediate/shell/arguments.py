"""Tells a command's flags from its operands, and compares them with words that hold `*`."""

from .entries import Entry, choices

_terms: dict[str, tuple[set[str], list[str]]] = {}


def glob(pattern: str, word: str) -> bool:
    """`*` stands for any text, and nothing else is special."""
    if "*" not in pattern:
        return pattern == word
    first, *middle, last = pattern.split("*")
    if not word.startswith(first):
        return False
    at = len(first)
    for part in middle:
        at = word.find(part, at)
        if at < 0:
            return False
        at += len(part)
    return word.endswith(last, at)


def fits(term: str, word: str) -> bool:
    """Whether a word is one of a catalogue term's alternatives."""
    if term not in _terms:
        options = choices(term)
        _terms[term] = set(options), [option for option in options if "*" in option]
    exact, patterns = _terms[term]
    return word in exact or (bool(patterns) and any(glob(pattern, word) for pattern in patterns))


def is_flag(word: str) -> bool:
    return word[:1] == "-" and word != "-"


def read_flag(word: str, values: set[str]) -> "tuple[list[str], str | None, bool]":
    """The flags in one word, the value joined to the last, and whether its value comes next."""
    name, equals, value = word.partition("=")
    if name in values or word[1] == "-" or len(word) == 2:
        return [name], value if equals else None, not equals and name in values
    letters = []
    for at, letter in enumerate(name[1:20], 2):
        letters.append("-" + letter)
        if letters[-1] in values:
            return letters, word[at:] or None, at == len(word)
    return [*letters, name], value if equals else None, False


class Arguments:
    def __init__(self, args: list[str], entry: Entry) -> None:
        self.operands: list[str] = []
        self.flags: dict[str, list[str]] = {}
        # Operands that may be the value of the flag before them, which the entry does not list.
        self.doubtful: set[int] = set()
        values, at = entry.values, 0
        while at < len(args):
            word = args[at]
            at += 1
            if word == "--":
                self.operands += args[at:]
                break
            if not is_flag(word):
                self.operands.append(word)
                if word in entry.switches_after:
                    values = values.difference(entry.switches_after[word])
                continue
            names, value, takes_next = read_flag(word, values)
            for name in names:
                self.flags.setdefault(name, [])
            # A flag is never taken for a value: a wrong `values` line must not hide a `--force`.
            if value is None and at < len(args) and (not is_flag(args[at]) or " " in args[at]):
                may_take = word not in entry.switches and not word.startswith("--no-")
                if takes_next or (may_take and word[1] == "-" and "--*" in values):
                    value = args[at]
                    at += 1
                elif may_take and (not values or (word[1] == "-" and self._before_verb())):
                    value = args[at]
                    self.doubtful.add(len(self.operands))
            if value is not None:
                self.flags[names[-1]].append(value)

    def _before_verb(self) -> bool:
        return len(self.doubtful) == len(self.operands)

    def after(self, places: set[int], term: str, same: bool = False) -> set[int]:
        """From any of these places among the operands, where one more term can lead.

        `same` is for a user's own words, in which `|` and `@` mean nothing.
        """
        count, test = len(self.operands), glob if same else fits
        return {
            at + 1 for at in self.skipping(places) if at < count and test(term, self.operands[at])
        }

    def skipping(self, places: set[int]) -> set[int]:
        """These places, and those reached from them by taking doubtful operands for values."""
        if not self.doubtful:
            return places
        reached = set(places)
        for at in places:
            while at in self.doubtful and at + 1 not in reached:
                at += 1
                reached.add(at)
        return reached
