"""A real Gitea on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
from support import commit_all, git, unavailable, write_files

_NOBODY = 65534
_SETTINGS = """\
WORK_PATH = {home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = 2
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Error
"""


class Gitea:
    def __init__(self, port, token):
        self.port, self.token = port, token
        self.url = f"http://127.0.0.1:{port}"
        headers = {"Authorization": f"token {token}"}
        self.http = httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=60)

    def api(self, method, path, **body):
        response = self.http.request(method, path, json=body or None).raise_for_status()
        return response.json() if response.content else None

    def add(self, project, work, files, branch="main"):
        """A private repository, with `work` as a person's clone of it."""
        owner, name = project.split("/")
        if self.http.get(f"/orgs/{owner}").status_code == 404:
            self.api("POST", "/orgs", username=owner)
        self.api("POST", f"/orgs/{owner}/repos", name=name, private=True, default_branch=branch)
        commit_all(write_files(work, files))
        git(work, "remote", "add", "origin", f"{self.url}/{project}.git")
        git(work, "config", "http.extraHeader", f"Authorization: token {self.token}")
        git(work, "push", "-q", "origin", f"HEAD:refs/heads/{branch}")
        wait_for(lambda: not self.api("GET", f"/repos/{project}")["empty"])
        return work

    def pulls(self, project):
        return self.api("GET", f"/repos/{project}/pulls?state=all")

    def merge(self, project, number):
        """It refuses until it has checked for conflicts."""
        path = f"/repos/{project}/pulls/{number}/merge"
        wait_for(lambda: self.http.post(path, json={"Do": "squash"}).is_success)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def running():
    if not (program := shutil.which("gitea")):
        unavailable("gitea is not on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="gitea-", ignore_cleanup_errors=True) as home:
        settings = Path(home, "app.ini")
        settings.write_text(_SETTINGS.format(home=home, port=port))
        how = {"cwd": home, "env": {"HOME": home, "USER": "git", "PATH": os.environ["PATH"]}}
        if os.geteuid() == 0:  # it refuses to run as root
            how |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
            for path in (home, settings):
                os.chown(path, _NOBODY, _NOBODY)
        command = [program, "--config", str(settings)]
        subprocess.run([*command, "migrate"], check=True, capture_output=True, **how)
        user = ["--username", "robot", "--random-password", "--email", "robot@example.com"]
        flags = ["--admin", "--must-change-password=false", "--access-token"]
        said = subprocess.check_output([*command, "admin", "user", "create", *user, *flags], **how)
        server = subprocess.Popen([*command, "web"], stdout=subprocess.DEVNULL, **how)
        try:
            wait_for(lambda: server.poll() is not None or _is_listening(port))
            yield Gitea(port, said.split()[-1].decode())
        finally:
            server.kill()
            server.wait()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
