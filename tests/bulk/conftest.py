import os

import pytest
from bulk import gitea as real
from bulk.fleet import Bulk, make_bare
from bulk.mocks import GitHub, GitLab
from bulk.servers import Proxy


@pytest.fixture(autouse=True)
def no_forge_of_this_machine(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("GH_", "GITHUB_", "GITLAB_", "GITEA_", "CI_SERVER_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def bulk(tmp_path):
    return Bulk(tmp_path / "workspace")


@pytest.fixture
def remote(tmp_path):
    return lambda name, *args: make_bare(tmp_path / "remotes" / f"{name}.git", *args)


@pytest.fixture(params=[GitHub, GitLab], ids=lambda kind: kind.kind)
def forge(request, tmp_path, bulk):
    with request.param(tmp_path / "forge") as server:
        bulk.env |= server.env
        yield server


@pytest.fixture
def github(tmp_path, bulk):
    with GitHub(tmp_path / "forge") as server:
        bulk.env |= server.env
        yield server


@pytest.fixture(scope="session")
def gitea():
    with real.running() as server:
        yield server


@pytest.fixture
def proxy(gitea, bulk):
    """The way to Gitea, for the command."""
    with Proxy(gitea.port) as server:
        bulk.env |= {"GITEA_URL": server.url, "GITEA_TOKEN": gitea.token}
        yield server
