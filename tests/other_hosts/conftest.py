"""The browser tests' Chromium, and a site of one lab."""

import pytest

from statelab.course.outline import open_course
from statelab.site.build import build_site
from tests.browser.conftest import browser, new_page, page, serve, site, stand_in  # noqa: F401
from tests.small_site import course_of


@pytest.fixture(scope="session")
def site_files(tmp_path_factory):
    return build_site(*open_course(course_of(tmp_path_factory.mktemp("course"), "counter")))
