import json
import signal
import subprocess
import sys

import pytest
from support import unavailable, write_files

from remediate.errors import RemediateError
from remediate.model import FileChange
from remediate.write.in_place import recover, undo, write_in_place
from remediate.write.journal import KEPT, Journal

CHANGES = [
    FileChange("a/x.md", "\ufeffone\r\ntwo", "\ufeffone\r\nnew\r\ntwo"),
    FileChange("b/c/new.md", None, "確認\n"),
    FileChange("old/gone.sh", "bye\n", None),
]
# Runs `call`, and really dies just before the given step that changes the disk.
KILLED = """
import os, signal, subprocess, sys
from pathlib import Path
from remediate.model import FileChange
from remediate.write.in_place import undo, write_in_place
base, steps = Path(sys.argv[1]), int(sys.argv[2])
def step(event, args):
    global steps
    if event == "os.rename":
        steps -= 1
        if steps < 0:
            os.killpg(0, signal.SIGKILL)
sys.addaudithook(step)
{call}
"""
# A power cut takes the watchdog too.
NO_WATCHDOG = "sys.executable = '/bin/true'; "


@pytest.fixture
def base(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    files = {change.path: change.before for change in CHANGES if change.before}
    base = write_files(tmp_path / "tree", files)
    (base / "a/x.md").chmod(0o440)
    (base / "old/gone.sh").chmod(0o755)
    return base


def snapshot(base):
    return {p: (p.stat().st_mode, p.is_file() and p.read_bytes()) for p in base.rglob("*")}


def kill(base, call, steps):
    """Returns once the watchdog, which shares the output pipes, has ended too."""
    program = [sys.executable, "-c", KILLED.format(call=call), base, str(steps)]
    done = subprocess.run(program, capture_output=True, start_new_session=True)
    assert (done.returncode, done.stderr) == (-signal.SIGKILL, b"")


def test_undo_restores_every_byte_and_mode(base):
    before = snapshot(base)
    write_in_place(base, CHANGES)
    assert snapshot(base)[base / "a/x.md"] == (0o100440, CHANGES[0].after.encode())
    assert sorted(str(p.relative_to(base)) for p in snapshot(base)) == [
        *("a", "a/x.md", "b", "b/c", "b/c/new.md")
    ]
    assert len(undo(base / "a")) == 3
    assert snapshot(base) == before
    with pytest.raises(RemediateError, match="nothing to undo"):
        undo(base)


def test_undo_goes_back_one_apply_at_a_time_and_keeps_few(base):
    for number in range(KEPT + 2):
        write_in_place(base, [FileChange("n", f"{number - 1}" if number else None, f"{number}")])
    assert len(Journal(base).finished()) == KEPT
    undo(base)
    undo(base)
    assert (base / "n").read_text() == f"{KEPT - 1}"


def test_undo_keeps_later_edits(base):
    write_in_place(base, CHANGES)
    write_files(base, {"b/c/new.md": "mine\n"})
    edited = snapshot(base)
    with pytest.raises(RemediateError, match=r"b/c/new\.md was edited"):
        undo(base)
    assert snapshot(base) == edited
    write_files(base, {"b/c/new.md": CHANGES[1].after, "b/mine": ""})
    undo(base)
    assert list((base / "b").iterdir()) == [base / "b/mine"]


def test_undo_leaves_an_apply_elsewhere_alone(base):
    write_in_place(base, CHANGES)
    with pytest.raises(RemediateError, match="nothing to undo"):
        undo(write_files(base / "unrelated", {"f": ""}))
    with pytest.raises(RemediateError, match=f"run `remediate undo {base}`"):
        undo(base.parent)


def test_a_file_edited_since_the_plan_stops_everything(base):
    write_files(base, {"old/gone.sh": "mine\n"})
    before = snapshot(base)
    with pytest.raises(RemediateError, match=r"old/gone\.sh has changed"):
        write_in_place(base, CHANGES)
    assert snapshot(base) == before


def test_a_record_from_a_later_release_is_refused(base):
    write_in_place(base, CHANGES)
    Journal(base).finished()[0].write_text(json.dumps({"version": 2}))
    with pytest.raises(RemediateError, match="upgrade"):
        undo(base)


@pytest.mark.parametrize("steps", range(4))
def test_killed_while_applying_leaves_nothing(base, steps):
    before = snapshot(base)
    kill(base, f"write_in_place(base, {CHANGES!r})", steps)
    assert snapshot(base) == before


def test_killed_while_undoing_still_undoes(base):
    before = snapshot(base)
    write_in_place(base, CHANGES)
    kill(base, "undo(base)", 2)
    assert snapshot(base) == before


@pytest.mark.parametrize("next_run", [recover, undo])
def test_after_a_power_cut_the_next_run_recovers(base, next_run):
    before = snapshot(base)
    kill(base, f"{NO_WATCHDOG}write_in_place(base, {CHANGES!r})", 2)
    assert snapshot(base) != before
    assert next_run(base)
    assert snapshot(base) == before


@pytest.mark.parametrize("state", ["../state", "state"], ids=["the tree's", "the record's too"])
def test_a_full_disk_changes_nothing(tmp_path, state):
    (tmp_path / "disk").mkdir()
    mount = "mount -t tmpfs -o size=64k tmpfs disk"
    if subprocess.run(f"unshare -rm {mount}", shell=True, cwd=tmp_path).returncode:
        unavailable("no small file system can be mounted here")
    program = (
        "from pathlib import Path; from remediate.model import FileChange as C;"
        "from remediate.write.in_place import write_in_place;"
        "write_in_place(Path.cwd(), [C('a', '1', '2'), C('d/b', None, 'x' * 99999)])"
    )
    script = (
        f"{mount} && cd disk && mkdir tree && printf 1 > tree/a && "
        f'export XDG_STATE_HOME="$PWD/{state}" && cd tree; "$0" -c "$1"; find .; cat a'
    )
    command = ["unshare", "-rm", "sh", "-c", script, sys.executable, program]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "(No space left on device); no file changed" in done.stderr
    assert done.stdout == ".\n./a\n1"
