"""GitHub and GitLab as their REST documentation describes them, in front of real git."""

import base64
import json
import os
import re
import subprocess
from urllib.parse import unquote, urlencode, urlsplit

from bulk.fleet import heads, make_bare
from bulk.servers import Server, reply

TOKEN = "mock-token-5f1c9a"


class Mock(Server):
    """Pages hold two items. `pulls` are in one form for both; `show` gives the forge's own."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.projects, self.pulls = folder, {}, []
        self.link_base = self.url

    def add(self, name, files=None, branch="main", **facts):
        self.projects[f"acme/{name}"] = facts
        return files and make_bare(self.folder / f"acme/{name}.git", files, branch)

    def add_pull(self, project, head, **fields):
        pull = {"state": "open", "is_fork": False, "body": None, **fields}
        self.pulls.append({"number": len(self.pulls) + 1, "project": project, "head": head, **pull})
        return self.pulls[-1]

    def handle(self, request):
        given = request.headers.get("authorization")
        if not request.path.startswith(self.prefix):
            secret = base64.b64encode(f"{self.git_user}:{TOKEN}".encode()).decode()
            return self._git(request) if given == f"Basic {secret}" else reply(401)
        if given != f"Bearer {TOKEN}":
            return reply(401, {"message": f"Bad credentials: {given}"})
        for method, pattern, action in self.routes():
            found = re.fullmatch(pattern, request.path.removeprefix(self.prefix))
            if found and method == request.method:
                return action(request, *map(unquote, found.groups()))
        return reply(404, {"message": "Not Found"})

    def page(self, request, items):
        number = int(request.query.get("page", 1))
        query = urlencode({**request.query, "page": number + 1})
        link = f'<{self.link_base}{request.path}?{query}>; rel="next"'
        more = {"link": link} if len(items) > 2 * number else {}
        return reply(200, items[2 * number - 2 : 2 * number], **more)

    def open(self, project, head, **fields):
        branches = heads(self.folder / f"{project}.git")
        if head not in branches or fields["base"] not in branches:
            return reply(422, {"message": "Validation Failed"})
        if len(fields["body"]) > self.max_body:
            return reply(422, {"message": "Body is too long"})
        ours = [p for p in self.pulls if (p["project"], p["is_fork"]) == (project, False)]
        if any((pull["head"], pull["state"]) == (head, "open") for pull in ours):
            return reply(self.duplicate, {"message": "One already exists"})
        return reply(201, self.show(self.add_pull(project, head, **fields)))

    def edit(self, request, project, number):
        pull = self.pulls[int(number) - 1]
        (pull["body"],) = json.loads(request.body).values()
        return reply(200, self.show(pull))

    def _git(self, request):
        env = {f"HTTP_{n.upper().replace('-', '_')}": v for n, v in request.headers.items()}
        env |= {
            "GIT_PROJECT_ROOT": str(self.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "test",
            "REQUEST_METHOD": request.method,
            "PATH_INFO": request.path,
            "QUERY_STRING": urlsplit(request.target).query,
            "CONTENT_TYPE": request.headers.get("content-type", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"], input=request.body, capture_output=True, env=os.environ | env
        )
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(headers.pop("Status", "200")[:3]), headers, body


class GitHub(Mock):
    kind, prefix, git_user = "github", "/api/v3", "x-access-token"
    pulls_path, max_body, duplicate = "/pulls", 65_536, 422

    @property
    def env(self):
        return {"GITHUB_SERVER_URL": self.url, "GITHUB_TOKEN": TOKEN}

    def routes(self):
        name = r"/repos/([^/]+/[^/]+)"
        yield "GET", r"/orgs/acme/repos", self._list
        yield "GET", name, lambda request, project: reply(200, {"owner": {"login": "acme"}})
        yield "GET", f"{name}/pulls", self._find
        yield "POST", f"{name}/pulls", self._create
        yield "PATCH", rf"{name}/pulls/(\d+)", self.edit

    def show(self, pull):
        return {
            "number": pull["number"],
            "html_url": f"{self.url}/{pull['project']}/pull/{pull['number']}",
            "state": "open" if pull["state"] == "open" else "closed",
            "merged_at": "2026-01-01T00:00:00Z" if pull["state"] == "merged" else None,
            "body": pull["body"],
            "head": {"ref": pull["head"], "repo": {"id": 2 if pull["is_fork"] else 1}},
            "base": {"repo": {"id": 1}},
        }

    def _list(self, request):
        plain = {"archived": False, "fork": False}
        listed = [{"full_name": name, **plain, **facts} for name, facts in self.projects.items()]
        return self.page(request, listed)

    def _find(self, request, project):
        state, head = request.query.get("state", "open"), request.query.get("head")
        shown = [self.show(p) for p in reversed(self.pulls) if p["project"] == project]
        shown = [pull for pull in shown if head in (None, f"acme:{pull['head']['ref']}")]
        return self.page(request, [pull for pull in shown if state in ("all", pull["state"])])

    def _create(self, request, project):
        return self.open(project, **json.loads(request.body))


class GitLab(Mock):
    kind, prefix, git_user = "gitlab", "/api/v4", "oauth2"
    pulls_path, max_body, duplicate = "/merge_requests", 1_048_576, 409

    @property
    def env(self):
        return {"GITLAB_URL": self.url, "GITLAB_TOKEN": TOKEN}

    def routes(self):
        requests = r"/projects/([^/]+)/merge_requests"
        yield "GET", r"/groups/([^/]+)/projects", self._list
        yield "GET", requests, self._find
        yield "POST", requests, self._create
        yield "PUT", rf"{requests}/(\d+)", self.edit

    def show(self, pull):
        return {
            "iid": pull["number"],
            "web_url": f"{self.url}/{pull['project']}/-/merge_requests/{pull['number']}",
            "state": "opened" if pull["state"] == "open" else pull["state"],
            "description": pull["body"],
            "source_project_id": 2 if pull["is_fork"] else 1,
            "target_project_id": 1,
        }

    def _list(self, request, group):
        listed = []
        for name, facts in self.projects.items():
            is_deeper = name.startswith(f"{group}/") and request.query.get("include_subgroups")
            if name.rpartition("/")[0] == group or is_deeper:
                item = {"path_with_namespace": name, "archived": facts.get("archived", False)}
                listed.append(
                    item | ({"forked_from_project": {"id": 9}} if "fork" in facts else {})
                )
        return self.page(request, listed) if listed else reply(404, {"message": "404 Not Found"})

    def _find(self, request, project):
        ours = [pull for pull in reversed(self.pulls) if pull["project"] == project]
        branch = request.query.get("source_branch")
        return self.page(request, [self.show(p) for p in ours if branch in (None, p["head"])])

    def _create(self, request, project):
        given = json.loads(request.body)
        title, base, body = given["title"], given["target_branch"], given["description"]
        fields = {"title": title, "base": base, "body": body, "draft": title.startswith("Draft:")}
        return self.open(project, given["source_branch"], **fields)
