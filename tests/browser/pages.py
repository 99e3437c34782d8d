"""Driving a lab page as a reader does."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

#: How long a test waits for a page. Generous, since it only matters when something is wrong.
PATIENCE_MS = 1000 * int(os.environ.get("STATELAB_PATIENCE", "60"))
AXE = Path(__file__).parents[2] / "web" / "node_modules" / "axe-core" / "axe.min.js"
DESK = {"viewport": {"width": 1280, "height": 800}}
#: Tall, or axe would count a field that is half behind the sticky transport as a small one.
PHONE = {"viewport": {"width": 360, "height": 2400}}
LOOKS = {
    "light desk": DESK | {"color_scheme": "light"},
    "dark phone": PHONE | {"color_scheme": "dark"},
}


class LabPage:
    def __init__(self, page):
        self.page = page
        self.root = page.locator("[data-lab]")
        self.sentence = page.locator("#stage .sentence")

    def expect(self, **attributes):
        """Waits for the root's `data-` attributes: `lab.expect(step=3, verdict="all_kept")`."""
        for name, value in attributes.items():
            expect(self.root).to_have_attribute(f"data-{name}", str(value))

    def button(self, name):
        return self.page.get_by_role("button", name=re.compile(f"^{re.escape(name)}"))

    def press(self, name):
        self.button(name).click()

    def settle(self):
        expect(self.root).not_to_have_class(re.compile(r"\bwaiting\b"))

    def set(self, **params):
        for name, value in params.items():
            control = self.page.locator(f"form.settings [name={name}]").first
            for fold in control.locator("xpath=ancestor::details[not(@open)]").all():
                fold.locator("summary").first.click()
            if control.get_attribute("type") == "radio":
                self.page.locator(f"[name={name}][value={value}]").check()
            elif isinstance(value, bool):
                control.set_checked(value)
            else:
                control.fill(str(value))
                control.blur()
            self.settle()

    def open_experiment(self, text=""):
        """Opens the first guided experiment that has this text."""
        self.press("Guided experiments")
        self.page.locator(".experiments a").filter(has_text=text).first.click()

    def go_to(self, step):
        scrubber = self.page.get_by_role("slider", name="Position")
        scrubber.fill(scrubber.get_attribute("max") if step == "end" else str(step))

    def download(self, button):
        with self.page.expect_download() as download:
            self.press(button)
        return Path(download.value.path()).read_bytes()

    def export(self):
        return self.download("Export replay JSON")


def deliver(page, how, text):
    """Drops or pastes text. Chromium makes the real events only from outside the page."""
    page.evaluate(
        """([how, text]) => {
          const data = new DataTransfer();
          if (how === "drop") data.items.add(new File([text], "dropped.json"));
          else data.setData("text/plain", text);
          const sent = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
          document.body.dispatchEvent(new (how === "drop" ? DragEvent : ClipboardEvent)(how, sent));
        }""",
        [how, text],
    )


def accessibility_problems(page, within=None):
    """What axe-core finds, with every rule of WCAG 2.2 AA and its best practices."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    options = {"resultTypes": ["violations"], "selectors": False, "preload": False}
    options["rules"] = {"target-size": {"enabled": True}}
    run = "async ([within, options]) => (await axe.run(within ?? document, options)).violations"
    return [
        f"{violation['id']}: {node['html'][:120]} {node['failureSummary']}"
        for violation in page.evaluate(run, [within, options])
        for node in violation["nodes"][:3]
    ]


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
