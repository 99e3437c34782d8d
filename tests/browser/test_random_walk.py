"""Seeded random use of each lab page and its embed. `make walk` goes much further."""

import os
from random import Random

import pytest

from tests.browser.course_page import CoursePage, course_files, frame
from tests.browser.pages import LabPage
from tests.browser.walker import CATCH_EXPORTS, Walker
from tests.strategies import LAB_IDS

SEEDS = os.environ.get("STATELAB_WALK_SEEDS", "1").split()
STOPS = int(os.environ.get("STATELAB_WALK_STOPS", "10"))
#: A frame treats every lab alike, so the short walk embeds only the first few.
EMBEDDED = LAB_IDS if "STATELAB_WALK_SEEDS" in os.environ else LAB_IDS[:3]
EMBED_OPTIONS = ["ui.lesson=show", "step=2&ui.settings=lock", "ui.baseline=default&ui.lesson=show"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", LAB_IDS)
def test_a_lab_page_always_names_one_run(page, site, name, seed):
    page.add_init_script(CATCH_EXPORTS)
    page.goto(f"{site}{name}.html#step=3")
    Walker(LabPage(page), name, Random(f"{name} {seed}"), framed=False).walk(STOPS)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", EMBEDDED)
@pytest.mark.thorough
def test_an_embed_always_names_one_run(page, serve, site, name, seed):
    random = Random(f"{name} embed {seed}")
    page.add_init_script(CATCH_EXPORTS)
    body = frame(site, f"{name}#{random.choice(EMBED_OPTIONS)}", 'width="760" height="780"')
    lab = CoursePage(page, serve(course_files(body))).lab()
    Walker(lab, name, random, framed=True).walk(STOPS)
