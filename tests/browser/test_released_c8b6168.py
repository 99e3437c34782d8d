"""Progress, a course system's data, and playground code from that release open on today's pages."""

import json
from io import BytesIO
from urllib.parse import quote
from xml.etree import ElementTree
from zipfile import ZipFile

from playwright.sync_api import expect

from statelab.course.outline import open_course
from statelab.site.scorm import scorm_zip
from statelab.site.site import Site
from tests.browser.pages import AXE, LabPage
from tests.browser.playground_page import Bench
from tests.browser.test_released import restore
from tests.released.frozen import FIXTURES, changes, read

RUNTIME = AXE.parents[1] / "scorm-again" / "dist" / "scorm12.min.js"
PLAYER = """<!doctype html><script src="scorm12.js"></script><script>
    window.API = new Scorm12API({ logLevel: 5 });
    API.loadFromJSON(JSON.parse(decodeURIComponent(location.search.slice(1))));
    </script><iframe name="sco" src="LAUNCH" width="1100" height="700"></iframe>"""


def stored(name):
    return json.loads(read(f"c8b6168/{name}.json"))


def test_saved_progress_is_whole(page, site):
    restore(page, site, "c8b6168/progress-storage.json")
    page.goto(f"{site}researchers.html#ui.challenge=in-plan-order")
    expect(page.locator(".challenge:visible")).to_contain_text("Search at once")
    expect(page.locator(".challenge:visible .cm-content")).to_contain_text("Café: half an idea")
    page.goto(f"{site}counter.html#ui.tab=challenges")
    for challenge in ("three-writers", "count-once"):
        link = page.get_by_role("tabpanel").locator(f"a[href*='ui.challenge={challenge}']")
        expect(link.get_by_text("Solved", exact=True)).to_be_visible()
    hand_in = json.loads(LabPage(page).download("Download hand-in"))
    assert changes(stored("hand-ins/with-code"), hand_in) == []


def test_a_course_systems_data_is_whole(page, serve):
    course = Site(*open_course(FIXTURES / "c8b6168/course.toml"), is_package=True)
    archive = ZipFile(BytesIO(scorm_zip(course)))
    files = {name: archive.read(name) for name in archive.namelist()}
    launch = ElementTree.fromstring(files["imsmanifest.xml"]).find(".//{*}resource").get("href")
    player = PLAYER.replace("LAUNCH", launch).encode()
    site = serve(files | {"player.html": player, "scorm12.js": RUNTIME.read_bytes()})
    page.goto(f"{site}player.html?{quote(json.dumps(stored('scorm')))}")
    expect(page.frame("sco").locator(".gradebook")).to_contain_text("3 of 8 challenges solved")
    bookmarked = page.frame("sco").frame_locator("iframe").locator(".challenge:visible")
    expect(bookmarked).to_contain_text("Count every purchase")
    saved = page.evaluate("API.cmi.suspend_data")
    for kept in ("jà begun", "count_words(page)", "receipt/{order}"):
        assert json.dumps(kept)[1:-1] in saved


def test_playground_drafts_and_links_open(page, site):
    restore(page, site, "c8b6168/playground-storage.json")
    saved = stored("playground")
    bench = Bench(page, f"{site}workbench.html")
    assert bench.download("Download") == saved["draft"]
    bench.button("Bring back my code").click()
    assert bench.download("Download") == saved["set_aside"]
    for link, code in saved["links"].items():
        page.goto("about:blank")
        assert Bench(page, site + link).download("Download") == code
