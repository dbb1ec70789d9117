"""What running something does, wherever that is written."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from remediate.model import Evidence
from remediate.shell.catalogue import judge
from remediate.shell.commands import Command

_HARMLESS_URL = re.compile(
    r"localhost|127\.0\.0\.1|//0\.0\.0\.0|\[::1\]"
    r"|login|token|auth|search|query|graphql|completions|embeddings",
    re.I,
)
_POSTING_URL = re.compile(
    r"hook|slack|comment|issue|ticket|send|notif|deploy|dispatch|publish|release|order|refund", re.I
)
_DELETING_URL = re.compile(r"/(?:delete|remove|purge)\b", re.I)

rule_for = lru_cache(maxsize=1024)(judge)  # skills repeat their commands, and each other's


class Effect(NamedTuple):
    kind: str
    evidence: Evidence
    command: Command | None = None
    rule: str = ""
    verdict: str = ""


@dataclass(slots=True)
class Effects:
    risky: list[Effect] = field(default_factory=list)
    writes: list[Evidence] = field(default_factory=list)  # to lasting local files
    unknown: list[Evidence] = field(default_factory=list)
    opaque: list[Evidence] = field(default_factory=list)  # bundled scripts that cannot be read

    def add(self, other: "Effects") -> None:
        self.risky += other.risky
        self.writes += other.writes
        self.unknown += other.unknown
        self.opaque += other.opaque


def http_kind(method: str, url: str) -> str:
    """The kind of action that a request is, or "". A POST is often a login or a query."""
    kinds = {"PUT": "send", "PATCH": "send", "DELETE": "delete"}
    if _POSTING_URL.search(url):
        kinds["POST"] = "send"
    if _DELETING_URL.search(url):
        kinds["POST"] = "delete"
    return "" if _HARMLESS_URL.search(url) else kinds.get(method.upper(), "")
