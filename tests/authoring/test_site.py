"""What a build makes of added folders. tests/browser/test_added_labs.py then uses the pages."""

import re

import pytest

from statelab import StatelabError
from statelab.authoring.folders import open_catalog
from statelab.site.lessons.lesson import lab_lesson
from statelab.site.site import Site
from tests.authoring.folders import write_folder, write_lab


def reworded(tmp_path, lesson, root="", **files):
    site = Site(open_catalog([write_folder(tmp_path / "counter", lesson_md=lesson, **files)]))
    return site, lab_lesson(site, "counter", root).markup


def test_a_reworded_lesson_keeps_the_built_in_listings_and_the_small_runtime(tmp_path):
    lesson = "# Déjà vu\r\n\r\n```python file=code/adk_counter.py\r\n```\r\n".encode("utf-16")
    site, html = reworded(tmp_path, lesson)
    assert "Déjà vu</h2>" in html
    assert "StaleSessionError" in html
    assert site.runtime == site.manifest.runtimes["lean"]


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("countr.html", "no such page. Did you mean counter.html"),
        ("glossary.html#stale-reed", "no such term. Did you mean stale-read"),
        ("#policy=fastest", "policy cannot be 'fastest'"),
        ("trip.html#schedule=agent,ghost", "ghost"),
        ("counter.html#ui.challenge=end-at-too", "no such challenge. Did you mean end-at-two"),
    ],
)
def test_a_dead_link_stops_the_build(link, cause, tmp_path):
    with pytest.raises(StatelabError, match=rf"lesson\.md, link .*{cause}"):
        reworded(tmp_path, f"[Try it]({link})")


def test_links_out_of_the_site_and_to_headings_are_left_alone(tmp_path):
    links = ["./notes.html", "../week2.html#a=b", "https://example.org/x.html", "#a-heading"]
    _, html = reworded(tmp_path, " ".join(f"[Go]({link})" for link in links))
    assert re.findall(r'href="(.*?)"', html) == links


@pytest.mark.parametrize("form", ["[Go]({})", "Now <A class=x HREF='{}'>go</A>", "<p><a href={}>"])
def test_relative_links_climb_out_of_the_embed_folder(form, tmp_path):
    moved = {
        "glossary.html#draft": "../glossary.html#draft",
        "./notes.html": ".././notes.html",
        ".././notes.html": "../.././notes.html",
        "#workers=3&amp;rounds=1": "../counter.html#workers=3&amp;rounds=1",
    }
    kept = ["#a-heading", "https://example.org/", "/syllabus.html", "mailto:a@example.org"]
    _, html = reworded(tmp_path, " ".join(map(form.format, [*moved, *kept])), root="../")
    assert re.findall(r'href="(.*?)"', html) == [*moved.values(), *kept]


def test_markup_in_code_or_a_comment_is_not_followed(tmp_path):
    dead = "<a href='gone.html'><img src='gone.png'>"
    _, html = reworded(tmp_path, f"`{dead}`\n\n<!-- {dead} -->\n\n    {dead}", root="../")
    assert (html.count("gone.html"), html.count("../")) == (3, 0)


@pytest.mark.parametrize("root", ["", "../"])
@pytest.mark.parametrize(
    "markup", ["![A plan](art/my%20plan.PNG)", "<img alt='A plan' src='art\\my plan.PNG'>"]
)
def test_a_lessons_pictures_are_published(markup, root, tmp_path):
    site, html = reworded(tmp_path, markup, root, **{"art__my plan_PNG": b"\x89PNG"})
    assert site.files[re.search(rf'src="{root}(assets/[\w.]+\.png)"', html)[1]] == b"\x89PNG"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("gone.png", "has no picture 'gone.png'"),
        ("../outside.png", "has no picture"),
        ("lesson.md", "is not a picture"),
        ("https://example.org/a.png", "loads nothing from elsewhere"),
    ],
)
def test_a_picture_that_cannot_be_published_is_refused(source, cause, tmp_path):
    write_folder(tmp_path, outside_png=b"")
    with pytest.raises(StatelabError, match=rf"lesson\.md: .*{cause}"):
        reworded(tmp_path, f"![]({source})")


def test_a_build_that_finds_a_mistake_writes_nothing(statelab, tmp_path):
    folder = write_lab(tmp_path / "tiny", ("class State(", "import venv\nclass State("))
    status, _, complaint = statelab("build", tmp_path / "site", "--lab", folder)
    assert status == 2
    assert "model.py, line 8: The browser's Python has no module venv." in complaint
    assert not (tmp_path / "site").exists()
