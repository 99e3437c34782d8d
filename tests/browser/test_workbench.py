"""The workbench, used as a learner would."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from statelab import api
from tests.browser.engine_host import Host
from tests.browser.pages import accessibility_problems, scrolls_sideways
from tests.browser.workbench_page import Bench, type_while_scrolling
from tests.exercises.checking import EXERCISES, returning

SOLUTIONS = {
    "researchers": "sorted({*stored, *written})",
    "counter": "draft.value + delta if store.revision == draft.revision else None",
    "trip": "Defer.SUGGESTION if patch.edited else patch.planned",
}
MARKUP = "<img src=x onerror=alert(1)>"
NOTE_VIOLATIONS = """
    violations = [];
    addEventListener("securitypolicyviolation", (event) => violations.push(event.violatedDirective))
"""
BLOCK_STORAGE = """
    for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError") }})
"""


@pytest.fixture
def strict_site(site_files):
    """Under a sub-path, with the content security policy of the rest of the site."""
    with Host() as host:
        host.files = {Path(path).name: data for path, data in site_files.items()}
        host.types[".css"] = "text/css"
        yield host.url


@pytest.fixture
def idle_site(serve, site_files):
    return serve({path: data for path, data in site_files.items() if "worker." not in path})


@pytest.mark.thorough
def test_a_learner_fails_and_solves_each_exercise(page, strict_site):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.add_init_script(NOTE_VIOLATIONS)
    bench = Bench(page, f"{strict_site}workbench.html#lab=counter")
    expect(bench.panel).to_contain_text("def compare_and_swap(store")

    for lab, failed in {
        "counter": "64 of 70",
        "trip": "109 of 165",
        "researchers": "6 of 6",
    }.items():
        bench.choose(lab)
        expect(bench.failing).to_be_hidden()
        bench.run(None, f"failed in {failed} schedules")
        expect(bench.panel.locator(".cm-mistake")).to_contain_text("return")
        bench.button("Watch the failing run").click()
        page.keyboard.press("End")
        expect(bench.failing.locator(".verdict.loss")).to_be_visible()
        if lab == "trip":
            title = bench.failing.get_by_role("textbox", name="Title")
            expect(title).to_have_value("Lisbon by tram and sail")
            expect(title).not_to_be_editable()
        replay = api.load(bench.download("Export replay JSON"))
        assert (replay.lab, replay.custom_policy) == (lab, EXERCISES[lab].function)

        bench.run(returning(lab, SOLUTIONS[lab]), "held in all")
        expect(bench.failing).to_be_hidden()

    bench.choose("counter")
    bench.run(returning("counter", "None"), "refused again, for ever")
    bench.run("def commit(store, draft, delta)\n    return 1", "SyntaxError", "Go to line 1")
    bench.run(returning("counter", "store.vaule"), "Did you mean: 'value'?")
    bench.run(returning("counter", "commit(store, draft, delta)"), "RecursionError", "line 2")
    bench.run("def commit(store, draft, delta):\n\n    while True: pass", "endless loop")
    bench.button("Go to line 3").click()
    page.keyboard.insert_text("#")
    expect(bench.editor).to_contain_text("#    while True")
    expect(bench.panel.locator(".cm-mistake")).to_have_count(0)

    bench.choose("Free cell")
    page.wait_for_url("**#cell")
    bench.run(None, "ran to its end")
    expect(bench.printed).to_contain_text("{'findings_lost': 6}")
    bench.write(
        "import asyncio, importlib.metadata as m, sqlite3\n"
        "await asyncio.sleep(0, m.distribution('statelab').read_text('INSTALLER'))"
    )
    page.keyboard.press("ControlOrMeta+Enter")
    expect(bench.printed).to_have_text("'micropip'")
    bench.run("import statelab\nstatelab.run('counter')", "ran to its end")
    expect(bench.printed).to_contain_text("<Replay of 'counter': ")
    bench.run(f"print({MARKUP!r})\nraise ValueError({MARKUP!r})", f"ValueError: {MARKUP}")
    expect(bench.printed).to_have_text(MARKUP)

    assert set(page.evaluate("violations")) <= {"style-src-elem", "style-src-attr"}
    assert any(url.endswith(".whl") for url in requests)
    assert [url for url in requests if not url.startswith((strict_site, "blob:"))] == []


@pytest.mark.thorough
def test_an_endless_loop_waits_for_run_is_ended_and_the_next_run_works(page, site):
    saved = json.dumps({"code": "while True: print('again')"})
    page.add_init_script(f"localStorage.setItem('statelab.workbench.v1.cell', {saved!r})")
    page.clock.install()
    bench = Bench(page, f"{site}workbench.html#cell&code=print(1)&run=true")
    expect(page.get_by_text("Python is ready", exact=True)).to_be_visible()
    expect(bench.editor).to_have_text("while True: print('again')")
    expect(bench.result).to_be_empty()
    bench.run(None)
    expect(bench.printed).to_contain_text("Only the first 20,000 characters are shown")
    bench.button("Stop").click()
    expect(bench.result).to_have_text("Stopped.")
    expect(bench.editor).to_contain_text("while True")

    bench.choose("counter")
    bench.run("import itertools\nprint('counting')\nsum(itertools.count())")
    expect(bench.printed).to_have_text("counting")
    page.clock.fast_forward(10_000)
    expect(bench.result).to_contain_text("Stopped after 10 seconds")
    bench.run(returning("counter", "store.value + delta"), "held in all")


def test_code_survives_a_reload_a_reset_and_a_second_tab(page, idle_site):
    url, mine = f"{idle_site}workbench.html#lab=trip", "  # mine: é </script>\n\n"
    bench = Bench(page, url)
    bench.write(mine)
    page.reload()
    assert bench.download("Download") == mine

    bench.button("Reset").click()
    assert bench.download("Download") == EXERCISES["trip"].starter
    page.reload()
    bench.button("Bring back my code").click()
    assert bench.download("Download") == mine
    expect(bench.button("Bring back my code")).to_be_hidden()

    Bench(page.context.new_page(), url).write("# newer")
    expect(bench.editor).to_have_text("# newer")
    bench.run(None, "could not be run")
    expect(bench.editor).to_have_text("# newer")


@pytest.mark.parametrize("stored", ["{", "null", '{"code": 1}'])
@pytest.mark.thorough
def test_damaged_storage_gives_the_starter(page, idle_site, stored):
    page.add_init_script(f"localStorage.setItem('statelab.workbench.v1.lab.trip', {stored!r})")
    expect(Bench(page, f"{idle_site}workbench.html#lab=trip").editor).to_contain_text("def resolve")


@pytest.mark.thorough
def test_it_works_without_storage_and_without_pyscript(page, serve, site_files):
    site = serve({path: data for path, data in site_files.items() if "/pyscript." not in path})
    page.add_init_script(BLOCK_STORAGE)
    bench = Bench(page, f"{site}workbench.html#lab=counter", editor="textarea")
    bench.run(returning("counter", SOLUTIONS["counter"]), "held in all")
    expect(bench.panel.get_by_text("will not keep your code")).to_be_visible()


def test_the_keyboard_can_indent_and_leave_the_editor(page, idle_site):
    bench = Bench(page, f"{idle_site}workbench.html#lab=nowhere")
    expect(page.get_by_text("There is no exercise for “nowhere”")).to_be_visible()
    expect(page.locator("body")).to_be_focused()
    bench.choose("counter")
    bench.write("x")
    page.keyboard.press("Tab")
    assert bench.editor.text_content() == "    x"
    for key, lands_on in (
        ("Tab", bench.button("Run")),
        ("Shift+Tab", bench.panel.get_by_role("link")),
    ):
        bench.editor.focus()
        page.keyboard.press("Escape")
        page.keyboard.press(key)
        expect(lands_on).to_be_focused()


@pytest.mark.thorough
def test_it_is_accessible_in_both_themes_and_fits_a_phone(page, site):
    bench = Bench(page, f"{site}workbench.html#lab=trip")
    bench.run(f"print('a', 1)\n{EXERCISES['trip'].starter}", "failed in")
    bench.panel.get_by_text("The built-in policies").click()
    assert accessibility_problems(page) == []
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 360, "height": 740})
    for tab in ("trip", "Free cell"):
        bench.choose(tab)
        assert accessibility_problems(page) == []
        assert not scrolls_sideways(page)


def test_a_lab_page_links_here_and_downloads_none_of_it(page, site):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(f"{site}counter.html")
    expect(page.locator("[data-lab]")).to_have_attribute("data-engine", "ready")
    marks = ("pyscript", "codemirror", "micropip", ".whl", "workbench", "-full.")
    assert any(url.endswith(".wasm") for url in requests)
    assert [url for url in requests if any(mark in url for mark in marks)] == []
    page.get_by_role("link", name="Open the workbench").click()
    expect(page.get_by_role("heading", name="Write the commit rule")).to_be_visible()


@pytest.mark.parametrize("scrolled", ["editor", "page"])
@pytest.mark.thorough
def test_typing_past_an_edge_keeps_the_letters_in_order(page, idle_site, scrolled):
    bench = Bench(page, f"{idle_site}workbench.html#lab=counter")
    type_while_scrolling(bench.editor, "no update is lost", scrolled)
    assert bench.editor.inner_text() == "# no update is lost"
