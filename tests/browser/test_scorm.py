"""A package in a course system, which scorm-again plays."""

import json
from io import BytesIO
from urllib.parse import quote
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from statelab.course.outline import open_course
from statelab.site.scorm import scorm_zip
from statelab.site.site import Site
from tests.browser.pages import AXE, LabPage

RUNTIME = AXE.parents[1] / "scorm-again" / "dist" / "scorm12.min.js"
COURSE = """title = "State & <agents>"\nlabs = ["researchers", "counter"]
    marked = ["researchers/stay-parallel", "counter/three-writers"]"""
PLAYER = """<!doctype html><body style="margin: 0"><script src="scorm12.js"></script><script>
    window.API = new Scorm12API({ lmsCommitUrl: "/commit", logLevel: 5 });
    API.loadFromJSON(JSON.parse(decodeURIComponent(location.search.slice(1))));
    window.finishes = 0;
    API.on("LMSFinish", () => finishes++);
    </script>
    <iframe name="sco" src="files/LAUNCH" style="width: 100%; height: 500px; border: 0"></iframe>"""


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


def test_two_learners_share_a_browser(package, serve, page):
    launch = ElementTree.fromstring(package["imsmanifest.xml"]).find(".//{*}resource").get("href")
    files = {f"files/{name}": content for name, content in package.items()}
    player = PLAYER.replace("LAUNCH", launch).encode()
    site = serve(files | {"player.html": player, "scorm12.js": RUNTIME.read_bytes()})
    stored = {}

    def commit(route):
        is_up = not route.request.url.endswith("down")
        if is_up:
            stored.update(route.request.post_data_json["cmi"])
        route.fulfill(json={"result": is_up, "errorCode": 0 if is_up else 101})

    def enter(name, saved="", location=""):
        core = {"student_name": name, "student_id": "s1", "lesson_location": location}
        page.goto(f"{site}player.html?{quote(json.dumps({'core': core, 'suspend_data': saved}))}")
        return inside(page.frame("sco"))

    def inside(shell):
        expect(shell.frame_locator("iframe").locator("main")).to_be_visible()
        return shell.locator(".gradebook"), LabPage(shell.child_frames[0])

    def open_challenge(lab, title, challenge):
        lab.press("Labs")
        lab.page.locator("#labs-menu").get_by_role("link", name=title).click()
        lab.expect(engine="ready")
        lab.page.get_by_role("tab", name="Challenges").click()
        lab.page.locator(f"[data-opens={challenge}]").click()

    def solve_the_first(lab):
        open_challenge(lab, "Parallel researchers", "stay-parallel")
        lab.set(keys="distinct")
        lab.press("Check my settings")

    page.route("**/commit*", commit)
    status, lab = enter("Lovelace, Ada")
    assert (stored["core"]["lesson_status"], stored["core"]["score"]["raw"]) == ("incomplete", "")
    solve_the_first(lab)
    expect(status).to_contain_text("Ada Lovelace · 1 of 2 challenges solved")
    assert (stored["core"]["score"]["raw"], stored["core"]["exit"]) == ("50", "suspend")

    open_challenge(lab, "The shared counter", "three-writers")
    page.evaluate("API.settings = { lmsCommitUrl: '/commit-down' }")
    lab.page.locator("[data-challenge=three-writers] [type=number]").fill("2")
    lab.press("Check my prediction")
    expect(status).to_contain_text("marks are not being saved")
    # The package also tries again by itself, so the server comes back only with the click.
    status.evaluate("""bar => bar.addEventListener("click", () => {
        top.API.settings = { lmsCommitUrl: "/commit" };
    }, { capture: true })""")
    status.get_by_role("button", name="Try again").click()
    expect(status.get_by_text("Saved", exact=True)).to_be_visible()
    assert (stored["core"]["score"]["raw"], stored["core"]["lesson_status"]) == ("100", "completed")
    assert page.evaluate("finishes") == 0
    page.evaluate("document.querySelector('iframe').src = 'about:blank'")
    page.wait_for_function("finishes === 1")
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0

    status, lab = enter("Lovelace, Ada", stored["suspend_data"], stored["core"]["lesson_location"])
    expect(status).to_contain_text("2 of 2 challenges solved")
    expect(lab.page.locator("[data-challenge=three-writers] .badge")).to_be_visible()
    expect(lab.page.locator("[data-name]")).to_have_value("Ada Lovelace")

    status, lab = enter("Hopper, Grace", location="../../player.html")
    expect(status).to_contain_text("Grace Hopper · 0 of 2 challenges solved")
    expect(lab.page.get_by_role("link", name="Start the first lab")).to_be_visible()

    page.goto(f"{site}files/{launch}")
    status, lab = inside(page.main_frame)
    solve_the_first(lab)
    expect(status).to_contain_text("1 of 2 challenges solved Your marks are not being saved")
