"""Embeds on hosts that we do not control. Each is on a second origin, and under a sub-path."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import statelab
from statelab.site.output import write_site
from tests.browser.course_page import CoursePage, PlainServer, course_files, element, frame
from tests.browser.pages import LabPage

SUB_PATH = "courses/week%203/"
SANDBOX = 'sandbox="allow-scripts" width="720" height="700"'
CSP = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, site_files):
    root = tmp_path_factory.mktemp("host")
    write_site(site_files, root / "courses" / "week 3")
    return root


@pytest.fixture(scope="module")
def plain_site(folder):
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as server:
        yield re.search(r"http://[\d.:]+/", server.stdout.readline())[0] + SUB_PATH
        server.terminate()


def compute_a_run(lab):
    lab.expect(engine="idle")
    lab.set(workers=3)
    lab.expect(engine="ready")
    expect(lab.page.locator("#stage .picture")).to_contain_text("Worker C")


@pytest.mark.thorough
def test_in_a_real_mkdocs_site_from_a_plain_server(page, plain_site, tmp_path):
    (tmp_path / "docs").mkdir()
    config = "site_name: Course\ntheme:\n  name: mkdocs\n  highlightjs: false\n"
    (tmp_path / "mkdocs.yml").write_text(config)
    tag = element(plain_site, 'lab="counter" policy="last_write_wins" ui.theme="light"')
    (tmp_path / "docs" / "index.md").write_text("# Home\n")
    (tmp_path / "docs" / "week.md").write_text(
        f"# Week 3\n\n{tag}\n\n## Next\n\n{frame(plain_site, 'researchers#step=2')}\n"
    )
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q"], cwd=tmp_path, check=True)
    with PlainServer(tmp_path / "site", {}) as server:
        course = CoursePage(page, f"{server.url}week/")
        compute_a_run(course.lab("state-lab iframe"))
        expected = statelab.run("counter", {"policy": "last_write_wins", "workers": 3})
        assert page.locator("state-lab").evaluate("tag => tag.replay()") == expected.to_json()
        course.lab("iframe[title=Lab]").expect(lab="researchers", step=2)


@pytest.mark.thorough
def test_a_sandbox_is_live_with_cors_though_it_blocks_all_else(page, serve, folder):
    with PlainServer(folder, {"Access-Control-Allow-Origin": "*"}) as server:
        course = CoursePage(
            page, serve(course_files(frame(server.url + SUB_PATH, "counter", SANDBOX)))
        )
        lab = course.lab()
        compute_a_run(lab)
    blocked = """async () => [
      await navigator.clipboard.writeText("").then(() => false, () => true),
      await (async () => localStorage)().then(() => false, () => true),
      !document.fullscreenEnabled,
    ]"""
    assert lab.page.evaluate(blocked) == [True, True, True]

    lab.press("Export")
    lab.press("Show as text")
    dialog = lab.page.get_by_role("dialog")
    expected = statelab.run("counter", {"workers": 3}).to_json()
    expect(dialog.get_by_role("textbox")).to_have_value(expected)
    dialog.get_by_role("button", name="Copy").click()
    expect(dialog.get_by_role("status")).to_have_text(re.compile("Copied|Selected"))
    lab.press("Close")
    expect(dialog).to_be_hidden()

    lab.press("Expand")
    expect(lab.page.locator(".notice")).to_contain_text("cannot fill the screen")
    lab.press("Dismiss")
    lab.press("Shrink")
    lab.page.get_by_role("tab", name="Challenges").click()
    expect(lab.page.get_by_text("not saving your progress")).to_be_visible()


def test_a_sandbox_without_cors_plays_explains_and_links_out(page, serve, plain_site):
    lab = CoursePage(page, serve(course_files(frame(plain_site, "counter", SANDBOX)))).lab()
    lab.press("Next")
    lab.expect(step=1)
    lab.page.locator(".settings summary").first.click()
    lab.page.locator("[name=workers]").fill("3")
    lab.expect(engine="failed")
    failure = lab.page.locator(".engine-failure")
    expect(failure).to_contain_text("This frame is sandboxed")
    failure.get_by_role("link", name="Open this run in a new tab").click()
    # This sandbox blocks new tabs too.
    address = lab.page.get_by_role("dialog", name="blocks new tabs").get_by_role("textbox")
    expect(address).to_have_value(f"{plain_site}counter.html#workers=3")


@pytest.mark.thorough
def test_a_strict_content_security_policy_reports_nothing(page, folder):
    violations = []
    page.expose_function("violated", lambda what: violations.append(what))
    page.add_init_script(
        "addEventListener('securitypolicyviolation', (e) => violated(e.violatedDirective))"
    )
    page.on("console", lambda line: "Security Policy" in line.text and violations.append(line.text))
    body = element(SUB_PATH, 'lab="counter" ui.lesson="show"')
    for name, content in course_files(body).items():
        (folder / name).write_bytes(content)
    with PlainServer(folder, {"Content-Security-Policy": CSP}) as server:
        lab = CoursePage(page, server.url).lab()
        compute_a_run(lab)
        lab.press("Export")
        lab.press("Show as text")
        lab.press("Close")
        assert violations == []
        # The policy is in force, and a breach would have been heard.
        with page.expect_console_message(lambda line: "Security Policy" in line.text):
            lab.page.evaluate("document.body.setAttribute('style', 'color: red')")
        assert violations


def test_from_a_file_the_built_in_run_plays_and_the_page_says_how_to_get_more(page, folder):
    site = folder / "courses" / "week 3"
    (site / "course.html").write_text(element("", 'lab="trip"'))
    embedded = CoursePage(page, (site / "course.html").as_uri()).lab()
    alone = LabPage(page.context.new_page())
    alone.page.goto((site / "trip.html").as_uri())
    for lab in (alone, embedded):
        lab.press("Next")
        lab.expect(step=1, engine="failed")
        expect(lab.page.locator(".engine-failure")).to_contain_text("statelab serve")
    replay = page.locator("state-lab").evaluate("tag => tag.replay()")
    assert replay == statelab.run("trip").to_json()
