"""SIGKILL at every step, each time followed by a new run."""

import itertools
import os
import shutil
import signal
import subprocess
from pathlib import Path

from bulk.fleet import BRANCH, MORE, SKILLS
from bulk.gitea import wait_for
from support import REMEDIATE, git, write_files

# Counts git's runs, and at the chosen one kills the command alone, which leaves its children.
SHIM = """\
#!/bin/sh
"{git}" "$@"
status=$?
echo >> "{folder}/count"
if [ "$(wc -l < "{folder}/count")" -eq "$KILL_AT" ]; then kill -9 "$(cat "{folder}/pid")"; fi
exit $status
"""


class Victim:
    def __init__(self, bulk, folder):
        self._bulk, self._folder = bulk, folder
        write_files(folder, {"git": SHIM.format(git=shutil.which("git"), folder=folder)})
        (folder / "git").chmod(0o755)

    def run(self, *args, kill_at=0):
        """Its output ends only when every process that it started has ended."""
        (self._folder / "count").unlink(missing_ok=True)
        env = {"PATH": f"{self._folder}:{os.environ['PATH']}", "KILL_AT": str(kill_at)}
        command = [REMEDIATE, "bulk", *args, "--workspace", self._bulk.workspace]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.process = subprocess.Popen(command, env=os.environ | self._bulk.env | env, **pipes)
        Path(self._folder, "pid").write_text(str(self.process.pid))
        said, _ = self.process.communicate(timeout=60)
        assert self.process.returncode in (0, -signal.SIGKILL), said
        return self.process.returncode == 0

    def until_done(self, *args):
        """Killed one step later each time. Returns how often."""
        return next(n for n in itertools.count() if self.run(*args, kill_at=n + 1))


def outcome(gitea, bulk, owner, work):
    git(work, "fetch", "-q", "origin", BRANCH)
    history = git(work, "log", "--format=%T %s", "FETCH_HEAD")
    pulls = [(p["state"], p["title"], p["body"]) for p in gitea.pulls(f"{owner}/app")]
    record = bulk.records()["app"]
    stored = sorted(path.suffix for path in bulk.workspace.glob("repositories/*/*"))
    scratch = list(bulk.workspace.glob("scratch/*"))
    return history, pulls, record["stage"], record["error"], record["note"], stored, scratch


def test_a_kill_at_any_step_ends_as_a_clean_run_does(gitea, proxy, bulk, tmp_path):
    clean = bulk.afresh()
    work = gitea.add("clean/app", tmp_path / "clean", SKILLS | MORE)
    clean.all("gitea:clean")
    expected = outcome(gitea, clean, "clean", work)

    work = gitea.add("killed/app", tmp_path / "killed", SKILLS | MORE)
    victim = Victim(bulk, tmp_path / "shim")
    assert victim.until_done("plan", "gitea:killed") >= 5
    assert victim.until_done("apply", "--yes") >= 5
    assert not victim.run("push", "--yes", kill_at=1)
    assert not victim.run("push", "--yes", kill_at=2)
    wait_for(lambda: gitea.http.get(f"/repos/killed/app/branches/{BRANCH}").is_success)
    assert bulk.stages() == {"app": "committed"}  # pushed, and not yet known to be

    def kill_before(request, handle):
        victim.process.kill()

    def kill_after(request, handle):
        handle(request)
        victim.process.kill()

    for fault, pulls in ((kill_before, 0), (kill_after, 1)):
        proxy.fail_once("POST", "/pulls", fault)
        assert not victim.run("push", "--yes")
        assert (bulk.stages(), len(gitea.pulls("killed/app"))) == ({"app": "pushed"}, pulls)
    assert victim.run("push", "--yes")
    assert outcome(gitea, bulk, "killed", work) == expected
    assert len(proxy.sent("POST", "killed/app.git/git-receive-pack")) == 1


def test_an_interrupt_is_no_repositorys_failure(remote, bulk):
    remotes = [remote(name, SKILLS) for name in "abcdef"]
    command = [REMEDIATE, "bulk", "plan", *remotes, "--workspace", bulk.workspace]
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        wait_for(lambda: len([*bulk.workspace.glob("repositories/*/*.git")]) == 6)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert {record["error"] for record in bulk.records().values()} == {None}
