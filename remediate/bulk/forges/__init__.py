"""The forges that the environment names. Each token is paired with one address, here alone."""

import os
from collections.abc import Iterator
from functools import cache

from remediate.bulk.address import parse, without_credentials
from remediate.bulk.forges.forge import Forge
from remediate.bulk.forges.github import Gitea, GitHub
from remediate.bulk.forges.gitlab import GitLab
from remediate.errors import RemediateError

KINDS = (GitHub.kind, GitLab.kind, Gitea.kind)

# The variables for an address, its default, and those for its token. Gitea is first because its
# CI sets GitHub's variables too.
_SETTINGS: tuple[tuple[type[Forge], str, str, str], ...] = (
    (Gitea, "GITEA_URL GITEA_SERVER_URL", "", "GITEA_TOKEN"),
    (GitHub, "GH_HOST", "", "GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN"),
    (GitHub, "GITHUB_SERVER_URL", "github.com", "GH_TOKEN GITHUB_TOKEN"),
    (GitLab, "GITLAB_URL GITLAB_HOST CI_SERVER_URL", "gitlab.com", "GITLAB_TOKEN GL_TOKEN"),
)


@cache
def forges() -> list[Forge]:
    """One a process, so that its rate limit is shared. Those with a token come first."""
    return sorted(configured(), key=lambda forge: not forge.has_token)


def configured() -> Iterator[Forge]:
    for kind, addresses, default, tokens in _SETTINGS:
        if url := _first(addresses)[1] or default:
            variable, token = _first(tokens)
            if not (token.isascii() and token.isprintable()):
                raise RemediateError(f"{variable} holds more than a token; set it again")
            url = without_credentials(url if "://" in url else f"https://{url}")
            yield kind(url.rstrip("/"), token, variable)


def forge_named(kind: str) -> Forge:
    """Where an organisation is looked up: a server of one's own goes before the public one."""
    if found := next((forge for forge in configured() if forge.kind == kind), None):
        return next(forge for forge in forges() if forge.url == found.url)
    raise RemediateError("Gitea's address is not known; set GITEA_URL")


def locate(url: str) -> tuple[Forge, str] | None:
    """The forge that a repository is on, and its path there."""
    address = parse(url)
    return next(((forge, found) for forge in forges() if (found := forge.project(address))), None)


def _first(variables: str) -> tuple[str, str]:
    values = [(name, os.environ.get(name, "").strip()) for name in variables.split()]
    return next((pair for pair in values if pair[1]), values[0])
