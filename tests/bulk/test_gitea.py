"""From an organisation to its pull requests, on a real Gitea."""

import base64

from bulk.fleet import (
    BRANCH,
    MORE,
    NO_SKILLS,
    SHIP_PATH,
    SKILLS,
    files_under,
    push_commit,
    skill_running,
    tree,
    tree_of_plain_apply,
)
from bulk.servers import drop, fail_after, lose_answer, refuse
from support import git


def pushed_tree(work):
    git(work, "fetch", "-q", "origin", BRANCH)
    return tree(work, "FETCH_HEAD")


def writes(proxy):
    return [r for r in proxy.requests if r.method != "GET" and "upload-pack" not in r.path]


def test_an_organisation_from_plan_to_merge(gitea, proxy, bulk, tmp_path):
    shop = gitea.add("acme/shop", tmp_path / "shop", SKILLS | MORE, "trunk")
    gitea.add("acme/blog", tmp_path / "blog", SKILLS)
    gitea.add("acme/plain", tmp_path / "plain", NO_SKILLS)
    gitea.add("acme/old", tmp_path / "old", SKILLS)
    gitea.api("PATCH", "/repos/acme/old", archived=True)
    gitea.api("POST", "/orgs/acme/repos", name="empty")
    gitea.add("other/theirs", tmp_path / "theirs", SKILLS)
    gitea.api("POST", "/repos/other/theirs/forks", organization="acme")

    bulk.all("gitea:acme", push=["--limit", "1", "--draft"])
    quiet = {"plain": "no-skills", "empty": "no-skills"}
    assert bulk.stages() == {"blog": "open", "shop": "committed", **quiet}
    assert gitea.pulls("acme/blog")[0]["draft"]
    bulk("push", "--yes")
    (pull,) = gitea.pulls("acme/shop")
    assert (pull["base"]["ref"], pull["head"]["ref"], pull["draft"]) == ("trunk", BRANCH, False)
    assert f"{SHIP_PATH}:11" in pull["body"] and "will notice" in pull["body"]
    assert bulk.records()["shop"]["pull_request"] == pull["html_url"]
    assert pushed_tree(shop) == tree_of_plain_apply(shop)
    assert "clean-up-execute/SKILL.md" in git(shop, "ls-tree", "-r", "FETCH_HEAD")
    assert gitea.pulls("acme/plain") == []

    before, stored = writes(proxy), files_under(bulk.workspace)
    bulk.all("gitea:acme")
    bulk.afresh().all(f"{proxy.url}/acme")
    assert (writes(proxy), files_under(bulk.workspace)) == (before, stored)

    secret = base64.b64encode(f"x-access-token:{gitea.token}".encode())
    everything = b"".join(stored.values()) + bulk.said.encode()
    assert gitea.token.encode() not in everything and secret not in everything

    gitea.merge("acme/shop", pull["number"])
    gitea.api("PATCH", "/repos/acme/blog/pulls/1", state="closed")
    gitea.api("DELETE", f"/repos/acme/blog/branches/{BRANCH}")
    bulk.all("gitea:acme")
    assert bulk.stages() == {"blog": "declined", "shop": "merged", **quiet}
    later = bulk.afresh().afresh()
    later.all("gitea:acme")
    assert later.stages() == {"blog": "declined", "shop": "unchanged", **quiet}
    assert writes(proxy) == before


def test_one_pull_request_is_updated_until_a_person_commits(gitea, proxy, bulk, tmp_path):
    work = gitea.add("team/app", tmp_path / "app", SKILLS)
    bulk.all("gitea:team")
    push_commit(work, MORE)
    bulk.afresh().all("gitea:team")
    (pull,) = gitea.pulls("team/app")
    assert "clean-up" in pull["body"]
    assert pushed_tree(work) == tree_of_plain_apply(work)

    theirs = push_commit(work, {"NOTES.md": "Mine\n"}, BRANCH)
    bulk.all("gitea:team")
    assert "someone's own commit" in bulk.records()["app"]["note"]
    push_commit(work, {".claude/commands/up.md": skill_running("terraform apply")})
    assert "someone's own commit" in bulk.all("gitea:team", status=1).stderr
    assert git(work, "ls-remote", "origin", BRANCH).split()[0] == theirs
    assert [other["body"] for other in gitea.pulls("team/app")] == [pull["body"]]


def test_limits_errors_and_dropped_connections_change_nothing(gitea, proxy, bulk, tmp_path):
    works = [gitea.add(f"flaky/{name}", tmp_path / name, SKILLS) for name in "abc"]
    limited = refuse(429, retry_after=1)
    proxy.fail_once("GET", "/orgs/flaky/repos", limited)
    for name, before, after in zip(
        "abc", (limited, refuse(500), drop), (limited, fail_after, lose_answer), strict=True
    ):
        proxy.fail_once("GET", f"{name}.git/info/refs", before)
        proxy.fail_once("POST", f"{name}.git/git-upload-pack", before)
        proxy.fail_once("POST", f"{name}.git/git-receive-pack", after)
        proxy.fail_once("GET", f"{name}/pulls", before)
        proxy.fail_once("POST", f"{name}/pulls", after)
    bulk.all("gitea:flaky")
    assert proxy.faults_left == 0
    assert bulk.stages() == dict.fromkeys("abc", "open")
    assert [len(gitea.pulls(f"flaky/{name}")) for name in "abc"] == [1, 1, 1]
    assert len(proxy.sent("POST", "/pulls")) == 4  # only the one that was refused is sent again
    assert {pushed_tree(work) for work in works} == {tree_of_plain_apply(works[0])}


def test_a_skill_cannot_mention_or_inject_in_the_pull_request(gitea, proxy, bulk, tmp_path):
    hostile = 'git push origin "@robot #1 <img src=x> ` <h1>@robot</h1> [x](http://127.0.0.1/)"'
    files = {".claude/skills/@robot <b>/SKILL.md": skill_running(hostile)}
    gitea.add("odd/app", tmp_path / "app", files)
    bulk.all("gitea:odd")
    body = gitea.pulls("odd/app")[0]["body"]

    def rendered(text):
        request = {"Text": text, "Mode": "comment", "Context": "odd/app"}
        return gitea.http.post("/markdown", json=request).text

    assert 'href="/robot"' in rendered("Hello @robot").replace(gitea.url, "")
    page = rendered(body)
    assert "@robot" in page and "&lt;img" in page
    assert not any(tag in page for tag in ("<a ", "<img", "<h1", "<b>"))
