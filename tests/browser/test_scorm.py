"""A package in a course system that follows Moodle's rules."""

from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from statelab.course.outline import open_course
from statelab.site.scorm import scorm_zip
from statelab.site.site import Site
from tests.browser.moodle import SCORE, STATUS, Moodle, Window
from tests.course.built_in import CHALLENGES

COURSE = """title = "State & <agents>"\nlabs = ["researchers", "counter"]
    marked = ["researchers/stay-parallel", "counter/count-once"]"""
ADA, GRACE = "Lovelace, Ada", "Hopper, Grace"
SOLUTION = CHALLENGES["counter/count-once"][0].program.solution


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    file = tmp_path_factory.mktemp("course") / "course.toml"
    file.write_text(COURSE)
    archive = ZipFile(BytesIO(scorm_zip(Site(*open_course(file), is_package=True))))
    return {name: archive.read(name) for name in archive.namelist()}


def test_the_manifest_lists_every_file_and_none_is_needless(package):
    manifest = ElementTree.fromstring(package["imsmanifest.xml"])
    assert manifest.findtext("{*}metadata/{*}schemaversion") == "1.2"
    item, resource = manifest.find(".//{*}item"), manifest.find(".//{*}resource")
    assert item.findtext("{*}title") == "State & <agents>"
    assert item.get("identifierref") == resource.get("identifier")
    assert resource.get("{http://www.adlnet.org/xsd/adlcp_rootv1p2}scormtype") == "sco"
    assert {file.get("href") for file in resource} == package.keys() - {"imsmanifest.xml"}
    assert [name for name in package if "embed" in name or "trip" in name] == []


@pytest.fixture
def moodle(package, serve, page):
    return Moodle(package, serve, page.context)


def solve_with_settings(window):
    window.open_challenge("Parallel researchers", "stay-parallel")
    window.lab.set(keys="distinct")
    window.lab.press("Check my settings")


def editor_of(window):
    return window.lab.page.get_by_role("textbox", name="Your code")


def test_a_preview_leaves_the_attempt_open_and_every_failed_save_arrives_later(moodle):
    record = moodle.records[ADA]
    window = moodle.enter(ADA, preview=True)
    expect(window.bar).to_contain_text("This is a preview")
    window.leave()
    assert record == {STATUS: "browsed"}

    window = moodle.enter(ADA)
    window.expect_saved("Ada Lovelace · 0 of 2 challenges solved")
    assert (record[STATUS], record.get(SCORE)) == ("incomplete", None)

    moodle.server = "unreachable"
    solve_with_settings(window)
    expect(window.bar).to_contain_text("1 of 2 challenges solved Your marks are not being saved")
    moodle.server = "up"
    window.page.frame("sco").evaluate("dispatchEvent(new Event('online'))")
    window.expect_saved("1 of 2")
    assert (record[SCORE], record["cmi.core.exit"]) == ("50", "suspend")

    window.open_challenge("The shared counter", "count-once")
    moodle.server = "refusing"
    editor_of(window).fill(SOLUTION)
    editor_of(window).press("Control+Enter")
    expect(window.bar).to_contain_text("2 of 2 challenges solved Your marks are not being saved")
    # The package also tries again by itself, which would take the button away from a real click.
    moodle.server = "up"
    window.bar.locator("[data-retry]").dispatch_event("click")
    window.expect_saved("2 of 2")
    assert (record[SCORE], record[STATUS]) == ("100", "completed")
    window.leave()

    window = moodle.enter(ADA)
    expect(window.bar).to_contain_text("2 of 2 challenges solved This is a review")
    expect(editor_of(window)).to_contain_text(SOLUTION.strip().splitlines()[-1].strip())
    expect(window.lab.page.locator("[data-name]")).to_have_value("Ada Lovelace")
    window.leave()
    assert (record[SCORE], record[STATUS]) == ("100", "completed")


def test_windows_of_one_learner_share_their_work_and_another_learner_gets_none(moodle):
    moodle.records[GRACE]["cmi.core.lesson_location"] = "../../player.html"
    first, second, other = moodle.enter(ADA), moodle.enter(ADA), moodle.enter(GRACE)
    solve_with_settings(first)
    first.expect_saved("1 of 2")
    first.leave()
    expect(second.lab.page.locator("[data-total]")).to_contain_text("1 of 2")

    second.open_challenge("The shared counter", "count-once")
    editor_of(second).fill("# A draft that fits.")
    editor_of(second).fill("#" * 5000)
    expect(second.bar).to_contain_text("no room for your latest code")
    second.leave()
    assert moodle.records[ADA][SCORE] == "50"

    third = moodle.enter(ADA)
    third.expect_saved("1 of 2")
    expect(editor_of(third)).to_have_text("# A draft that fits.")
    other.expect_saved("Grace Hopper · 0 of 2")
    expect(other.lab.page.get_by_role("link", name="Start the first lab")).to_be_visible()


def test_without_a_course_system_the_labs_work_and_say_so(moodle, page):
    page.goto(moodle.url + moodle.launch)
    window = Window(page, page.main_frame)
    solve_with_settings(window)
    expect(window.bar).to_contain_text("1 of 2 challenges solved Your marks are not being saved")
