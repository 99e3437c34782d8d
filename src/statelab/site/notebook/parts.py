"""The pieces of an output. Their styles are inline, and their text takes the notebook's colour."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from markupsafe import Markup

from statelab.core.errors import StatelabError
from statelab.draw.markup import Child, html, tag
from statelab.draw.scene_data import FigureScene
from statelab.site.lessons.saved_figure import scene_html
from statelab.site.manifest import Manifest

#: For each severity, a colour that shows on a light page and on a dark one.
COLOURS = {"loss": "#d93f4c", "warning": "#b97d12", "good": "#2f9650"}


def headline(severity: str, heading: str, words: str = "") -> Element:
    style = f"border-left:4px solid {COLOURS[severity]};padding-left:8px;margin:6px 0"
    return tag("p", tag("strong", heading), words and f". {words}", style=style)


def note(*words: Child) -> Element:
    return tag("p", words, style="margin:6px 0;font-size:90%")


def table(headings: Sequence[str], rows: Iterable[Sequence[Child]], figures: int = 0) -> Element:
    """Draw a table. The last `figures` columns hold numbers."""

    def row(name: str, cells: Sequence[Child]) -> Element:
        sides = ["left"] * (len(cells) - figures) + ["right"] * figures
        styled = zip(cells, (f"text-align:{side};padding:3px 8px" for side in sides), strict=True)
        return tag("tr", (tag(name, cell, style=style) for cell, style in styled))

    head, body = tag("thead", row("th", headings)), tag("tbody", (row("td", r) for r in rows))
    return tag("table", head, body, style="margin:8px 0;table-layout:auto")


def still(svg: str, description: str) -> str:
    return _image(svg, description, Markup())


def figure(svg: str, description: str, scene: FigureScene) -> str:
    """The still picture, which web/src/pages/notebook.ts replaces with the live one.

    The script and the page are attributes, which a sanitiser drops and never shows as text. They
    need no id, so one output can be shown twice.
    """
    try:
        page, script = scene_html(scene), Manifest.load().path("notebook.js").read_text("utf-8")
    except StatelabError as error:
        return still(svg, description) + html(note(str(error)))
    return _image(svg, description, Markup(' onload="{}" data-page="{}"').format(script, page))


def _image(svg: str, description: str, more: Markup) -> str:
    # A long run scrolls, since it could not be read if it shrank to fit.
    image = Markup(
        '<div style="position:relative;overflow-x:auto">'
        '<img class="jp-mod-unconfined" style="max-width:none" '
        'src="data:image/svg+xml;base64,{}" alt="{}"{}></div>'
    )
    return str(image.format(b64encode(svg.encode()).decode(), description, more))
