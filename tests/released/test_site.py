"""Lab folders still build, with all that their authors wrote, and no address has gone."""

import json
import re
import tomllib
from html import unescape

import jsonschema
import pytest

from tests.released.frozen import FIXTURES, LABS, OVERLAY, build_with_every_folder, read

WORDS = ("title", "task", "group", "question", "answer", "goal", "explanation")


@pytest.fixture(scope="module")
def site(once):
    return once("released site", build_with_every_folder)


def text_of(page):
    return unescape(re.sub(r"<[^>]*>", "", page.decode()))


def test_every_address_leads_somewhere(site):
    def exists(address):
        path, _, heading = address.partition("#")
        return path in site and (not heading or f'id="{heading}"'.encode() in site[path])

    assert [address for address in read("addresses.txt").split() if not exists(address)] == []


@pytest.mark.parametrize("lab", [*LABS, OVERLAY])
def test_a_page_has_its_authors_words(site, lab):
    written = tomllib.loads(read(f"labs/{lab}/lab.toml"))
    entries = [written, *written["experiments"], *written["challenges"]]
    words = [
        entry[key]
        for entry in entries + written.get("designs", [])
        for key in WORDS
        if key in entry
    ]
    words += [hint for entry in entries for hint in entry.get("hints", [])]
    words += re.findall(r"^#+ (.*)", read(f"labs/{lab}/lesson.md"), re.MULTILINE)
    page = text_of(site[f"{lab}.html"])
    assert [text for text in words if text not in page] == []
    assert written.get("summary", written["title"]) in text_of(site["index.html"])


def test_a_page_has_its_models_words(site):
    runs = b"".join(content for path, content in site.items() if path.startswith("assets/run."))
    page = text_of(site["print-queue.html"]) + runs.decode()
    settings = [
        "What a clerk sends",
        "The whole queue",
        "Only its job.",
        "Office",
        "No copy is sent.",
    ]
    words = [*settings, "Back office", "Jobs lost", "Jobs in the tray"]
    assert [text for text in words if text not in page] == []


def test_a_lesson_keeps_its_listings_picture_and_markup(site):
    page = site["print-queue.html"].decode()
    text = text_of(site["print-queue.html"])
    for listing in ("save_whole_queue()", "sendOneJob();", "whole_file_listing = true"):
        assert listing in text
    assert "OUTSIDE_THE_REGION" not in text
    for markup in ("One queue, many clerks</h2>", "Yes</td>", "Why?</summary>", '/notes.html"'):
        assert markup in page
    picture = re.search(r'<img(?=[^>]*alt="The tray")[^>]* src="([^"]+)"', page)[1]
    assert site[picture] == (FIXTURES / "labs" / "print-queue" / "tray.svg").read_bytes()


def test_the_served_schema_accepts_old_replays(site):
    schema = jsonschema.Draft202012Validator(json.loads(site["replay.schema.json"]))
    replays = [json.loads(file.read_bytes()) for file in (FIXTURES / "replays").iterdir()]
    assert [error.message for replay in replays for error in schema.iter_errors(replay)] == []
