"""What every forge does."""

import base64
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Literal, NamedTuple

from remediate.bulk.address import Address, parse
from remediate.bulk.forges.api import Api

State = Literal["open", "declined", "merged"]


class Pull(NamedTuple):
    number: int
    url: str
    state: State
    body: str


class Proposal(NamedTuple):
    branch: str
    into: str
    title: str
    body: str
    is_draft: bool


class Forge(ABC):
    """A `project` is a repository's path on the forge, such as `acme/shop`."""

    kind: str
    git_user = "x-access-token"
    write_gap = 0.0  # seconds between two requests that change something

    def __init__(self, url: str, token: str, variable: str) -> None:
        self.url, self.variable = url, variable
        self.address = parse(url)
        self._token = token
        self.api = Api(self.api_url(), token, variable, self.write_gap)

    @property
    def has_token(self) -> bool:
        return bool(self._token)

    def project(self, address: Address) -> str | None:
        """None if `address` is not on this forge."""
        if address.scheme in ("ssh", "git"):
            return address.path if address.host == self.address.host else None
        prefix = f"{self.address.path}/".lstrip("/")
        is_here = address.origin == self.address.origin and address.path.startswith(prefix)
        return address.path.removeprefix(prefix) if is_here else None

    def clone_url(self, project: str) -> str:
        return f"{self.url}/{project}.git"

    def git_settings(self) -> list[tuple[str, str]]:
        """Git would carry the header along a redirect, to any host, so it follows none."""
        if not self._token:
            return []
        secret = base64.b64encode(f"{self.git_user}:{self._token}".encode()).decode()
        header = f"http.{self.url}/.extraHeader"
        return [
            (header, ""),
            (header, f"Authorization: Basic {secret}"),
            (f"http.{self.url}/.followRedirects", "false"),
        ]

    @abstractmethod
    def api_url(self) -> str: ...

    @abstractmethod
    def projects(self, owner: str) -> Iterator[str]:
        """Those of an organisation that take pull requests: no archive, fork or mirror."""

    @abstractmethod
    def pulls(self, project: str, branch: str) -> Iterator[Pull]:
        """Those from this branch of the project itself, in any state."""

    @abstractmethod
    def open_pull(self, project: str, proposal: Proposal) -> Pull: ...

    @abstractmethod
    def describe(self, project: str, pull: Pull, body: str) -> None: ...

    def current_pull(self, project: str, branch: str) -> Pull | None:
        """The open one, or else the newest."""
        pulls = self.pulls(project, branch)
        return max(pulls, key=lambda pull: (pull.state == "open", pull.number), default=None)
