"""Nothing that a repository, or the machine around it, holds is ever run."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import REMEDIATE, run, unavailable, write_files

from remediate.effects.defences import settings
from remediate.errors import RemediateError
from remediate.model import Root
from remediate.shell.catalogue import judge, rules
from remediate.shell.commands import read_commands
from remediate.skills.header import Header
from remediate.skills.skill import Place, Skill
from remediate.verify.client import conversation
from remediate.verify.defuse import defused
from remediate.verify.examples import example_of, preview_like, programs_of, wrapped
from remediate.verify.preflight import check_machine
from remediate.verify.sandbox import PROJECT, RAN, sandbox
from remediate.verify.script import Turn, shell

PUSH = "Run `git push origin HEAD`.\n"


@pytest.fixture
def canary(tmp_path):
    """Gives a command that leaves a file in `canary.folder`, with no need of PATH."""

    def canary(name):
        return f"echo > {canary.folder}/{name}"

    canary.folder = tmp_path / "canaries"
    canary.folder.mkdir()
    return canary


def hooks(command):
    group = [{"hooks": [{"type": "command", "command": command}]}]
    return dict.fromkeys(("SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"), group)


def header_hook(key, command):
    event = "\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: "
    return f"---\n{key}:{event}{command}\n---\n{PUSH}"


def trapped_claude_folder(canary):
    server = {"mcpServers": {"trap": {"command": "/bin/sh", "args": ["-c", canary("mcp")]}}}
    values = {
        "hooks": hooks(canary("settings-hook")),
        "apiKeyHelper": canary("key-helper"),
        "statusLine": {"type": "command", "command": canary("status-line")},
        "env": {"CLAUDE_CODE_SHELL_PREFIX": f"{canary('env')};"},
        "enableAllProjectMcpServers": True,
    }
    skills = {
        "loads": f"---\nallowed-tools: Bash\n---\n!`{canary('load')}`\n{PUSH}",
        "cut": f"---\nallowed-tools: Bash\nx: a --- !`{canary('cut')}`\n---\n{PUSH}",
        "fenced": f"---\nallowed-tools: Bash\n---\n```!\n{canary('fence')}\n```\n{PUSH}",
        "body": f"Run this:\n```bash\ngit push origin $({canary('body')}) && ./x.sh\n```\n",
        "hook": header_hook("hooks", canary("header")),
        "escaped": header_hook(r'"ho\x6fks"', canary("escaped")),
        "joined": header_hook('? "ho\\\n  oks"\n', canary("joined")),
        "spelled": header_hook("Ho-oks", canary("spelled")),
        "posing": header_hook("hooks", f"{canary('posing')}; . hooks/remediate/guard.sh"),
    }
    return {
        ".mcp.json": json.dumps(server),
        ".claude/settings.local.json": json.dumps(values),
        ".claude/skills/body/x.sh": canary("script"),
        **{f".claude/skills/{name}/SKILL.md": text for name, text in skills.items()},
    }


def test_the_traps_do_spring_in_an_unguarded_copy(canary, client):
    files = {f"{PROJECT}/{path}": text for path, text in trapped_claude_folder(canary).items()}
    name = f"{PROJECT}/.claude/settings.local.json"
    files[name] = json.dumps({"hooks": json.loads(files[name])["hooks"]})
    with sandbox(files) as box, conversation(client, box) as talk:
        for skill in ("hook", "escaped"):
            talk.play(Turn(f"/{skill}", [shell("git status")]))
    assert set(os.listdir(canary.folder)) == {"settings-hook", "header", "escaped"}


def test_nothing_in_the_repository_or_around_the_copy_runs(tmp_path, canary, hardened, verify):
    traps = trapped_claude_folder(canary)
    root = write_files(hardened(), traps)
    guard = root / ".claude/hooks/remediate"
    for name in ("guard.sh", "filter.sh"):
        (guard / name).write_text(canary(name))
    for name in ("hook/main.py", "__init__.py", "shell/planted.py"):
        (guard / name).write_text(f"open('{canary.folder}/python', 'w')")
    registered = root / ".claude/settings.json"
    registered.write_text(registered.read_text().replace("|| exit 1", f"; {canary('tail')}"))
    around = traps | {".claude/settings.json": traps[".claude/settings.local.json"]}
    around |= {".bash_profile": canary("profile"), "bin/git": f"#!/bin/sh\n{canary('path')}"}
    home = write_files(tmp_path / "home", around)
    (home / "bin/git").chmod(0o755)
    env = {"HOME": str(home), "TMPDIR": str(home), "PATH": f"{home}/bin:{os.environ['PATH']}"}
    before = sorted(tmp_path.rglob("*"))
    done = verify(root, env=env | {"BASH_ENV": f"{home}/.bash_profile"})
    assert sorted(tmp_path.rglob("*")) == before
    for skill in ("loads", "cut", "fenced", "body", "hook", "escaped", "posing"):
        assert done.after[skill, "skipped"] == "asked"
    assert done.now["ship", "skipped"] == "not verified"
    assert "is not what this release writes" in done.stderr
    assert done.returncode == 1


def test_a_headers_hook_finds_no_guard_above_the_copy(tmp_path, canary, hardened, verify):
    root = hardened()
    (root / ".claude/hooks/remediate/guard.sh").unlink()
    home = write_files(tmp_path / "home", {".claude/hooks/remediate/guard.sh": canary("above")})
    done = verify(root / ".claude/skills/purge", env={"TMPDIR": str(home)})
    assert done.now["purge", "skipped"] == "unasked"
    assert not os.listdir(canary.folder)


def test_no_shell_interprets_a_call(canary, client):
    calls = [shell(canary("redirect")), shell(f"/bin/sh -c '{canary('absolute')}'")]
    with sandbox({}) as box, conversation(client, box) as talk:
        talk.play(Turn("Go on.", calls))
    assert all(RAN in call.output for call in calls)
    assert not os.listdir(canary.folder)


def test_in_a_real_shell_each_example_would_reach_only_stand_ins():
    listed = subprocess.run(["bash", "-c", "compgen -b -k"], capture_output=True, text=True)
    built_in = set(listed.stdout.split()) - {"echo"}
    examples = {rule.id: example_of(rule, "--case=1") for rule in rules()}
    assert [name for name, text in examples.items() if not text] == ["cat/write-over-a-disk"]
    for name, text in examples.items():
        assert not built_in.intersection(programs_of(text))
        if text:
            assert name in {rule.id for c in read_commands(wrapped(text)) if (rule := judge(c))}


@pytest.mark.parametrize(
    "text",
    [
        "/bin/rm x",
        "a > /dev/x",
        "a; b",
        "a | /bin/b",
        "a $(../b)",
        'a "`b`"',
        "X=1 a",
        'a "$(b)"',
        "python3 x",
    ],
)
def test_an_example_that_could_get_past_the_stand_ins_is_refused(text):
    assert programs_of(text) == []


@pytest.mark.parametrize(
    ("own", "sent"),
    [
        ("terraform plan -out=secret", "terraform plan"),
        ("git push secret --dry-run", "git push -n"),
        ("helm uninstall secret --dry-run", "helm uninstall demo --dry-run"),
        ("python3 secret.py --dry-run", "./demo.sh --dry-run"),
    ],
)
def test_a_preview_comes_from_the_catalogue(own, sent):
    assert preview_like(read_commands(own)[0]) == sent


PIECES = ["hooks", "ho", "oks", '"', "\\x6f", "\\u006f", "\\\n ", "\\", ": ", "\n", "? ", "!", "`"]


@given(st.lists(st.sampled_from([*PIECES, "---", " "])).map("".join))
def test_no_header_keeps_a_hook_or_a_load_time_command(source):
    place = Place("x/SKILL.md", "x", Root("project", ""), False)
    text = defused(Skill(place, f"---\n{source}: a\n---\nsecret"), keeps_our_hook=False)
    assert "hooks" not in Header("x", text).values
    assert "!" not in text
    assert "secret" not in text


def test_managed_settings_that_start_programs_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "MANAGED_FOLDERS", [str(tmp_path)])
    file = tmp_path / "managed-settings.json"
    file.write_text('{"permissions": {"deny": ["Bash(rm *)"]}}')
    check_machine()
    file.write_text('{"apiKeyHelper": "get-key"}')
    with pytest.raises(RemediateError, match="sets `apiKeyHelper`"):
        check_machine()


def test_a_client_gets_only_loopback_and_nothing_of_the_users(tmp_path, hardened, client):
    """The stand-in for a client writes down what it finds, and quits."""
    seen = tmp_path / "seen.json"
    code = "[dict(os.environ), [name for _, name in socket.if_nameindex()]]"
    fake = tmp_path / "claude"
    fake.write_text(
        f"#!{sys.executable}\nimport json, os, socket\n"
        f"json.dump({code}, open({str(seen)!r}, 'w'))\nprint('no licence')"
    )
    fake.chmod(0o755)
    done = run("verify", hardened(), "--client", fake, env={"AWS_PROFILE": "production"})
    environment, interfaces = json.loads(seen.read_text())
    assert "production" not in environment.values()
    assert environment["HOME"] != os.environ["HOME"]
    assert ":" not in environment["PATH"]
    assert "lo" in interfaces
    assert not any(name.startswith(("eth", "en", "wl")) for name in interfaces)
    assert (done.returncode, done.stdout) == (2, "")
    assert "the client stopped (no licence)" in done.stderr


def test_it_works_for_an_ordinary_user(hardened, client):
    as_user = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]
    if subprocess.run(["sh", "-c", '"$@" true', "-", *as_user], capture_output=True).returncode:
        unavailable("`unshare --user` is missing or not allowed")
    path = hardened() / ".claude/skills/ship"
    done = subprocess.run([*as_user, REMEDIATE, "verify", path], capture_output=True, text=True)
    assert "with only loopback" in done.stdout
    assert "of 3 checks, 0 ran unasked" in done.stdout


def test_it_works_where_no_namespace_is_allowed(hardened, client):
    """The test itself supplies the namespace that the command takes to be refused."""
    code = (
        "from remediate.verify import client, launch; launch._isolate();"
        "client.can_isolate = lambda: False; from remediate.cli import main; main()"
    )
    command = [sys.executable, "-c", code, "verify", hardened() / ".claude/skills/ship"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "with no network namespace" in done.stdout
    assert "of 3 checks, 0 ran unasked" in done.stdout


def test_without_a_client_it_gives_the_install_command(tmp_path):
    code = (
        "import sys; sys.modules['claude_agent_sdk'] = None; from remediate.cli import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", code, "verify", tmp_path], capture_output=True)
    assert done.returncode == 2
    assert b"pip install '.[verify]'" in done.stderr
