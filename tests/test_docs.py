"""The manual's commands run, its examples are true, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import click
import pytest
from markdown_it import MarkdownIt
from support import PROJECT, REMEDIATE, SAMPLES, commit_all, run, write_files

from remediate.cli import main
from remediate.config.load import load_config
from remediate.config.model import Config

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def blocks(language, pages=PAGES, holding=""):
    return [
        pytest.param(token.content, id=f"{page.name}:{token.map[0] + 1}")
        for page in pages
        for token in tokens(page)
        if token.type == "fence"
        and token.info == language
        and re.search(holding, token.content, re.M)
    ]


def links(page):
    spans = [span for token in tokens(page) for span in token.children or ()]
    targets = (span.attrGet("href") or span.attrGet("src") for span in spans)
    return [urlsplit(target) for target in targets if target]


def anchors(page):
    """As GitHub makes them from the headings."""
    parsed = tokens(page)
    headings = [parsed[at + 1] for at, token in enumerate(parsed) if token.type == "heading_open"]
    titles = ("".join(span.content for span in heading.children) for heading in headings)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.fixture
def run_in_project(tmp_path):
    project = commit_all(shutil.copytree(SAMPLES / "project", tmp_path / "project"))
    env = {**os.environ, "PATH": f"{Path(REMEDIATE).parent}{os.pathsep}{os.environ['PATH']}"}

    def check(*command):
        done = subprocess.run(command, cwd=project, env=env, input=b"", capture_output=True)
        assert done.returncode == 0, done.stderr.decode()

    return check


@pytest.fixture(scope="module")
def sample_patch(tmp_path_factory):
    done = run("diff", cwd=shutil.copytree(SAMPLES, tmp_path_factory.mktemp("docs") / "samples"))
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("script", blocks("sh", holding="^remediate "))
def test_a_shell_example_runs(script, run_in_project):
    run_in_project("bash", "-e", "-o", "pipefail", "-c", script)


@pytest.mark.parametrize("session", blocks("console", holding=r"^\$ remediate "))
def test_a_console_example_uses_real_commands_and_options(session):
    for line in re.findall(r"^\$ remediate (.*)", session.replace("\\\n", ""), re.M):
        words = shlex.split(re.split(r" [>|&]", line)[0], comments=True)
        command = main
        while isinstance(command, click.Group) and not words[0].startswith("-"):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        command.make_parser(click.Context(command)).parse_args(words)


@pytest.mark.parametrize("code", blocks("python"))
def test_a_python_example_runs(code, run_in_project):
    run_in_project(sys.executable, "-c", code)


@pytest.mark.parametrize("text", blocks("toml"))
def test_a_config_example_loads(text, tmp_path):
    assert load_config([write_files(tmp_path, {"remediate.toml": text})], None) != Config()


@pytest.mark.parametrize("diff", blocks("diff", [PAGES[0], PROJECT / "docs/passes.md"]))
def test_a_diff_shows_real_changes_to_the_samples(diff, sample_patch):
    changed = [line for line in diff.splitlines() if line.startswith(("+", "-"))]
    assert changed
    for line in changed:
        pattern = ".*".join(map(re.escape, re.split(" ?… ?", line)))
        assert re.search(f"^{pattern}$", sample_patch, re.M), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in links(page):
        if not link.scheme:
            target = page.parent / unquote(link.path) if link.path else page
            assert target.exists(), link.geturl()
            assert not link.fragment or unquote(link.fragment) in anchors(target), link.geturl()


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) <= {PROJECT / link.path for link in links(PAGES[0])}
