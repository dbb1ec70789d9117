"""GitHub, and Gitea, whose API is modelled on it."""

from collections.abc import Iterator
from typing import Any

from remediate.bulk.forges.api import RefusedError
from remediate.bulk.forges.forge import Forge, Proposal, Pull, State


class GitHub(Forge):
    kind = "github"
    write_gap = 1.0
    page_size = ("per_page", "100")

    def api_url(self) -> str:
        host = self.address.host
        is_hosted = host == "github.com" or host.endswith(".ghe.com")
        return f"https://api.{host}" if is_hosted else f"{self.url}/api/v3"

    def projects(self, owner: str) -> Iterator[str]:
        # In this order, a repository that is created meanwhile moves no other to an earlier page.
        query = dict([self.page_size], sort="created", direction="asc")
        try:
            found = list(self.api.pages(f"/orgs/{owner}/repos", query))
        except RefusedError as error:
            if error.status != 404:
                raise
            found = list(self.api.pages(f"/users/{owner}/repos", query))
        for item in found:
            if not any(map(item.get, ("archived", "disabled", "fork", "mirror"))):
                yield item["full_name"]

    def pulls(self, project: str, branch: str) -> Iterator[Pull]:
        # After a transfer the old name still answers, but only the new owner matches `head`.
        owner = self.api.get(f"/repos/{project}")["owner"]["login"]
        return self._pulls(project, branch, "ref", head=f"{owner}:{branch}")

    def open_pull(self, project: str, proposal: Proposal) -> Pull:
        return self._open(project, proposal, title=proposal.title, draft=proposal.is_draft)

    def describe(self, project: str, pull: Pull, body: str) -> None:
        self.api.write("PATCH", f"/repos/{project}/pulls/{pull.number}", {"body": body})

    def _pulls(self, project: str, branch: str, field: str, **filters: str) -> Iterator[Pull]:
        query = dict([self.page_size], state="all", **filters)
        for item in self.api.pages(f"/repos/{project}/pulls", query):
            head, base = item["head"], item["base"]
            if head[field] == branch and (head["repo"] or {}).get("id") == base["repo"]["id"]:
                yield _pull(item)

    def _open(self, project: str, proposal: Proposal, **fields: object) -> Pull:
        fields |= {"head": proposal.branch, "base": proposal.into, "body": proposal.body}
        return _pull(self.api.write("POST", f"/repos/{project}/pulls", fields))


class Gitea(GitHub):
    kind = "gitea"
    write_gap = 0.0
    page_size = ("limit", "50")

    def api_url(self) -> str:
        return f"{self.url}/api/v1"

    def pulls(self, project: str, branch: str) -> Iterator[Pull]:
        """It has no filter by branch; and once a branch is deleted, only `label` names it."""
        return self._pulls(project, branch, "label", sort="oldest")

    def open_pull(self, project: str, proposal: Proposal) -> Pull:
        return self._open(project, proposal, title="WIP: " * proposal.is_draft + proposal.title)


def _pull(item: Any) -> Pull:
    closed: State = "merged" if item["merged_at"] else "declined"
    state: State = "open" if item["state"] == "open" else closed
    return Pull(item["number"], item["html_url"], state, item["body"] or "")
