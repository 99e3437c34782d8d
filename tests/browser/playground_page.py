"""Driving the playground as a learner does."""

from pathlib import Path

from playwright.sync_api import expect


class Bench:
    def __init__(self, page, url, editor=".cm-content"):
        self.page = page
        page.goto(url)
        self.panel = page.get_by_role("main")
        self.editor = self.panel.locator(editor)
        self.result = self.panel.locator(".result")
        self.printed = self.panel.get_by_label("Printed output")
        self.menu = page.get_by_label("Program", exact=True)
        expect(self.editor).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def write(self, code):
        self.editor.focus()
        self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.insert_text(code)

    def run(self, code, *words):
        if code:
            self.write(code)
        self.button("Run").click()
        for text in words:
            expect(self.result).to_contain_text(text)

    def download(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        self.button("Dismiss").click()
        return Path(download.value.path()).read_text(encoding="utf-8")


def type_while_scrolling(editor, text, scrolled):
    """Types into PyScript's editor, with a scroll event hard on the heels of each letter.

    A slow computer gives that order to someone who types past an edge. `scrolled` is "editor" or
    "page".
    """
    editor.fill("# ")
    for letter in text:
        editor.evaluate(
            """(field, [letter, scrolled]) => {
              document.execCommand("insertText", false, letter);
              const target = scrolled === "page" ? document : field.parentElement;
              target.dispatchEvent(new Event("scroll", { bubbles: scrolled === "page" }));
            }""",
            [letter, scrolled],
        )
