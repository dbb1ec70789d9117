import dataclasses
import json
import multiprocessing
import os
import signal
import threading
from pathlib import Path

import pytest
from bulk.fleet import SKILLS
from support import SAMPLES, write_files

import remediate
from remediate.bulk.planners import Planners
from remediate.bulk.record import Record
from remediate.bulk.stored import digest
from remediate.bulk.workspace import Workspace
from remediate.errors import RemediateError


def test_a_stored_plan_comes_back_equal(tmp_path):
    plan = remediate.plan(SAMPLES / "personal")
    workspace = Workspace(tmp_path, create=True)
    record = workspace.save(workspace.save_plan(Record("a", "a"), plan))
    back = workspace.plan(*workspace.records())
    assert workspace.records() == [record] and any(edit.copied for edit in back.changes)
    assert back == dataclasses.replace(plan, base=Path(plan.base.name))

    (stored,) = tmp_path.glob(f"repositories/*/{record.plan}.json")
    stored.write_text(stored.read_text().replace("AskUserQuestion", "Nothing"))
    with pytest.raises(RemediateError, match=r"is damaged \(it was edited\)"):
        workspace.plan(record)


def test_a_version_1_workspace_opens(bulk):
    """Written out, so that a renamed field fails here."""
    root = {"kind": "project", "path": ".claude", "plugin": ""}
    edit = {"path": ".claude/a", "before": None, "after": "kept\n", "copied": False}
    evidence = {"path": "s.md", "line": 3, "text": "git push"}
    decision = {"pass_name": "guard", "subject": ".claude", "status": "changed", "reason": "why"}
    decision |= {"evidence": [evidence], "edits": [edit], "notice": "a prompt"}
    defence = {"layer": 0, "by": ""}
    skill = {"name": "s", "path": "s.md", "root": root, "skill_class": "destructive"}
    skill |= {"class_reason": "", "class_evidence": [], "decisions": [], "unknown_commands": []}
    skill["risks"] = [{"kind": "push", "evidence": evidence, "now": defence, "after": defence}]
    skill["findings"] = [{"code": "c", "message": "left", "evidence": evidence, "advice": ""}]
    roots = [{"root": root, "decisions": [decision], "findings": []}]
    problems = [{"path": "p.md", "message": "unreadable"}]
    plan = json.dumps(
        {"base": "app", "skills": [skill], "roots": roots, "findings": [], "problems": problems}
    )
    record = {"name": "app", "url": "/app", "stage": "open", "plan": digest(plan), "changes": 1}
    record |= {"pull_request": "pulls/7", "options": {"passes": ["guard"], "config": "/a.toml"}}
    home = "repositories/app-a172cedcae47"
    files = {f"{home}/record.json": json.dumps(record), f"{home}/{digest(plan)}.json": plan}
    write_files(bulk.workspace, files | {"workspace.json": '{"version": 1}'})
    status = json.loads(bulk("status", "--format", "json").stdout)
    assert (status["repositories"][0]["pull_request"], status["totals"]["open"]) == ("pulls/7", 1)
    assert bulk("status").stdout.split("\n")[1].split() == ["app", "open", "1", "pulls/7"]
    assert "+ kept" in bulk("diff", "--all").stdout
    write_files(bulk.workspace, {"workspace.json": '{"version": 2}'})
    assert "later release; upgrade remediate" in bulk("status", status=2).stderr


def test_it_takes_no_folder_that_is_in_use(remote, bulk):
    app = remote("app", SKILLS)
    assert "is not a workspace" in bulk("status", status=2).stderr
    with Workspace(bulk.workspace, create=True).locked():
        assert "another run is using" in bulk("plan", app, status=2).stderr
    bulk.workspace = app
    assert "holds other files" in bulk("plan", app, status=2).stderr


class Fatal:
    """Kills the process that receives it."""

    def __reduce__(self):
        return signal.raise_signal, (signal.SIGKILL,)


def test_a_planner_that_dies_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    planners = Planners(Workspace(tmp_path, create=True))
    with pytest.raises(RemediateError, match="planning was killed"):
        planners.plan(Record("a", "/a"), Fatal())
    with pytest.raises(RemediateError, match="git cat-file failed"):
        planners.plan(Record("a", "/a"), {})


def test_abandoned_planners_leave_no_process_and_start_none(tmp_path):
    others = set(multiprocessing.active_children())
    planners = Planners(Workspace(tmp_path, create=True))
    with pytest.raises(RemediateError, match="git cat-file failed"):
        planners.plan(Record("a", "/a"), {})
    assert set(multiprocessing.active_children()) - others
    planners.abandon()
    late = threading.Thread(target=planners.plan, args=(Record("b", "/b"), {}), daemon=True)
    late.start()
    late.join(0.3)
    assert late.is_alive() and not set(multiprocessing.active_children()) - others
