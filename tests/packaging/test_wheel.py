"""The wheel, installed in a clean environment outside the checkout, with no Node on PATH."""

import os
import re
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from playwright.sync_api import sync_playwright

from bundler.dist import build_wheel
from statelab.authoring.catalog import BUILT_IN
from tests.browser.chromium import launch_options
from tests.small_site import course_of


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def statelab(wheel, tmp_path_factory):
    """Starts the installed command."""
    home = tmp_path_factory.mktemp("installed")
    venv.create(home / "env")
    scripts = home / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", home / "env"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", wheel], check=True)
    assert not shutil.which("node", path=scripts)

    def start(*arguments):
        command = [shutil.which("statelab", path=scripts), *arguments]
        bare = {"PATH": str(scripts), "HOME": str(home)}
        return subprocess.Popen(command, cwd=home, env=bare, stdout=subprocess.PIPE, text=True)

    return start


@pytest.mark.thorough
def test_build_writes_the_whole_site(statelab, tmp_path):
    with statelab("build", tmp_path) as build:
        assert build.wait(timeout=120) == 0
    names = {path.name for path in tmp_path.rglob("*")}
    assert {"index.html", ".nojekyll", *(f"{lab}.html" for lab in BUILT_IN.packages)} <= names
    assert any(name.startswith("licences") for name in names)


@pytest.mark.browser
@pytest.mark.thorough
def test_serve_gives_a_lab_that_python_computes(statelab, tmp_path):
    words = ["serve", "--no-open", "--port", "0", "--course", course_of(tmp_path, "counter")]
    with statelab(*words) as server, ThreadPoolExecutor() as thread:
        try:
            url = re.search(r"http\S+", server.stdout.readline())[0]
            link = f"{url}counter.html#policy=last_write_wins&workers=3&delta_c=17"
            # The browser tests' Playwright may be running, and a thread can hold only one.
            thread.submit(expect_verdict, link, "updates_lost").result()
        finally:
            server.terminate()


def expect_verdict(link, verdict):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(**launch_options()).new_page()
        page.goto(link)
        page.wait_for_selector(f"[data-engine=ready][data-verdict={verdict}]", timeout=60_000)


def test_the_labs_folders_come_without_their_tests(wheel):
    packed = [name for name in ZipFile(wheel).namelist() if "/labs/" in name]
    names = {name.rpartition("/")[2] for name in packed}
    assert {"model.py", "lab.toml", "lesson.md", "glossary.md", "course.toml"} <= names
    assert not [name for name in names if name.startswith("test_") or name.endswith(".pyc")]
