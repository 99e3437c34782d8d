"""index.html"""

from statelab.core.runner import play, set_up
from statelab.draw.markup import html
from statelab.draw.teaser import teaser
from statelab.draw.things import Things
from statelab.site.site import Site


def add_to(site: Site) -> None:
    site.add_page(
        "index.html",
        template="home.html",
        script="home",
        description="Interactive labs on lost updates, recovery and conflicts in agent systems.",
        pictures={name: _picture(site, name) for name in site.contents},
    )


def _picture(site: Site, name: str) -> str:
    content, lab = site.contents[name], site.catalog.lab(name)
    opening = next((e for e in content.experiments if e.id == content.opening), None)
    run = opening.run(lab) if opening else play(set_up(lab, {}))
    view = site.catalog.view(name)(run)
    if view.timeline.things:
        return html(Things(view.timeline, view.tone).teaser())
    return html(teaser(view.diagram(), "The first steps of a run."))
