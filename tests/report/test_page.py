import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import unavailable

from remediate.report.html import render_html

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        unavailable("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, which must load nothing else and log no error."""
    page, events = browser.new_page(viewport={"width": 1300, "height": 1400}), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", events.append)
    file = tmp_path / "page.html"

    def open_page(plans):
        file.write_text(render_html(plans), encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert events == [file.as_uri()]


def titles(page):
    return page.locator("article:not([hidden]) h3").all_text_contents()


def test_a_skills_text_stays_text(show, hostile):
    page = show({hostile.skills[0].name: hostile})
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 1
    assert page.title().endswith("skill hardening review")
    assert "<img src=x" in titles(page)[0]


def test_filters(show, plan_of):
    page = show({"repo": plan_of("deploy", "部署")})
    page.get_by_label("Left to you").uncheck()
    page.get_by_label("No layer 3").uncheck()
    assert titles(page) == ["deploy", "部署", ".claude (project root)"]
    page.get_by_label("guard").uncheck()
    page.get_by_label("Find a skill").fill("DEP")
    assert titles(page) == ["deploy"]
    page.get_by_label("checkpoint").uncheck()
    assert page.get_by_text("Nothing to show").is_visible()
    page.get_by_label("Nothing to do").check()
    assert titles(page) == ["deploy and 1 more"]


def test_the_chart_counts_skills_by_layer(show, plan_of):
    bars = show({"repo": plan_of("a", "b")}).locator("figure").first.get_by_role("img")
    assert "2 at layer 0" in bars.first.get_attribute("aria-label")
    assert "2 at layer 2" in bars.last.get_attribute("aria-label")


def test_side_by_side_when_wide_and_one_column_when_narrow(show, plan_of):
    page = show({"repo": plan_of("x" * 200, words="y" * 300)})
    old, new = page.locator("p.old.same").first, page.locator("p.new.same").first
    assert old.bounding_box()["y"] == new.bounding_box()["y"]
    assert not page.get_by_text("copied code").is_visible()
    page.set_viewport_size({"width": 360, "height": 2000})
    assert not old.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_change_shared_by_repositories_is_shown_once(show, plan_of):
    page = show({"one": plan_of("x"), "two": plan_of("x")})
    assert titles(page) == ["x", ".claude (project root)"] + ["git push.md"] * 2 + ["x"] * 3
    assert "one, two" in page.locator("article").first.text_content()
