"""How much one file may hold. Past these sizes, far above any real skill's, a run would crawl."""

from typing import NamedTuple

from remediate.errors import UnreadableError


class Limit(NamedTuple):
    most: int
    what: str

    def check(self, path: str, count: int) -> None:
        if count > self.most:
            raise UnreadableError(path, f"has over {self.most:,} {self.what}; divide or exclude it")


STATEMENTS = Limit(20_000, "commands and instructions")
ACTIONS = Limit(5_000, "risky actions")
CONFIRMATIONS = Limit(5_000, "confirmations")
PAIRS = Limit(500_000, "pairs of a risky action and a confirmation")
