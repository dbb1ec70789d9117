"""What one text has set so far, and how much more work reading it may take.

Until a command is complete, its words carry the control characters named here.
"""

CHOICE = "\0"  # around the number of a list of values, any of which may stand here
BREAK = "\1"  # between two words
EMPTY = "\2"  # an empty word that was quoted, and so counts
BLANK = "\3"  # a space that never splits a word
FOLDER = "."  # the variable in which `cd` is remembered

MOST_STEPS = 50_000
MOST_DEPTH = 40
CHARACTERS_A_STEP = 100


class TooComplex(Exception):
    """The text is too long or too deeply nested to be read quickly."""


def unquoted(value: str) -> str:
    return value.replace(" ", BREAK).replace("\n", BREAK).replace("\t", BREAK)


class Scope:
    def __init__(self, placeholders: bool, steps: int = MOST_STEPS) -> None:
        self.placeholders = placeholders
        self.steps = steps
        self.depth = 0
        self.broken = False  # a quote or bracket was never closed
        self.values: dict[str, str] = {}
        self.choices: list[list[str]] = []
        self.files: dict[str, str] = {}  # those that the text itself writes
        self.functions: dict[str, tuple[str, int]] = {}  # each one's body, and its first line

    def spend(self, steps: int, characters: int = 0) -> None:
        self.steps -= steps + characters // CHARACTERS_A_STEP
        if self.steps < 0:
            raise TooComplex("it is too long")

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise TooComplex("it is nested too deeply")

    def any_of(self, values: list[str]) -> str:
        """A value that stands for each of these. Its space shows later whether it was quoted."""
        self.choices.append(list(dict.fromkeys(values)))
        return f"{CHOICE}{len(self.choices) - 1} {CHOICE}"

    def set_arguments(self, args: list[str]) -> None:
        self.values.update((str(n), arg) for n, arg in enumerate(args[:9], 1))
        self.values["@"] = BREAK.join(arg or EMPTY for arg in args)
        self.values["*"] = " ".join(args)

    def snapshot(self) -> dict[str, str]:
        self.spend(len(self.values) // 10)
        return self.values.copy()

    def merge(self, before: dict[str, str]) -> None:
        """End a branch that may not have run: what it set may also have its earlier value."""
        for name, value in self.snapshot().items():
            if before.get(name) != value:
                self.values[name] = self.any_of([value, before.get(name, "$" + name)])

    def variants(self, text: str) -> list[str]:
        """The text once for each way to make the choices in it."""
        done: list[str] = []
        waiting = [text]
        # A skill's text is never refused, so there the first few have to do.
        while waiting and not (self.placeholders and len(done) == 8):
            text = waiting.pop()
            if CHOICE not in text:
                done.append(text)
                continue
            number = text.split(CHOICE, 2)[1][:-1]
            mark = f"{CHOICE}{number} {CHOICE}"
            for value in reversed(self.choices[int(number)]):
                self.spend(1, len(text) + len(value) * text.count(CHOICE))
                waiting.append(text.replace(mark, value).replace(unquoted(mark), unquoted(value)))
        return list(dict.fromkeys(done))

    def fields(self, words: list[str]) -> list[list[str]]:
        """Each list of arguments that these words can become."""
        joined = "".join(words)
        if joined.isprintable():
            return [[word for word in words if word]]
        return [
            [word.replace(EMPTY, "") for word in text.replace(BLANK, " ").split(BREAK) if word]
            for text in self.variants(BREAK.join(words))
        ]

    def plain(self, word: str) -> str:
        """A word that is not split, with a line for each thing that it can be."""
        return "\n".join(" ".join(fields) for fields in self.fields([word]))
