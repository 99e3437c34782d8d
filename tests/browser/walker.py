"""A reader who does anything at all, and a check that the page still tells one story."""

import json
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

import statelab
from tests.browser.pages import deliver
from tests.saving import changed

#: Keeps each export for the test, which is far quicker than a download.
CATCH_EXPORTS = """
URL.createObjectURL = (blob) => { window.exported = blob.text(); return "about:blank" };
HTMLAnchorElement.prototype.click = new Proxy(HTMLAnchorElement.prototype.click, {
  apply: (click, link) => link.download || click.call(link),
});
"""
IS_AT_REST = """() => {
  const root = document.querySelector("[data-lab]");
  const step = new URLSearchParams(location.hash.slice(1)).get("step") ?? "0";
  const busy = "#compare-panel[aria-busy=true], .challenge [data-state=busy], .player.playing";
  return !root.matches(".waiting") && !root.querySelector(busy) && step === root.dataset.step;
}"""
LOOK = """async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const seen = (selector) => all(selector).filter((element) => element.checkVisibility());
  const text = (selector) => seen(selector).map((element) => element.textContent);
  const accepted = (input) => !input.hasAttribute("aria-invalid");
  const settings = all(".settings input").filter((i) => i.type !== "radio" || i.checked);
  const isOverruled = (input) => input.closest(".setting").textContent.includes("schedule decides");
  document.querySelector("[data-export]").click();
  await new Promise((done) => setTimeout(done));
  return {
    export: await window.exported,
    address: location.href,
    step: Number(document.querySelector("[data-lab]").dataset.step),
    verdict: document.querySelector("[data-lab]").dataset.verdict,
    tab: document.querySelector("[role=tab][aria-selected=true]").dataset.tab,
    challenge: seen(".challenge").map((card) => card.dataset.challenge),
    sentence: document.querySelector("#stage .sentence").textContent,
    recorded: !document.querySelector(".recorded").hidden,
    comparison: text(".board :is(.headline h2, .readout)"),
    speed: document.querySelector("#stage .speed select").value,
    settings: Object.fromEntries(settings.filter((i) => accepted(i) && !isOverruled(i)).map(
      (input) => [input.name, input.type === "checkbox" ? String(input.checked) : input.value])),
    fields: Object.fromEntries(seen("#stage [data-field]").filter(accepted).map(
      (input) => [input.dataset.field, input.value])),
  };
}"""
#: Whatever these match may be clicked, each group as often as any other.
CLICKABLE = [
    "[role=tab]",
    ".transport button",
    ".settings :is([type=radio], [type=checkbox])",
    ".settings :is(summary, button)",
    ".take-over button, [data-take-over]",
    ".experiments :is(button, a), .prose a[href*='{lab}.html#'], .prompt a",
    ".pinning :is([data-capture], [data-release]), .headline button",
    "[data-opens], .challenge button:not([data-hand-in]), .challenge [type=radio]",
    ".bar, .cell, .evidence button",
    ".document button",
    "#stage .card",
]
TEXTS = ["Porto", " & <b>é</b>", "1,200", "7", "x"]
KEYS = ["ArrowRight", "ArrowLeft", "Home", "End", " ", "1", "2", "Escape"]


class Walker:
    def __init__(self, lab, name, random, *, framed):
        self.lab, self.name, self.random, self.framed = lab, name, random, framed
        self.frame = lab.page
        self.page = self.frame.page if framed else self.frame
        self.trail = []
        #: How many entries Back can pass before it leaves the page.
        self.first_entry = self._entry()

    def walk(self, stops):
        moves = [self.click] * 9 + [self.type_setting, self.type_field, self.type_field]
        moves += [self.press, self.press, self.give_file, self.set_speed, self.travel, self.travel]
        try:
            for stop in range(1, stops + 1):
                # Several moves in a row, so that some are made while Python is still answering.
                for _ in range(self.random.choice([1, 1, 2, 3])):
                    self.random.choice(moves)()
                self.maybe_answer_notice()
                before = self.check()
                if stop == stops or self.random.random() < 0.12:
                    self.reload(before)
        except Exception as error:
            error.add_note("\n".join(["The last moves were:", *self.trail[-25:], self.frame.url]))
            raise

    def click(self):
        for selector in self.random.sample(CLICKABLE, len(CLICKABLE)):
            if element := self._any(selector.format(lab=self.name)):
                times = self.random.choice([1, 1, 1, 1, 2])
                self.trail.append(f"click {times}x {element.evaluate('e => e.outerHTML')[:110]}")
                # Not the mouse, which would wait for a picture that may be moving or replaced.
                element.evaluate(
                    """(element, times) => {
                      const link = element.closest("a");
                      if (link && parent !== window && document.documentElement.dataset.settings
                          !== "show") return;
                      element.focus();
                      for (let detail = 1; detail <= times; detail++) element.dispatchEvent(
                        new MouseEvent("click", { bubbles: true, cancelable: true, detail }));
                    }""",
                    times,
                )
                return

    def type_setting(self):
        # Large sizes would spend the walk on counting schedules.
        if control := self._any(".settings [type=number]"):
            self._type(control, self.random.choice(["1", "2", "02", "", "77x", "-3"]), replace=True)

    def type_field(self):
        if control := self._any("#stage [data-field]:not([readonly])"):
            self._type(control, self.random.choice(TEXTS), replace=self.random.random() < 0.5)

    def press(self):
        key = self.random.choice(KEYS)
        self.trail.append(f"press {key!r}")
        self.frame.evaluate("document.activeElement.blur(), focus()")
        self.page.keyboard.press(key)

    def set_speed(self):
        if select := self._any(".speed select"):
            self.trail.append("set the speed")
            select.select_option(self.random.choice(["0.5", "1", "8"]), force=True)

    def give_file(self):
        text = statelab.run(self.name).to_json()
        text = self.random.choice([text, changed(text, "steps.2.actor", "nobody"), text[:300]])
        self.trail.append(f"give a file of {len(text)} characters")
        self.frame.evaluate("document.querySelector('.notice .quiet')?.click()")
        deliver(self.frame, self.random.choice(["drop", "paste"]), text)
        said = self.frame.locator(".notice").filter(has_not_text="Python is starting")
        expect(said).to_have_count(1)

    def travel(self):
        if self.framed:
            return
        forward = self.frame.evaluate("navigation.canGoForward") and self.random.random() < 0.4
        if forward or self._entry() > self.first_entry:
            self.trail.append("go forward" if forward else "go back")
            self.frame.evaluate(
                """(by) => new Promise((arrived) => {
                  addEventListener("popstate", arrived, { once: true });
                  history.go(by);
                })""",
                1 if forward else -1,
            )

    def maybe_answer_notice(self):
        button = self._any(".notice button:not(.quiet)")
        if button and button.inner_text() != "Show as text" and self.random.random() < 0.5:
            self.trail.append(f"answer the notice with {button.inner_text()}")
            button.evaluate("button => button.click()")

    def reload(self, before):
        self.trail.append("reload")
        with self.frame.expect_navigation(wait_until="load"):
            self.frame.evaluate("location.reload()")
        after = self.check()
        # A reload drops text that was refused, and so shows more fields that are accepted.
        for part in ("settings", "fields"):
            after[part] = {name: after[part].get(name) for name in before[part]}
        assert after == before

    def check(self):
        """The form, the picture, the address and the export name one run."""
        seen = self._look()
        replay = json.loads(seen["export"])
        link = dict(parse_qsl(urlsplit(seen["address"]).fragment, keep_blank_values=True))
        options = {name[3:]: link.pop(name) for name in list(link) if name.startswith("ui.")}
        step, schedule = int(link.pop("step", 0)), link.pop("schedule", None)

        assert seen["recorded"] == (options.get("run") == "file")
        if not seen["recorded"]:
            assert statelab.run(self.name, link, schedule).to_json() == seen["export"]
        implied = "compare" if "baseline" in options else "run"
        implied = "challenges" if "challenge" in options else implied
        assert seen["tab"] == options.get("tab", implied)
        assert seen["challenge"] == ([options["challenge"]] if "challenge" in options else [])
        assert bool(seen["comparison"]) == (seen["tab"] == "compare" and "baseline" in options)
        assert seen["speed"] == options.get("speed", "1")

        assert (seen["step"], seen["verdict"]) == (step, replay["outcome"]["verdict"])
        if step:
            assert seen["sentence"] == replay["steps"][step - 1]["text"]
        for name, text in seen["settings"].items():
            assert text == json.dumps(replay["params"][name]).strip('"'), name
        for path, text in seen["fields"].items():
            value = replay["steps"][step - 1]["state"]["plan"]
            for part in path.split("/")[1:]:
                value = value[int(part) if part.isdigit() else part]
            assert text == str(value), path
        return seen

    def _look(self):
        """What the page shows, once the reader has let go and it has stopped changing."""
        last = None
        for _ in range(20):
            self.frame.evaluate(
                """() => {
                  document.activeElement.blur();
                  document.querySelector(".cover:not([hidden]) button")?.click();
                  document.querySelector(".playing [data-control=play]")?.click();
                }"""
            )
            self.page.wait_for_timeout(200)
            if not self.frame.evaluate(IS_AT_REST):
                self.frame.wait_for_function(
                    f"() => document.querySelector('.playing') || ({IS_AT_REST})()", polling=50
                )
                continue
            seen = self.frame.evaluate(LOOK)
            if seen == last:
                return seen
            last = seen
        raise AssertionError("The page never stops changing.")

    def _type(self, control, text, *, replace):
        self.trail.append(f"type {text!r} in {control.evaluate('e => e.outerHTML')[:70]}")
        control.evaluate("(e, replace) => { e.focus(); if (replace) e.select() }", replace)
        if replace:
            self.page.keyboard.press("Delete")
        self.page.keyboard.type(text)

    def _any(self, selector):
        """One of the matches that a reader could use now."""
        found = self.frame.evaluate_handle(
            """([selector, chance]) => {
              const usable = [...document.querySelectorAll(selector)].filter(
                (e) => e.checkVisibility() && !e.disabled && !e.closest("[inert]"));
              return usable[Math.floor(chance * usable.length)];
            }""",
            [selector, self.random.random()],
        )
        return found.as_element()

    def _entry(self):
        return self.frame.evaluate("navigation.currentEntry.index")
