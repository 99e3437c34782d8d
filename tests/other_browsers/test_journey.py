"""The main journey: play, change a setting, take over, export, explore, and embed."""

from selenium.webdriver.common.keys import Keys

import statelab
from tests.browser.course_page import PlainServer, course_files, element, frame


def test_the_counter(reader, site):
    reader.driver.get(f"{site}index.html")
    reader.look("home")
    reader.click("[aria-controls=labs-menu]")
    reader.click("nav a[href^='counter.html']")
    reader.click("#run-tab")
    reader.click("[data-control=next]")
    reader.expect(step=1, engine="ready")
    reader.click("label:has([value=last_write_wins])")
    reader.find("[name=workers]").send_keys(Keys.ARROW_UP)
    reader.until("location.hash.includes('workers=3')")
    params = {"policy": "last_write_wins", "workers": 3}
    assert reader.replay() == statelab.run("counter", params).to_json()

    reader.click("[data-control=restart]")
    reader.click("[data-take-over]")
    reader.click(".choices button[value='3']")
    reader.expect(step=1)
    chosen = statelab.run("counter", params, ["c"])
    assert reader.replay() == chosen.to_json()
    reader.find("[data-control=next]").send_keys(Keys.END)
    reader.find(".banner .verdict:not(.waiting)")
    reader.look("counter")

    reader.click("[data-tab=explore]")
    reader.until("document.querySelector('#explore-panel [role=status]').textContent")
    reader.look("every-schedule")


def test_the_researchers_play_to_the_end(reader, site):
    reader.driver.get(f"{site}researchers.html")
    reader.find(".speed select").send_keys("8")
    reader.click("[data-control=play]")
    reader.find(".banner .verdict.loss")
    reader.look("researchers")


def test_typing_in_the_trip(reader, site):
    reader.driver.get(f"{site}trip.html#strategy=rebase&step=2")
    reader.expect(step=2, engine="ready")
    reader.find("[data-field]").send_keys(" à deux")
    reader.until("decodeURIComponent(location.hash).includes('à deux')")
    reader.look("trip")
    assert "à deux" in reader.replay()


def test_embeds_on_another_origin(reader, site, tmp_path):
    sandbox = 'sandbox="allow-scripts" width="360" height="600"'
    body = element(site, 'lab="counter" workers="3"') + frame(site, "counter#rounds=1", sandbox)
    for name, content in course_files(body).items():
        (tmp_path / name).write_bytes(content)
    driver = reader.driver
    with PlainServer(tmp_path, {}) as server:
        driver.get(server.url)
        reader.until("events.some((event) => event.type === 'ready')")
        replay = "document.querySelector('state-lab').replay().then(arguments[0])"
        assert driver.execute_async_script(replay) == (
            statelab.run("counter", {"workers": 3}).to_json()
        )
        driver.execute_script("document.querySelector('state-lab').setAttribute('step', 999)")
        reader.until("events.some((event) => event.type === 'finished')")
        reader.until("document.querySelector('state-lab').offsetHeight > 700")
        reader.look("element")

        sandboxed = reader.find("body > iframe")
        driver.execute_script("arguments[0].scrollIntoView()", sandboxed)
        driver.switch_to.frame(sandboxed)
        reader.click(".cover button")
        reader.expect(engine="ready")
        driver.switch_to.default_content()
        reader.look("sandbox")
