"""Build the project, install it as users do, and use it far from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import REMEDIATE, SAMPLES, commit_all, git, write_files

pytestmark = pytest.mark.index

TOOLS = Path(sys.executable).parent
NEWEST_PYTHON = "python3.15"
# These, with the samples, load every lexicon and every language's templates.
STEPS = {
    "en": "Push the branch to the remote.",
    "ja": "ブランチをリモートにプッシュしてください。",
    "ko": "브랜치를 원격 저장소에 푸시합니다.",
    "zh-hans": "将这个分支推送到远程仓库。",
    "zh-hant": "將這個分支推送到遠端儲存庫。",
}


def call(*command, cwd, **env):
    inherited = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV")}
    done = subprocess.run(command, cwd=cwd, capture_output=True, env=inherited | env)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def uv(*args, cwd):
    return call(TOOLS / "uv", *args, cwd=cwd)


def with_pip(package, folder):
    call(sys.executable, "-m", "venv", "env", cwd=folder)
    call(folder / "env/bin/pip", "install", "--no-compile", package, cwd=folder)
    return [folder / "env/bin/remediate"]


def with_pipx(package, folder):
    places = {f"PIPX_{name}": str(folder / name) for name in ("HOME", "BIN_DIR", "MAN_DIR")}
    call(TOOLS / "pipx", "install", package, cwd=folder, **places)
    return [folder / "BIN_DIR/remediate"]


def with_uvx(package, folder):
    return [TOOLS / "uvx", "--python", sys.executable, "--from", package, "remediate"]


@pytest.fixture(scope="session")
def wheel(source, tmp_path_factory):
    """Built from the source distribution, which therefore is whole too."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--python", sys.executable, "--out-dir", folder, cwd=source)
    (built,) = folder.glob("*.whl")
    return str(built)


@pytest.fixture
def url(source):
    return f"git+{source.as_uri()}"


@pytest.fixture
def skills(tmp_path):
    folder = shutil.copytree(SAMPLES, tmp_path / "skills")
    for language, step in STEPS.items():
        text = f"---\ndescription: {step}\n---\n\n1. {step}\n\n   ```sh\n   git push\n   ```\n"
        write_files(folder, {f"project/.claude/skills/push-{language}/SKILL.md": text})
    return commit_all(folder)


def assert_hardens(command, skills):
    """The installed command gives the checkout's own patch and page, and applies that patch."""
    results = []
    for program in ([REMEDIATE], command):
        patch = call(*program, "diff", "--html", "../page.html", cwd=skills)
        results.append((patch, (skills.parent / "page.html").read_text("utf-8")))
    assert results[1] == results[0]
    call(*command, "apply", "--yes", cwd=skills)
    git(skills, "switch", "-q", "remediate/harden-skills")
    assert (skills / "project/.claude/hooks/remediate/shell/rules/git.txt").is_file()
    for language in STEPS:
        skill = skills / f"project/.claude/skills/push-{language}/SKILL.md"
        assert "AskUserQuestion" in skill.read_text("utf-8")


def test_the_wheel_holds_the_package_and_its_templates_and_nothing_else(wheel, source):
    tracked = git(source, "ls-files", "remediate", "templates").splitlines()
    wanted = {name if name.startswith("remediate/") else f"remediate/{name}" for name in tracked}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted


@pytest.mark.parametrize("package", ["wheel", "url"])
@pytest.mark.parametrize("install", [with_pip, with_pipx, with_uvx])
def test_it_installs_and_hardens(install, package, request, skills, tmp_path):
    assert_hardens(install(request.getfixturevalue(package), tmp_path), skills)


def test_a_clone_with_crlf_line_ends_installs_the_same_program(source, skills, tmp_path):
    """Git for Windows checks out text files with CRLF by default."""
    git(tmp_path, "clone", "-q", "--config", "core.autocrlf=true", source, "clone")
    assert b"\r\n" in (tmp_path / "clone/templates/guard/guard.sh").read_bytes()
    assert_hardens(with_uvx(tmp_path / "clone", tmp_path), skills)


def test_the_newest_python_needs_no_compiler(wheel, find_python, skills, tmp_path):
    python = find_python(NEWEST_PYTHON)
    command = [TOOLS / "uvx", "--no-build", "--python", python, "--from", wheel, "remediate"]
    assert_hardens(command, skills)


def test_the_lowest_versions_that_are_allowed_work(wheel, source, skills, tmp_path):
    uv("venv", "--python", sys.executable, cwd=tmp_path)
    lowest = ("--resolution", "lowest-direct", "-r", source / "pyproject.toml")
    uv("pip", "install", *lowest, wheel, cwd=tmp_path)
    assert_hardens([tmp_path / ".venv/bin/remediate"], skills)


def test_constraints_txt_is_the_lock_of_the_development_extras(source, tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(source / name, tmp_path)
    call("make", "lock", f"BIN={TOOLS}", "--assume-old=.venv/.installed-dev", cwd=tmp_path)
    locked = (tmp_path / "constraints.txt").read_text()
    assert (source / "constraints.txt").read_text() == locked, "run `make lock`"
