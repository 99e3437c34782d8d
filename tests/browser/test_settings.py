"""Settings, experiments and exports, with real Python."""

import json
from xml.etree.ElementTree import fromstring

import pytest
from playwright.sync_api import expect

from statelab.authoring.catalog import BUILT_IN, LABS_FOLDER
from statelab.course.content import read_content
from tests.browser.pages import LabPage
from tests.cli.conftest import command  # noqa: F401

CHANGES = {
    "counter": [
        {"policy": "last_write_wins", "delta_a": -5, "compensate": True},
        {"workers": 4, "rounds": 4, "delta_b": 7, "delta_c": 99, "delta_d": -99, "history": False},
        {"policy": "compare_and_swap", "retry": False, "history": True, "checkpoint_every": 20},
        {"replay": False, "crash": False},
    ],
    "researchers": [
        {"write": "append", "first": "b", "findings_a": 6},
        {"merge": "reducer", "execution": "sequential", "findings_b": 1},
        {"keys": "distinct", "merge": "reject"},
    ],
    "trip": [{"strategy": "ownership"}, {"strategy": "rebase"}],
}


@pytest.fixture
def run(command):  # noqa: F811
    """What `statelab run` prints."""
    return lambda *words: command("run", *words).stdout


@pytest.mark.pyodide
@pytest.mark.parametrize("name", CHANGES)
def test_an_export_equals_the_commands_and_nothing_leaves_the_site(new_page, site, run, name):
    lab = LabPage(new_page(reduced_motion="reduce"))
    requests = []
    lab.page.context.on("request", lambda request: requests.append(request.url))
    lab.page.goto(f"{site}{name}.html")
    lab.expect(engine="ready")
    assert lab.export() == run(name, "--json")

    params = {}
    if name == "trip":
        lab.go_to(3)
        lab.page.get_by_role("textbox", name="Sail note").fill("Chapéu ☀️")
        edit = {"after": 3, "action": "set", "path": "/activities/1/note", "value": "Chapéu ☀️"}
        params["edits"] = json.dumps([edit | {"claim": True}])
    for change in CHANGES[name]:
        lab.set(**change)
        params |= change
        assert lab.export() == run(name, *(f"{k}={v}" for k, v in params.items()), "--json")

    words = [f"{k}={v}" for k, v in params.items()]
    lab.go_to("end")
    lab.press("Share")
    picture = lab.download("Save the diagram")
    assert picture == run(name, *words, "--svg")
    assert fromstring(picture).get("width")
    if name == "trip":
        lab.press("Share")
        assert lab.download("Save as AG-UI") == run(name, *words, "--export", "agui")

    assert any(url.endswith(".wasm") for url in requests)
    assert [url for url in requests if not url.removeprefix("blob:").startswith(site)] == []


def test_a_chosen_schedule_is_announced_and_can_be_dropped_alone(open_lab):
    lab = open_lab("counter#workers=3&schedule=c,b&step=1")
    expect(lab.sentence).to_contain_text("Worker C reads")
    lab.press("Use the default schedule")
    expect(lab.page.locator(".chosen-order")).to_be_hidden()
    lab.page.wait_for_url(lambda url: "workers=3" in url and "schedule" not in url)


def test_wrong_values_idle_settings_and_reset(open_lab, run):
    lab = open_lab("counter#policy=last_write_wins&step=4", reduced_motion="reduce")
    retry, workers = lab.page.locator("[name=retry]"), lab.page.locator("[name=workers]")
    expect(retry).to_be_disabled()
    expect(retry).to_have_accessible_description(
        "Without it, a refused increment is dropped. Only for compare-and-swap."
    )

    lab.set(workers=9)
    expect(lab.page.locator("[data-setting=workers]")).to_contain_text("whole number from 2 to 4")
    expect(workers).to_have_attribute("aria-invalid", "true")
    lab.expect(step=4, verdict="updates_lost")

    workers.fill("")
    workers.press_sequentially("3")
    workers.press("Home")
    expect(lab.page.locator("#stage .lanes")).to_contain_text("Worker C")
    expect(workers).not_to_have_attribute("aria-invalid", "true")
    expect(workers).to_be_focused()

    lab.press("Next")
    lab.press("Restart")
    expect(workers).to_have_value("3")
    lab.press("Reset settings")
    lab.expect(verdict="all_kept")
    expect(workers).to_have_value("2")
    expect(retry).to_be_enabled()

    lab.press("Export replay JSON")
    lab.press("Show as text")
    expect(lab.page.get_by_role("dialog").get_by_role("textbox")).to_have_value(
        run("counter", "--json").decode()
    )


@pytest.mark.parametrize("name", CHANGES)
@pytest.mark.thorough
def test_every_experiment_loads_with_no_python(open_lab, name):
    lab = open_lab(name, python=False, reduced_motion="reduce")
    model = BUILT_IN.lab(name)
    for number, experiment in enumerate(read_content(LABS_FOLDER / name, model).experiments):
        listed = lab.page.locator(".experiments a").filter(has_text=experiment.question)
        if number % 2:
            lab.page.get_by_role("link", name="Then try").click()
        else:
            lab.open_experiment(experiment.question)
        expect(listed).to_have_attribute("aria-current", "true")
        lab.expect(step=0, verdict=experiment.run(model).outcome.verdict)
        prompt = lab.page.locator(".prompt:visible")
        assert experiment.question in prompt.inner_text()
        assert experiment.answer not in prompt.inner_text()
        lab.page.keyboard.press("End")
        assert experiment.answer in prompt.inner_text()
