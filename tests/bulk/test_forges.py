"""GitHub and GitLab, against mocks."""

import time

import pytest
from bulk.fleet import BRANCH, MORE, SKILLS, heads, push_commit, skill_running, work_of
from bulk.mocks import TOKEN, GitLab
from bulk.servers import Server, lose_answer, refuse, reply
from support import git, write_files

from remediate.bulk.forges import configured
from remediate.bulk.forges.api import Api
from remediate.errors import RemediateError


def test_the_life_of_a_pull_request(forge, bulk):
    forge.add("old", archived=True)
    forge.add("copy", fork=True)
    app = forge.add("app", SKILLS, "trunk")
    forge.add("web", SKILLS)
    forge.add_pull("acme/app", BRANCH, state="closed", is_fork=True)
    forge.add_pull("acme/web", BRANCH, state="closed")
    for _ in range(2):  # they put the declined one on the second page
        forge.add_pull("acme/web", BRANCH, is_fork=True)
    forge.fail_once("POST", forge.pulls_path, lose_answer)

    bulk.all(f"{forge.kind}:acme", push=["--draft"])
    assert bulk.stages() == {"app": "open", "web": "declined"}
    assert list(heads(forge.folder / "acme/web.git")) == ["main"]
    (pull,) = forge.pulls[4:]
    assert (pull["project"], pull["base"], pull["draft"]) == ("acme/app", "trunk", True)

    push_commit(work_of(app), MORE, "trunk")
    bulk.all()
    assert forge.pulls[4:] == [pull] and "clean-up" in pull["body"]

    pull["state"] = "merged"  # and reverted, for the default branch lacks it
    assert "1 merged, 1 declined" in bulk("status", "--refresh").stdout
    later = bulk.afresh()
    later.all(f"{forge.url}/acme/app")
    assert (later.stages(), len(forge.pulls)) == ({"app": "merged"}, 5)

    push_commit(
        work_of(app), {".claude/commands/up.md": skill_running("helm uninstall a")}, "trunk"
    )
    later.all()
    assert (later.stages(), len(forge.pulls)) == ({"app": "open"}, 6)


def test_a_description_fits_and_a_persons_edit_of_it_stays(github, bulk):
    names = (f"{number}-{'long-' * 20}" for number in range(200))
    app = github.add("app", {f".claude/commands/{n}.md": skill_running("git push") for n in names})
    bulk.all("github:acme")
    (pull,) = github.pulls
    assert "more; `remediate audit` lists them all" in pull["body"]
    pull["body"] += "\nLooks fine."
    tip = heads(app)[BRANCH]
    push_commit(work_of(app), {"README.md": "Unrelated\n"})
    bulk.afresh().all("github:acme")
    assert pull["body"].endswith("Looks fine.") and heads(app)[BRANCH] == tip


def test_a_token_goes_to_no_other_host(github, bulk):
    for name in "abc":
        github.add(name, SKILLS)
    with Server() as other:
        github.link_base = other.url
        moved = refuse(301, location=f"{other.url}/acme/a.git/info/refs?service=git-upload-pack")
        github.fail_once("GET", "a.git/info/refs", moved)
        done = bulk("plan", "github:acme", f"{other.url}/acme/d.git", status=1)
        assert "a token follows no redirect" in done.stderr
        bulk("apply", "--yes", status=1)
        github.fail_once("GET", "b/pulls", refuse(307, location=f"{other.url}/api/v3/x"))
        github.fail_once("GET", "repos/acme/c", refuse(301, location="/api/v3/repos/acme/b"))
        assert "where its token is not sent" in bulk("push", "--yes", status=1).stderr
    assert bulk.stages() == {"a": "new", "b": "committed", "c": "open", "d": "new"}
    assert {request.path for request in other.requests} == {"/acme/d.git/info/refs"}
    assert not any("authorization" in request.headers for request in other.requests)


def test_a_token_is_in_no_command_line_message_or_file(github, bulk, tmp_path):
    github.add("app", SKILLS)
    clone = write_files(tmp_path / "clone", SKILLS)
    git(clone, "init", "-q")
    git(clone, "remote", "add", "origin", github.url.replace("//", f"//me:{TOKEN}@") + "/acme/app")
    bulk.env["GIT_TRACE"] = str(tmp_path / "trace")
    bulk.all(clone, github.url.replace("//", f"//{TOKEN}@") + "/acme/app.git")
    bulk.env["GITHUB_TOKEN"] = f"wrong-{TOKEN}"
    assert "check the name, and GITHUB_TOKEN" in bulk("plan", "github:acme", status=2).stderr
    trace = (tmp_path / "trace").read_text()
    assert "git push" in trace and "Authorization" not in trace
    stored = (path.read_bytes() for path in bulk.workspace.rglob("*") if path.is_file())
    assert TOKEN.encode() not in b"".join(stored) + (trace + bulk.said).encode()


def test_nothing_is_pushed_where_no_pull_request_can_follow(github, bulk):
    app = github.add("app", SKILLS)
    bulk.prepare("github:acme")
    token = bulk.env.pop("GITHUB_TOKEN")
    assert "needs GH_TOKEN" in bulk("push", "--yes", status=1).stderr
    address = bulk.env.pop("GITHUB_SERVER_URL")
    assert "no forge is known" in bulk("push", "--yes", status=1).stderr
    assert list(heads(app)) == ["main"]
    bulk.env |= {"GITHUB_TOKEN": token, "GITHUB_SERVER_URL": address}
    bulk("push", "--yes", "--no-pr")
    assert (bulk.stages(), github.pulls) == ({"app": "pushed"}, [])
    github.fail_once("POST", "/pulls", refuse(403, {"message": "Resource not accessible"}))
    assert "Resource not accessible" in bulk("push", "--yes", status=1).stderr
    bulk("push", "--yes")
    assert (bulk.stages(), len(github.pulls)) == ({"app": "open"}, 1)


def test_a_group_includes_its_subgroups(tmp_path, bulk):
    with GitLab(tmp_path / "forge") as gitlab:
        bulk.env |= gitlab.env
        gitlab.add("web", SKILLS)
        gitlab.add("data/jobs/etl", SKILLS)
        bulk.all("gitlab:acme/data")
    assert [pull["project"] for pull in gitlab.pulls] == ["acme/data/jobs/etl"]


@pytest.fixture
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", lambda seconds: seconds > 0 and slept.append(seconds))
    return slept


class Fine(Server):
    def handle(self, request):
        return reply(200, [])


def resets(status, prefix):
    def fault(request, handle):
        headers = {f"{prefix}_remaining": 0, f"{prefix}_reset": int(time.time()) + 900}
        return reply(status, [], **headers)

    return fault


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        (refuse(429, retry_after=30), 30),
        (refuse(403, retry_after=45), 45),
        (refuse(403, {"message": "You have exceeded a secondary rate limit"}), 60),
        (resets(403, "x_ratelimit"), 900),
        (resets(429, "ratelimit"), 900),
        (resets(200, "x_ratelimit"), 900),
    ],
)
def test_the_stated_wait_is_kept(fault, seconds, pauses):
    with Fine() as server:
        server.fail_once("GET", "", fault)
        api = Api(server.url, TOKEN, "TOKEN", 0)
        assert [api.get("/a"), api.get("/b")] == [[], []]
    assert pauses == [pytest.approx(seconds, abs=3)]


def test_github_gets_a_second_between_writes(pauses, monkeypatch):
    with Fine() as server:
        monkeypatch.setenv("GITHUB_SERVER_URL", server.url)
        api = next(configured()).api
        for _ in range(2):
            api.write("POST", "/a", {"b": 1})
    assert len(pauses) == 1 and pauses[0] <= 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (refuse(502), "502.*5 tries"),
        (refuse(429, retry_after=90_000), "rate-limited for 90,000 s"),
        (refuse(200, [], link='</a?page=2>; rel="next"'), "go in a circle"),
        (lambda request, handle: (200, {}, b"<html>"), "not a forge's API"),
    ],
)
def test_a_server_that_stays_broken_is_given_up_on(fault, message, pauses):
    with Server() as server, pytest.raises(RemediateError, match=message):
        for _ in range(9):
            server.fail_once("GET", "", fault)
        list(Api(server.url, TOKEN, "TOKEN", 0).pages("/a", {}))


def test_each_token_is_paired_with_its_own_address(monkeypatch):
    monkeypatch.setenv("GH_HOST", "code.example")
    monkeypatch.setenv("GITHUB_TOKEN", "for-the-public-one\n")
    monkeypatch.setenv("CI_SERVER_URL", "https://lab.example/git/")
    assert [(forge.api_url(), forge.has_token) for forge in configured()] == [
        ("https://code.example/api/v3", False),
        ("https://api.github.com", True),
        ("https://lab.example/git/api/v4", False),
    ]
