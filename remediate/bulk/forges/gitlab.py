"""GitLab, where an organisation is a group and a pull request a merge request."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from remediate.bulk.forges.forge import Forge, Proposal, Pull, State

_STATES: dict[str, State] = {"closed": "declined", "merged": "merged"}
_LEFT_OUT = ("archived", "forked_from_project", "mirror", "marked_for_deletion_on")


class GitLab(Forge):
    kind = "gitlab"
    git_user = "oauth2"

    def api_url(self) -> str:
        return f"{self.url}/api/v4"

    def projects(self, owner: str) -> Iterator[str]:
        query = {"include_subgroups": "true", "with_shared": "false", "per_page": "100"}
        query |= {"order_by": "id", "sort": "asc"}
        for item in self.api.pages(f"/groups/{quote(owner, safe='')}/projects", query):
            has_code = item.get("repository_access_level") != "disabled"
            if has_code and not any(map(item.get, _LEFT_OUT)):
                yield item["path_with_namespace"]

    def pulls(self, project: str, branch: str) -> Iterator[Pull]:
        query = {"state": "all", "source_branch": branch, "per_page": "100"}
        for item in self.api.pages(_requests(project), query):
            if item["source_project_id"] == item["target_project_id"]:
                yield _pull(item)

    def open_pull(self, project: str, proposal: Proposal) -> Pull:
        fields = {
            "source_branch": proposal.branch,
            "target_branch": proposal.into,
            "title": "Draft: " * proposal.is_draft + proposal.title,
            "description": proposal.body,
        }
        return _pull(self.api.write("POST", _requests(project), fields))

    def describe(self, project: str, pull: Pull, body: str) -> None:
        self.api.write("PUT", f"{_requests(project)}/{pull.number}", {"description": body})


def _requests(project: str) -> str:
    return f"/projects/{quote(project, safe='')}/merge_requests"


def _pull(item: Any) -> Pull:
    state = _STATES.get(item["state"], "open")
    return Pull(item["iid"], item["web_url"], state, item["description"] or "")
