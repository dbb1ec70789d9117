import re
import tomllib

import pytest
from bulk.fleet import MORE, SHIP_PATH, SKILLS, skill_running

from remediate.bulk.wrappers import _patterns
from remediate.model import Evidence
from remediate.shell.commands import read_commands
from remediate.shell.patterns import matches

WRAPPED = {".claude/skills/roll/SKILL.md": skill_running("fleetctl roll --all", "otherctl ping")}


def test_a_copied_skill_is_read_once_and_repositories_are_ranked(remote, bulk, tmp_path):
    for name in ("a", "b", "<i>c"):
        remote(name, SKILLS)
    bulk("plan", remote("risky", SKILLS | MORE).parent)
    shown = bulk("diff").stdout
    assert shown.count(f"\n  {SHIP_PATH}\n") == 1
    assert re.search(r"checkpoint  ship\n(.+\n)+  in 4 ", shown)
    assert shown.index("risky.git") < shown.index("a.git")
    bulk("diff", "--html", tmp_path / "review.html")
    page = (tmp_path / "review.html").read_text()
    assert page.count(f"<summary><cite>{SHIP_PATH}</cite>") == 1
    assert "&lt;i&gt;c.git</td>" in page and "<i>c" not in page
    assert "risky.git" not in bulk("diff", "--only", "a").stdout


def test_one_suggested_line_teaches_every_repository(remote, bulk, tmp_path):
    remote("a", {".claude/commands/up.md": skill_running("fleetctl roll web")})
    bulk("plan", remote("b", WRAPPED).parent)
    shown = bulk("diff").stdout
    assert re.search(r"fleetctl roll \* +2 +2\n +otherctl ping \* +1 +1\n", shown)
    suggested = re.search(r"\[\[command]]\n.*\n.*\n", shown)[0]
    assert tomllib.loads(suggested)["command"][0]["verdict"] == "ask"
    assert set(bulk.stages().values()) == {"unchanged"}
    (tmp_path / "all.toml").write_text(suggested)
    bulk("plan", "--config", tmp_path / "all.toml")
    assert set(bulk.stages().values()) == {"planned"}
    assert "fleetctl roll *  " not in bulk("diff").stdout


@pytest.mark.parametrize(
    ("command", "pattern"),
    [
        ("make rotate ENV=prod", "make rotate *"),
        ("npm run rotate -- --now", "npm run rotate *"),
        ("bash ${CLAUDE_SKILL_DIR}/scripts/go.sh <id>", "scripts/go.sh *"),
        ("./go.sh", "./go.sh *"),
        ("sudo fleetctl --json", "fleetctl *"),
    ],
)
def test_a_pattern_matches_the_command_that_it_came_from(command, pattern):
    for line in (f"cd x && {command}", f"Then run `{command}`, and `git status`."):
        assert _patterns(Evidence("SKILL.md", 5, line)) == [pattern]
    assert matches(pattern, read_commands(command, placeholders=True)[-1])
