"""A lesson and the playground, as a newcomer meets them."""

from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from tests.browser.test_figures import USE_EVERY_FIGURE

#: PyScript keeps its editor in a shadow root.
EDITOR = """document.querySelector(".editor .field").shadowRoot?.querySelector(".cm-content")"""


def test_a_lesson(reader, site):
    reader.driver.get(f"{site}index.html")
    reader.click("[aria-controls=labs-menu]")
    reader.click("nav a[href^='counter.html']")
    guess, drag, by_hand = "#the-counter", "#slow-call", "#by-hand"
    reader.find(f"{guess}[data-step='2']")
    reader.look("learn")

    reader.find(f"{guess} .guesses input").send_keys("6", Keys.ENTER)
    reader.read(f"{guess} .reply", "You said 6")
    reader.find(f"{guess} [data-control=next]").send_keys(Keys.END)
    reader.read(f"{guess} .reply", "The answer: 4")
    reader.look("learn-guess")

    # The slider is transparent, so WebDriver does not count it as shown.
    reader.find(f"{drag} .rail.ready").find_element(By.TAG_NAME, "input").send_keys(Keys.HOME)
    reader.read(f"{drag} .sentence", "A committed before B read")

    for step, worker in enumerate("abbaabb", 2):
        reader.click(f"{by_hand} [data-move][value={worker}]")
        reader.find(f"{by_hand}[data-step='{step}']")
    reader.read(f"{by_hand} .reply", "No two thick lines overlap")
    reader.look("learn-by-hand")

    heights = reader.driver.execute_async_script(f"({USE_EVERY_FIGURE})().then(arguments[0])")
    assert len(heights) > 3
    assert [seen for seen in heights if len(seen) > 1] == []


def test_the_playground(reader, site):
    panel = ".playground"
    reader.driver.get(f"{site}workbench.html#example=lost_update")
    editor = reader.until(EDITOR)
    reader.click(f"{panel} .actions [data-run]")
    reader.read(f"{panel} .result", "64 of 70 schedules fail")
    reader.read(f"{panel} .banner", "An update was lost")
    reader.until(f"{EDITOR}.querySelector('.cm-lit')")
    reader.look("playground")

    reader.click(f"{panel} [data-control=restart]")
    reader.click(f"{panel} [data-take-over]")
    reader.click(f"{panel} .choices button[value='2']")
    reader.read(f"{panel} .sentence", "B reads total")
    reader.look("playground-take-over")

    reader.driver.execute_script("arguments[0].focus()", editor)
    keys = ActionChains(reader.driver)
    keys.key_down(Keys.CONTROL).send_keys(Keys.END).key_up(Keys.CONTROL).send_keys("oops")
    keys.key_down(Keys.CONTROL).send_keys(Keys.ENTER).key_up(Keys.CONTROL).perform()
    reader.read(f"{panel} .result", "oops")
    reader.look("playground-mistake")

    reader.click(f"{panel} option[value=lost_update_fixed]")
    reader.click(f"{panel} .actions [data-run]")
    reader.read(f"{panel} .result", "schedules pass")
