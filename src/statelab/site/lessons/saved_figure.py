"""A run as one HTML file that plays offline, with no Python."""

from statelab.draw.scene import titled_figure
from statelab.draw.scene_data import FigureScene
from statelab.draw.timeline_view import TimelineView
from statelab.draw.view import View
from statelab.site.manifest import Manifest
from statelab.site.templating import script_json, templates

_GAP = "THE-SCENE-GOES-HERE"


def figure_html(view: TimelineView) -> str:
    """The file that a lab page's Share menu saves. A program has no page, and keeps its code."""
    is_program = isinstance(view, View) and view.lab.program_text is not None
    return scene_html(titled_figure(view, with_code=is_program))


def scene_html(scene: FigureScene) -> str:
    return str(script_json(scene)).join(page_around_scene())


def page_around_scene() -> list[str]:
    """The text before the scene's JSON, and after it. A lab page's Share menu joins them too."""
    manifest = Manifest.load()
    style, script = (manifest.path(f"figure.{kind}").read_text("utf-8") for kind in ("css", "js"))
    page = templates().get_template("figure.html").render(style=style, script=script, gap=_GAP)
    return page.split(_GAP)
