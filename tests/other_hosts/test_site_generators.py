"""The two snippets of docs/embedding.md, pasted as it says into a real site of each kind."""

import re
import subprocess
import sys
from pathlib import Path
from textwrap import indent

import pytest
from playwright.sync_api import expect

from tests.browser.course_page import CoursePage, PlainServer
from tests.browser.pages import scrolls_sideways

ROOT = Path(__file__).parents[2]
SCREENSHOTS = ROOT / ".cache" / "screenshots" / "hosts"
PROSE = "Two workers add to one counter. Step through the run, and watch where an update goes."


def mkdocs(snippets):
    files = {
        "mkdocs.yml": "site_name: Course\ntheme:\n  name: mkdocs\n  highlightjs: false\n",
        "docs/index.md": "# Week 3\n" + "".join(f"\n{PROSE}\n\n{s}" for s in snippets),
    }
    return files, [sys.executable, "-m", "mkdocs"], ["build", "--strict", "--site-dir", "built"]


def sphinx(snippets):
    blocks = (f"\n{PROSE}\n\n.. raw:: html\n\n{indent(s, '   ')}" for s in snippets)
    files = {"conf.py": "project = 'Course'\n", "index.rst": "Week 3\n======\n" + "".join(blocks)}
    return files, [sys.executable, "-m", "sphinx"], ["--fail-on-warning", "--quiet", ".", "built"]


def quarto(snippets):
    blocks = (f"\n{PROSE}\n\n```{{=html}}\n{s}```\n" for s in snippets)
    files = {
        "_quarto.yml": "project:\n  type: website\n  output-dir: built\n",
        "index.qmd": "---\ntitle: Week 3\n---\n" + "".join(blocks),
    }
    return files, ["quarto"], ["render", "--quiet"]


@pytest.mark.parametrize("generator", [mkdocs, sphinx, quarto], ids=lambda kind: kind.__name__)
def test_both_figures_step(generator, page, site, tmp_path):
    manual = (ROOT / "docs" / "embedding.md").read_text(encoding="utf-8")
    snippets = re.findall(r"```html\n(.*?)```", manual, re.DOTALL)[:2]
    files, program, build = generator(
        s.replace("https://example.org/labs/", site) for s in snippets
    )
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    subprocess.run([*program, "--version"], check=True)
    subprocess.run([*program, *build], cwd=tmp_path, check=True)

    with PlainServer(tmp_path / "built", {}) as server:
        course = CoursePage(page, server.url)
        plain, fitted = (
            course.lab("iframe[loading]:not(state-lab *)"),
            course.lab("state-lab iframe"),
        )
        plain.press("Next")
        plain.expect(step=1)
        expect(plain.sentence).to_contain_text("reads")
        fitted.expect(step=0)
        fitted.go_to("end")
        expect(fitted.page.locator(".verdict.loss:visible")).to_be_visible()
        plain.expect(step=1)

        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 1300})
            fitted.page.wait_for_function(
                "width => innerWidth <= width"
                " && Math.abs(document.body.offsetHeight - innerHeight) <= 1",
                arg=width,
            )
            page.screenshot(path=SCREENSHOTS / f"{generator.__name__}-{width}.png")
            assert not scrolls_sideways(page)
