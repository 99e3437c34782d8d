"""Firefox and WebKit, as the system ships them, driven through WebDriver."""

import shutil
from pathlib import Path

import pytest
from selenium import webdriver

from statelab.course.outline import open_course
from statelab.site.build import build_site
from statelab.site.output import write_site
from tests.browser.course_page import PlainServer
from tests.other_browsers.reader import Reader
from tests.small_site import course_of

SCREENSHOTS = Path(__file__).parents[2] / ".cache" / "screenshots"


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    course = course_of(tmp_path_factory.mktemp("course"), "researchers", "counter", "trip")
    write_site(build_site(*open_course(course)), folder)
    with PlainServer(folder, {"Access-Control-Allow-Origin": "*"}) as server:
        yield server.url


@pytest.fixture(scope="session", params=[webkit, firefox], ids=lambda start: start.__name__)
def reader(request):
    name = request.param.__name__
    with request.param() as driver:
        print(f"\n{name} {driver.capabilities['browserVersion']}, screenshots in {SCREENSHOTS}")
        driver.set_window_size(1280, 960)
        yield Reader(driver, SCREENSHOTS / name)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except Exception:
        item.funcargs["reader"].look(f"failed-{item.originalname}")
        raise
