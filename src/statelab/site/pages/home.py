"""index.html"""

from statelab.core.runner import play, set_up
from statelab.draw.markup import html
from statelab.draw.still import thumbnail
from statelab.site.links import fragment
from statelab.site.site import Site


def add_to(site: Site) -> None:
    site.add_page(
        "index.html",
        template="home.html",
        script="home",
        title="statelab: shared state in agent systems",
        description="Interactive labs on lost updates, recovery and conflicts in agent systems.",
        cards=[_card(site, name) for name in site.contents],
    )


def _card(site: Site, name: str) -> dict[str, object]:
    content, lab = site.contents[name], site.catalog.lab(name)
    opening = next((e for e in content.experiments if e.id == content.opening), None)
    run = opening.run(lab) if opening else play(set_up(lab, {}))
    link = f"#{fragment(run, experiment=opening.id)}" if opening else ""
    diagram = site.catalog.view(name)(run).diagram()
    picture = thumbnail(diagram, f"A finished run. {lab.verdicts[run.outcome.verdict].label}.")
    return {"lab": name, "href": f"{name}.html{link}", "content": content, "picture": html(picture)}
