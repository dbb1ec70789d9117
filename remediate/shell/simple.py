"""One simple command."""


class Command:
    """A program and its arguments, as the shell would hand them over."""

    __slots__ = (
        "args",
        "env",
        "folder",
        "line",
        "path",
        "program",
        "script",
        "stdin",
        "via",
        "writes",
    )

    def __init__(self, words: list[str], line: int = 0, outer: "Command | None" = None) -> None:
        """`outer` is the command that runs this one, and gives it its input and output."""
        self.path = path = words[0]
        self.program = path if path[-1:] == ")" else path.rpartition("/")[2].removesuffix(".exe")
        self.args = words[1:]
        self.line = line
        self.script = ""
        self.stdin: str = outer.stdin if outer else ""
        self.writes: list[str] = outer.writes if outer else []
        self.env: list[str] = outer.env if outer else []  # the `NAME=value` words before it
        self.folder: str = outer.folder if outer else ""  # where a `cd` in the same text led
        self.via: str = outer.via if outer else ""  # what carried it elsewhere: ssh, docker, adb

    @property
    def remote(self) -> bool:
        return bool(self.via)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Command) and all(
            getattr(self, name) == getattr(other, name) for name in self.__slots__
        )

    def __hash__(self) -> int:
        return hash((self.path, self.line, self.stdin, self.folder, *self.args, *self.writes))

    def __repr__(self) -> str:
        return f"Command({[self.path, *self.args]}, {self.line})"
