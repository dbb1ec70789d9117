import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import write_files

import remediate
from remediate.config.model import Options


class Site:
    """A folder of skills, and the client's side of the hooks that are registered in it."""

    def __init__(self, folder, files=(), root=".claude"):
        self.folder = write_files(folder, dict(files))
        self.root = self.folder / root
        self.home = self.folder.parent / "home"
        self.guard = self.root / "hooks/remediate"
        self.log = self.home / ".local/state/remediate/guard.log"
        self.calls = 0

    @staticmethod
    def skill(*commands, header=""):
        code = "\n".join(commands)
        head = f"---\ndescription: Do the job.\n{header}---\n"
        return f"{head}\n## Step 1: Run it\n```bash\n{code}\n```\n"

    def write(self, files):
        write_files(self.folder, files)

    def plan(self, passes=("guard",), path=""):
        plan = remediate.plan([self.folder / path], Options(passes=passes))
        assert not plan.problems
        return plan

    def decision(self, path=""):
        (decision,) = self.plan(path=path).decisions
        return decision

    def harden(self, passes=("guard",)):
        plan = self.plan(passes)
        for change in plan.changes:
            if change.after is None:
                (plan.base / change.path).unlink()
            else:
                write_files(plan.base, {change.path: change.after})
        assert not self.plan(passes).changes
        return self

    def files(self):
        found = (path for path in self.folder.rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in found}

    def settings(self):
        is_plugin = (self.root / ".claude-plugin").exists()
        path = self.root / ("hooks/hooks.json" if is_plugin else "settings.json")
        return json.loads(path.read_bytes())

    def send(self, data, event="PreToolUse", hook=None, shell="/bin/sh", **env):
        """The hook's answer: its verdict, or "pass" for silence; and its reason."""
        hook = hook or self.settings()["hooks"][event][-1]["hooks"][0]["command"]
        is_project = self.root.name == ".claude"
        done = subprocess.run(
            [shell, "-c", hook],
            input=data if isinstance(data, bytes) else json.dumps(data).encode() + b"\n",
            capture_output=True,
            timeout=60,
            env={
                "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
                "HOME": str(self.home),
                "CLAUDE_PROJECT_DIR": str(self.folder),
                "CLAUDE_PLUGIN_ROOT": str(self.root),
                **({} if is_project else {"CLAUDE_CONFIG_DIR": str(self.root)}),
                **{name: str(value) for name, value in env.items()},
            },
        )
        assert done.returncode == 0, done.stderr
        if not done.stdout:
            return "pass", ""
        answer = json.loads(done.stdout)["hookSpecificOutput"]
        assert answer["hookEventName"] == "PreToolUse"
        return answer["permissionDecision"], answer["permissionDecisionReason"]

    def call(self, command, turn="turn-1"):
        self.calls += 1
        return {
            "session_id": "session",
            "cwd": str(self.folder),
            **({"prompt_id": turn} if turn else {}),
            "hook_event_name": "PreToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": command, "description": "Run it"},
            "tool_use_id": f"toolu_{self.calls}",
        }

    def verdict(self, command, turn="turn-1", **options):
        return self.send(self.call(command, turn), **options)[0]

    def type(self, name, turn, **options):
        event = "UserPromptExpansion"
        call = {"session_id": "session", "prompt_id": turn, "hook_event_name": event}
        assert self.send({**call, "command_name": name}, event, **options) == ("pass", "")


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Makes a Site in a new folder, whose name needs quoting."""

    def make(files=(), root=".claude"):
        return Site(tmp_path_factory.mktemp("site") / "it's my $app", files, root)

    make.skill = Site.skill
    return make


@pytest.fixture(autouse=True, scope="session")
def no_managed_settings():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("remediate.effects.defences.settings.MANAGED_FOLDERS", ())
        yield
