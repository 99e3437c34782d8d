"""A stand-in for Moodle, with the rules that its source has for a SCORM 1.2 package."""

import json
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.browser.pages import AXE, LabPage

STATUS, SCORE = "cmi.core.lesson_status", "cmi.core.score.raw"
_RUNTIME = AXE.parents[1] / "scorm-again" / "dist" / "scorm12.min.js"
_PLAYER = b"""<!doctype html><body style="margin: 0">
    <iframe name="sco" style="width: 100%; height: 500px; border: 0"></iframe>
    <script src="scorm12.js"></script><script src="moodle.js"></script>"""


class Moodle:
    def __init__(self, package, serve, context):
        manifest = ElementTree.fromstring(package["imsmanifest.xml"])
        self.launch = "files/" + manifest.find(".//{*}resource").get("href")
        self.url = serve(
            {f"files/{name}": content for name, content in package.items()}
            | {"player.html": _PLAYER, "scorm12.js": _RUNTIME.read_bytes()}
            | {"moodle.js": Path(__file__).with_suffix(".js").read_bytes()}
        )
        self.context = context
        #: What the database has, by learner.
        self.records = defaultdict(lambda: {STATUS: "not attempted"})
        #: "up", "refusing" or "unreachable".
        self.server = "up"

    def enter(self, learner, *, preview=False):
        """Opens the package in a new window of the same browser."""
        record = self.records[learner]
        mode = "browse" if preview else "review" if record[STATUS] == "completed" else "normal"
        given = record | {
            "cmi.core.student_name": learner,
            "cmi.core.student_id": learner.partition(",")[0].lower(),
            "cmi.core.lesson_mode": mode,
            "cmi.core.credit": "credit" if mode == "normal" else "no-credit",
            "cmi.core.exit": "",
        }
        page = self.context.new_page()
        page.route("**/track", lambda route: self._track(route, record))
        page.route(f"**/{self.launch}", self._serve)
        query = quote(json.dumps({"record": given, "launch": self.launch}))
        page.goto(f"{self.url}player.html?{query}")
        return Window(page, page.frame("sco"))

    def _track(self, route, record):
        if self.server == "unreachable":
            return route.abort()
        if self.server == "up":
            record.update(route.request.post_data_json)
        return route.fulfill(status=200 if self.server == "up" else 500)

    def _serve(self, route):
        return route.abort() if self.server == "unreachable" else route.fallback()


class Window:
    """The package, open in one window."""

    def __init__(self, page, launch):
        expect(launch.frame_locator("iframe").locator("main")).to_be_visible()
        self.page = page
        self.bar = launch.locator(".gradebook")
        self.lab = LabPage(launch.child_frames[0])

    def open_challenge(self, title, challenge):
        self.lab.press("Labs")
        self.lab.page.locator("#labs-menu").get_by_role("link", name=title).click()
        self.lab.expect(engine="ready")
        self.lab.page.get_by_role("tab", name="Challenges").click()
        self.lab.page.locator(f"[data-opens={challenge}]").click()
        self.lab.page.wait_for_function(f"location.hash.includes('{challenge}')")

    def expect_saved(self, standing):
        expect(self.bar).to_contain_text(standing)
        expect(self.bar.get_by_text("Saved", exact=True)).to_be_visible()

    def leave(self):
        assert self.page.evaluate("finishes") == 0
        self.page.evaluate("document.querySelector('iframe').src = 'about:blank'")
        self.page.wait_for_function("finishes === 1")
        # Requests are handled in order, so the beacons of the closing page have arrived after this.
        self.page.evaluate("fetch('/track', { method: 'POST', body: '{}' }).then(() => {})")
        assert self.page.evaluate("localStorage.length + sessionStorage.length") == 0
        self.page.close()
