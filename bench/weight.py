"""What a page needs before it can be stepped, and whether a lesson moves as it loads."""

import re
from collections.abc import Iterator, Mapping

from bench.host import Host, Row, cold_page, gzipped
from statelab.authoring.folders import open_catalog
from statelab.core.runner import play, set_up
from statelab.site.build import build_site
from statelab.site.lessons.saved_figure import figure_html

#: Adds up every layout shift, even one that follows a click.
SHIFTS = """
window.shifted = 0;
new PerformanceObserver((list) => {
  for (const shift of list.getEntries()) shifted += shift.value;
}).observe({ type: "layout-shift", buffered: true });
"""


def measure() -> list[Row]:
    catalog = open_catalog()
    site = build_site(catalog)
    needed = {lab: _first_view(site, f"{lab}.html") for lab in catalog}
    plain = max((sum(map(len, files)), lab) for lab, files in needed.items())
    packed = max((sum(len(gzipped(f)) for f in files), lab) for lab, files in needed.items())
    views = {lab: catalog.view(lab)(play(set_up(catalog.lab(lab), {}))) for lab in catalog}
    saved = max((len(gzipped(figure_html(view).encode())), lab) for lab, view in views.items())
    shift, where = max(_shifts(site, list(catalog)))
    return [
        ("Needed to step the largest lab page or lesson, gzipped", _size(*packed), "120 KB"),
        ("The same, uncompressed", _size(*plain), "500 KB"),
        ("The largest default run as one file, gzipped", _size(*saved), "60 KB"),
        (
            "The most that a lesson shifts as it loads",
            f"{shift:g}" + f" ({where})" * (shift > 0),
            "0",
        ),
    ]


def _size(size: int, lab: str) -> str:
    return f"{size / 1e3:.0f} KB ({lab})"


def _first_view(site: Mapping[str, bytes], page: str) -> list[bytes]:
    linked = re.findall(r'(?:src|href)="(assets/[^"]+)"', site[page].decode())
    return [site[path] for path in [page, *linked]]


def _shifts(site: Mapping[str, bytes], labs: list[str]) -> Iterator[tuple[float, str]]:
    """Over a slow line, until the reader has scrolled past every figure."""
    without_python = {path: data for path, data in site.items() if "/worker." not in path}
    with Host(without_python, bits_a_second=2e6) as host, cold_page() as page:
        page.add_init_script(SHIFTS)
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            for lab in labs:
                page.goto("about:blank")
                page.goto(f"{host.url}{lab}.html#ui.tab=learn")
                for figure in page.locator("[data-figure]").all():
                    figure.scroll_into_view_if_needed()
                page.wait_for_timeout(300)
                yield page.evaluate("shifted"), f"{lab}, {width} px"
