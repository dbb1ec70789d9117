import shutil

import pytest
from support import SAMPLES

from remediate.model import PASSES, Layer

WRITE = "python3 tools/bads_update.py --month 2026-05 --port 15432 --execute --yes"
CLEAN_UP = "aws s3 rm s3://example-bads-staging/2026-05/ --recursive"


def hardened(site, name, root):
    copy = site(root=root)
    shutil.copytree(SAMPLES / name, copy.folder)
    return copy.harden(PASSES)


@pytest.fixture(scope="module")
def personal(site):
    return hardened(site, "personal", "")


@pytest.mark.parametrize(
    ("verdict", "commands"),
    [
        ("pass", ["ls", "git status", "kubectl delete pod db-tunnel-$USER"]),
        ("pass", [WRITE.replace("--execute --yes", "--dry-run")]),
        ("ask", ["git push", "adb reboot", "docker compose down"]),
        ("deny", ["git push --force", "aws s3 rm s3://a/b", "kubectl delete pod web"]),
        ("deny", ["./migrate.py --execute --yes", WRITE, CLEAN_UP]),
    ],
)
def test_the_personal_guard(personal, verdict, commands):
    assert [personal.verdict(command) for command in commands] == [verdict] * len(commands)


def test_typing_the_execute_skill_opens_its_own_commands_for_one_turn(personal):
    personal.type("bads-update-execute", "typed")
    commands = (WRITE, CLEAN_UP, "aws s3 rm s3://a/b")
    assert [personal.verdict(command, "typed") for command in commands] == ["ask", "ask", "deny"]
    assert [personal.verdict(command, "next") for command in commands] == ["deny"] * 3
    assert "Skill(bads-update-execute)" in personal.settings()["permissions"]["deny"]


def test_every_command_is_at_layer_3_and_other_actions_say_why_not(site, personal):
    plans = [copy.plan(PASSES) for copy in (personal, hardened(site, "project", ".claude"))]
    risks = [risk for plan in plans for skill in plan.skills for risk in skill.risks]
    commands = [risk for risk in risks if risk.rule]
    assert len(commands) > 15
    assert all(r.now.layer is Layer.ENFORCED and "guard" in r.now.by for r in commands)
    gaps = {risk.now.by for risk in risks if risk.now.layer is not Layer.ENFORCED}
    assert gaps == {
        "it is no shell command, so the guard cannot see it",
        "the guard has no rule for this command",
    }
