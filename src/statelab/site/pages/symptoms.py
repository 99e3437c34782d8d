"""symptoms/index.html, which leads from what a developer sees to a lab and its fix."""

from statelab.site.links import fragment
from statelab.site.site import SYMPTOMS, Site


def add_to(site: Site) -> None:
    if any(href == SYMPTOMS for href, _, _ in site.tools):
        site.add_page(
            SYMPTOMS,
            template="symptoms.html",
            script="symptoms",
            title="Symptoms",
            description="What goes wrong in agent systems that share state, why, and the fix.",
            runs={name: _runs(site, name) for name in site.contents},
        )


def _runs(site: Site, name: str) -> dict[str, str]:
    """The fragment of each experiment."""
    lab, experiments = site.catalog.lab(name), site.contents[name].experiments
    return {e.id: fragment(e.run(lab), experiment=e.id) for e in experiments}
