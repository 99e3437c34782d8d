"""What a reader does, in WebDriver's terms."""

from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.pages import PATIENCE_MS


class Reader:
    def __init__(self, driver, screenshots):
        self.driver = driver
        self.screenshots = screenshots
        driver.set_script_timeout(PATIENCE_MS / 1000)

    def wait(self, condition, what):
        wait = WebDriverWait(self.driver, PATIENCE_MS / 1000, 0.1, [StaleElementReferenceException])
        return wait.until(lambda _: condition(), f"Still waiting for {what}")

    def find(self, selector):
        def shown():
            found = self.driver.find_elements(By.CSS_SELECTOR, selector)
            return next((element for element in found if element.is_displayed()), None)

        return self.wait(shown, selector)

    def click(self, selector):
        self.find(selector).click()

    def read(self, selector, words):
        self.wait(lambda: words in self.find(selector).text, f"{words!r} in {selector}")

    def until(self, expression):
        return self.wait(lambda: self.driver.execute_script(f"return {expression}"), expression)

    def expect(self, **attributes):
        marks = "".join(f'[data-{name}="{value}"]' for name, value in attributes.items())
        self.find(f"[data-lab]{marks}:not(.waiting)")

    def replay(self):
        self.click("[data-share]")
        self.click("#share [data-text]")
        text = self.find("#as-text textarea").get_property("value")
        self.click("#as-text .primary")
        return text

    def look(self, name):
        self.screenshots.mkdir(parents=True, exist_ok=True)
        self.driver.save_screenshot(self.screenshots / f"{name}.png")
