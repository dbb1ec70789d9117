"""Reads the files in rules/. Only the entry of a program that is asked for is parsed."""

TOPICS = ("wrappers", "git", "system", "clouds", "hosts", "clusters", "packages", "data", "devices")

SUBJECTS = ("any:", "env:", "says:", "line:", "path:", "via:", "writes:")

_sections: dict[str, str] = {}
_entries: "dict[str, Entry]" = {}
_lists: dict[str, list[str]] = {}


class Rule:
    """One line of an entry: the commands that its terms describe get its verdict."""

    __slots__ = ("_example", "_start", "kind", "program", "summary", "terms", "verdict")

    def __init__(self, program: str, start: str, verdict: str, line: str) -> None:
        terms, _, rest = line.partition(" ; ")
        self.summary, _, self._example = rest.partition(" ; ")
        self.program, self._start, self.verdict = program, start, verdict
        self.terms = terms.split()
        self.kind = self.terms.pop(0) if verdict in ("ask", "deny") else ""

    @property
    def id(self) -> str:
        words = self.summary.lower().replace(",", "").replace("'", "").split()
        return self.program.replace("*", "any") + "/" + "-".join(words)

    @property
    def prefixes(self) -> list[str]:
        """Globs of the words with which its commands begin. Its other terms may ask for more."""
        found = [self.program]
        for term in self.terms:
            if term.startswith(("-", "!", "$", *SUBJECTS)):
                break
            words = ["*"] if term == "..." else choices(term)
            found = [f"{start} {word}" for start in found for word in words]
        return found

    @property
    def example(self) -> str:
        """The one that the line gives, or else the first choice of each term."""
        words = [self._start]
        for term in self.terms:
            if term[0] == "-":
                flags, _, values = term.partition("=")
                words += [choices(part)[0] for part in (flags, values) if part]
            elif term.startswith(("says:", "line:")):
                statement = choices(term[5:])[0].replace("+", " ")
                words.append(f"'{statement}'" if term[0] == "s" else statement)
            elif not term.startswith(("!", "via:")) and term not in ("...", "$"):
                words.append(choices(term.removeprefix("any:"))[0])
        return self._example or " ".join(words).replace("*", "demo")

    def __repr__(self) -> str:
        return f"Rule({self.id}: {self.verdict})"


class Entry:
    """What is known about one program. docs/catalogue.md describes each kind of line."""

    def __init__(self, section: str) -> None:
        names, _, body = section.partition("]\n")
        self.name = self.start = names.partition(" ")[0]
        self.language = ""
        self.values: set[str] = set()
        self.switches: set[str] = set()
        self.switches_after: dict[str, list[str]] = {}
        self.runs: list[tuple[list[str], list[str]]] = []
        self.previews: list[list[str]] = []
        self.rules: list[Rule] = []
        self._read(body)

    def _read(self, body: str) -> None:
        for line in body.split("\n"):
            key, _, rest = line.partition(" ")
            if key in ("deny", "ask", "pass"):
                self.rules.append(Rule(self.name, self.start, key, rest))
            elif key == "values":
                self.values.update(rest.split())
            elif key == "switches":
                self.switches.update(rest.split())
            elif key == "after":
                verbs, *flags = rest.split()
                self.switches_after.update(dict.fromkeys(verbs.split("|"), flags))
            elif key == "preview":
                self.previews.append(rest.split())
            elif key == "runs":
                terms, _, options = rest.partition(";")
                self.runs.append((terms.split(), options.split()))
            elif key == "language":
                self.language = rest
            elif key == "example":
                self.start = rest
            elif key == "like":
                self._read(sections()[rest].partition("]\n")[2])
            elif key and key != "#":
                raise ValueError(f"rules for {self.name}: no line starts with {key!r}")


def sections() -> dict[str, str]:
    """The unparsed text of each entry, under each of its names."""
    if not _sections:
        found: dict[str, str] = {}
        folder = __file__.removesuffix("entries.py")
        for topic in TOPICS:
            with open(f"{folder}rules/{topic}.txt", "rb") as file:
                text = file.read().decode().replace("\r", "")
            for section in text.split("\n[")[1:]:
                for name in section[: section.index("]")].split():
                    found[name] = section
        _sections.update(found)
    return _sections


def entry(program: str) -> Entry:
    """A program's entry, which is empty if the catalogue does not know it."""
    if program not in _entries:
        if program not in sections() or program[0] == "@":
            return _UNKNOWN
        _entries[program] = Entry(_sections[program])
    return _entries[program]


def choices(term: str) -> list[str]:
    """The alternatives in `a|b|@list`."""
    found = []
    for choice in term.split("|"):
        if choice.startswith("@") and choice not in _lists:
            lines = sections()[choice].split("\n")[1:]
            _lists[choice] = [word for line in lines if line[:1] != "#" for word in line.split()]
        found += _lists.get(choice, [choice])
    return found


_UNKNOWN = Entry("")
