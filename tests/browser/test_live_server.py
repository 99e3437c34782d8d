"""`statelab serve` follows an author's edits."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.authoring.folders import write_lab
from tests.small_site import course_of


@pytest.mark.thorough
def test_an_edit_reloads_the_page_and_a_broken_one_shows_its_error(page, tmp_path):
    command = [sys.executable, "-m", "statelab", "serve", "--no-open", "--port=0"]
    folder = write_lab(tmp_path / "tiny")
    command += ["--course", course_of(tmp_path, "./tiny")]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            url = re.search(r"http\S+", server.stdout.readline().decode())[0]
            page.route("**/worker.*", lambda route: route.abort())  # The page needs no Python.
            page.goto(f"{url}tiny.html#step=1")
            expect(page.locator("#stage")).to_contain_text("Zoë moves.")

            write_lab(folder, ("return State()", "raise ValueError('<b>no</b>')"))
            banner = page.get_by_role("alert").filter(has_text="before your last edit")
            expect(banner).to_contain_text("model.py, line 18, in initial: ValueError: <b>no</b>")

            write_lab(folder, ("moves.", "hops."))
            expect(page.locator("#stage")).to_contain_text("Zoë hops.")
            expect(banner).to_have_count(0)
        finally:
            server.terminate()
