"""The playground, used as a learner would."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from statelab.programs.listing import playground_link
from tests.browser.engine_host import Host
from tests.browser.pages import accessibility_problems, scrolls_sideways
from tests.browser.playground_page import Bench
from tests.programs.test_mistakes import MISTAKES, marked_line
from tests.programs.test_playground import EXAMPLES, LOST_UPDATE, NEVER_RUN, ask

BLOCK_STORAGE = """
    for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError") }})
"""
NOTE_VIOLATIONS = """
    violations = [];
    addEventListener("securitypolicyviolation", (event) => violations.push(event.violatedDirective))
"""
SAMPLES = Path(__file__).parents[1] / "programs" / "samples" / "asyncio"
RUNAWAYS = {
    "import asyncio\nprint('began')\nsum(range(10**15))": "Stopped after 10 seconds",
    "print('began')\nkept = []\nwhile True:\n"
    "  try: kept.append(bytes(10**7))\n  except: pass": "ran out of its 512 MB",
    "import asyncio\nprint('began')\nasync def main():\n"
    "  while True: asyncio.create_task(asyncio.sleep(1))\nasyncio.run(main())": "tasks",
}
FIGURES = {
    "lost_update": "64 of 70 schedules fail",
    "lost_update_fixed": "All 226 schedules pass",
    "overspend": "18 of 20 schedules fail",
    "lock_order": "2 of 6 schedules fail",
    "resend": "6 of 13 schedules fail",
}


def give(page, button, name, text):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).first.click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_a_learner_watches_a_race_and_fixes_it(page, site):
    bench = Bench(page, f"{site}workbench.html#example=lost_update")
    lit, verdict = bench.panel.locator(".cm-lit"), bench.panel.locator(".verdict:visible")
    bench.run(None, "64 of 70 schedules fail")
    expect(lit).to_contain_text(["assert"])
    expect(bench.button("Play")).to_be_in_viewport()
    assert accessibility_problems(page, within="main") == []

    bench.button("Take over").click()
    page.keyboard.press("2")
    expect(lit).to_contain_text(["world.get", "world.put"])
    page.keyboard.type("2221111")
    expect(verdict).to_contain_text("Every check holds")
    bench.button("Keep to compare").click()
    page.get_by_role("button", name="Total 2").click()
    expect(page.get_by_role("heading", name="ends with Total 2")).to_be_visible()
    replay = bench.download("Export replay JSON")
    assert json.loads(replay)["outcome"]["metrics"] == {"total": 2}
    bench.button("Share").click()
    saved = page.context.new_page()
    saved.set_content(bench.download("Save the run as one page that plays offline"))
    saved.keyboard.press("End")
    expect(saved.locator(".verdict:visible")).to_contain_text("Fails")
    expect(saved.locator(".code")).to_contain_text("world.put")
    saved.close()

    bench.run(LOST_UPDATE.replace("seen = await", "seen ="), "Write await", "Go to line 10")
    expect(bench.panel.locator(".cm-mistake")).to_contain_text("seen = world")
    expect(verdict).to_have_count(0)
    for name, figure in FIGURES.items():
        bench.run(EXAMPLES[name], figure)

    give(page, "Open", "run.json", replay)
    expect(bench.panel.get_by_text("shown as recorded")).to_be_visible()
    expect(bench.panel.locator(".run-viewer")).to_contain_text("async def worker")
    expect(bench.editor).to_contain_text("Sent twice")
    # A file of an earlier release holds the whole program.
    give(page, "Open", "old.json", json.dumps(json.loads(replay) | {"program": NEVER_RUN}))
    expect(bench.editor).to_contain_text("This was run")
    expect(bench.result).to_be_empty()
    expect(bench.button("Take over")).to_be_hidden()

    other = LOST_UPDATE.replace("seen + delta", "delta + seen")
    bench.run(f"{other}for name in 'cdef': world.start(name, worker, 3)")
    expect(page.get_by_role("heading", name="One failing run")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_be_visible()
    bench.button("Stop").click()
    expect(bench.result).to_contain_text("Stopped")
    expect(verdict).to_contain_text("An update was lost")
    page.set_viewport_size({"width": 360, "height": 740})
    assert not scrolls_sideways(page)

    bench.button("Compare with the kept run").click()
    expect(page.locator(".board")).to_contain_text("With another program")
    expect(page.get_by_role("region", name="Program of the other run")).to_contain_text(
        "delta + seen"
    )


@pytest.fixture
def strict_site(site_files):
    """Under a sub-path, with the content security policy that the manual gives."""
    with Host() as host:
        host.files = {Path(path).name: data for path, data in site_files.items()}
        host.types[".css"] = "text/css"
        yield host.url


def test_plain_asyncio_gets_its_verdicts_in_the_browsers_python(page, strict_site):
    site, secret = strict_site, "sk-unused"
    page.add_init_script(NOTE_VIOLATIONS)
    bench = Bench(page, f"{site}workbench.html#lab=counter")
    page.goto(site + playground_link(f"API_KEY = {secret!r}\n{EXAMPLES['token_count']}"))
    expect(bench.editor).to_contain_text(secret)
    page.reload()
    note = page.get_by_text("has not been run")
    expect(note).to_be_visible()
    bench.run(None)
    assert not note.is_visible()
    expect(bench.result).to_contain_text("4 of 6 schedules fail")
    expect(page.locator(".cm-lit")).to_contain_text(["assert"])
    bench.button("Keep to compare").click()
    bench.button("Take over").click()
    page.keyboard.type("2")
    expect(page.get_by_role("heading", name="Your order of steps")).to_be_visible()
    expect(page.locator(".cm-lit", has_text="Save to the database")).to_have_count(1)
    replay = bench.download("Export replay JSON")
    bench.button("Share").click()
    offline = bench.download("Save the run as one page that plays offline")
    assert all("A count was lost" in file and secret not in file for file in (replay, offline))

    expected = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
    assert sorted(expected) == sorted(file.name for file in SAMPLES.glob("*.py"))
    for name, verdicts in expected.items():
        page.goto(site + playground_link((SAMPLES / name).read_text("utf-8")))
        expect(bench.result).to_be_empty()
        bench.run(None)
        expect(bench.result, name).to_have_attribute("data-status", re.compile("(?!run)^."))
        assert bench.result.get_attribute("data-status") in ("passed", "failed"), name
        bars = page.locator(".chart:visible [data-verdict]").all()
        assert sorted(bar.get_attribute("data-verdict") for bar in bars) == verdicts, name
        expect(page.locator(".run-viewer .lanes"), name).to_be_visible()
    assert page.evaluate("violations") == []
    bench.button("Compare with the kept run").click()
    expect(page.locator(".board")).to_contain_text("With another program")


def test_code_that_runs_away_gets_a_message_and_the_next_run_works(page, site):
    page.clock.install()
    bench = Bench(page, f"{site}workbench.html")
    for code, words in RUNAWAYS.items():
        bench.run(code)
        expect(bench.printed).to_contain_text("began")
        if "10 seconds" in words:
            page.clock.fast_forward(10_000)
        expect(bench.result).to_contain_text(words)
        assert bench.download("Download") == code
    bench.run(EXAMPLES["timeout"], "1 of 3 schedules fails")


def test_the_browsers_python_names_each_mistake_at_its_line(page, site):
    """Its tracer is not the one of Python 3.11."""
    driver = f"""import statelab
from statelab.programs.loading import load_program
for text in {[text for text, _ in MISTAKES.values()]!r}:
    try:
        print(statelab.explore(load_program(text)))
    except statelab.StatelabError as error:
        print(error)
print("The end")"""
    bench = Bench(page, f"{site}workbench.html#cell")
    bench.run(driver)
    expect(bench.printed).to_contain_text("The end")
    messages = bench.printed.inner_text().splitlines()[:-1]
    for (text, words), message in zip(MISTAKES.values(), messages, strict=True):
        assert message.startswith(f"line {marked_line(text)}: ")
        assert words in message


def test_links_and_examples_run_nothing_and_lose_no_draft(page, site_without_python):
    url, linked = site_without_python, "# é & <b> + 100% *\n"
    bench = Bench(page, f"{url}workbench.html")
    menu = page.get_by_label("Program", exact=True)
    bench.button("Share").press("Tab")
    page.keyboard.press("Tab")
    expect(bench.button("Run")).to_be_focused()
    bench.write("# first")
    menu.select_option(label="Deadlock")
    page.wait_for_url("**#example=lock_order")
    bench.write("# second")
    page.goto(url + playground_link(linked, "../from a friend"))
    expect(bench.panel.get_by_text("comes from a link")).to_be_visible()
    expect(bench.panel.locator(".result")).to_be_empty()
    bench.button("Share").click()
    expect(bench.panel.get_by_text("and does not run it")).to_be_visible()
    shared = page.get_by_label("Link to this program").input_value()
    assert shared == url + playground_link(linked, "_from_a_friend")

    bench.write("# third")
    page.wait_for_url("**#playground")
    page.reload()
    expect(bench.editor).to_have_text("# third")
    menu.select_option(label="Sent twice, fixed")
    assert bench.download("Download") == EXAMPLES["resend_fixed"]
    for draft in ("# third", "# second", "# first", "# third"):
        bench.button("Bring back my code").click()
        expect(bench.editor).to_have_text(draft)
    menu.select_option(label="Set aside 2: token_count.py")
    expect(bench.editor).to_have_text("# first")


def test_a_programs_replay_is_only_text_on_the_other_pages(page, site):
    replay = json.loads(ask("scene", code=LOST_UPDATE, schedule=[])["replay"])
    code = f"{NEVER_RUN}# <img src=x>"
    for address, button in {"compare.html": "Choose", "counter.html": "Open replay"}.items():
        page.goto(site + address)
        give(page, button, "run.json", json.dumps(replay | {"program": code}))
        expect(page.locator(".callout:visible")).to_contain_text("never runs code")
        expect(page.locator("pre:visible", has_text="<img src=x>")).to_have_text(code)


def test_two_tabs_keep_their_own_programs_and_lose_nothing(page, site_without_python):
    url = f"{site_without_python}workbench.html"
    first = Bench(page, url)
    first.write("# first")
    second = Bench(page.context.new_page(), f"{url}#example=resend")
    second.write("# second")
    expect(first.menu).to_contain_text("Set aside 1: resend.py")
    expect(first.editor).to_have_text("# first")
    first.write("# first, longer")
    second.page.wait_for_function("localStorage['statelab.workbench.v1.playground'].match('st, l')")
    second.write("# second, longer")
    page.reload()
    expect(first.editor).to_have_text("# first, longer")

    third = Bench(page.context.new_page(), url)
    expect(third.editor).to_have_text("# second, longer")
    expect(third.menu.locator("option", has_text="Set aside")).to_have_count(1)
    third.button("Bring back my code").click()
    expect(third.editor).to_have_text("# first, longer")


def test_a_labs_address_has_its_own_code_and_the_keyboard_indents(page, site_without_python):
    page.add_init_script("localStorage['statelab.workbench.v1.lab.counter'] ??= '{\"code\": 1}'")
    bench = Bench(page, f"{site_without_python}workbench.html#lab=counter")
    expect(bench.editor).to_contain_text("async def")
    bench.write("if a:")
    page.keyboard.type("\nb\nelse:\nc")
    for key in ("Tab", "Tab", "Shift+Tab", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(bench.button("Run")).to_be_focused()
    page.reload()
    assert bench.download("Download") == "if a:\n    b\nelse:\n        c"

    bench.menu.select_option(label="Deadlock")
    page.wait_for_url("**#example=lock_order")
    bench.menu.select_option(label="Saved: counter.py")
    page.wait_for_url("**#lab=counter")
    expect(bench.editor).to_contain_text("if a:")


@pytest.mark.thorough
def test_it_works_without_storage_and_without_codemirror(page, serve, site_files):
    site = serve({path: data for path, data in site_files.items() if "/editor." not in path})
    page.add_init_script(BLOCK_STORAGE)
    bench = Bench(page, f"{site}workbench.html", editor=".editor textarea")
    bench.run(f"{LOST_UPDATE}# Mine", "64 of 70")
    expect(bench.panel.get_by_text("will not keep your code")).to_be_visible()


def test_a_lab_page_downloads_nothing_of_the_playground(page, site):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(f"{site}counter.html")
    expect(page.locator("[data-lab]")).to_have_attribute("data-engine", "ready")
    marks = ("pyscript", "/editor.", "micropip", ".whl", "playground", "-full.")
    assert any(url.endswith(".wasm") for url in requests)
    assert [url for url in requests if any(mark in url for mark in marks)] == []
