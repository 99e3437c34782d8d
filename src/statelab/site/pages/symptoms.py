"""symptoms/index.html, which leads from what a developer sees to a lab and its fix."""

import re
from urllib.parse import quote as percent_encode

from statelab.core.errors import StatelabError, quote, suggest
from statelab.course.content import Symptom
from statelab.site.lessons.lesson import lab_lesson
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
            lesson_on=lambda lab, symptom: _lesson_on(site, lab, symptom),
        )


def _lesson_on(site: Site, lab: str, symptom: Symptom) -> str:
    """The address of the part of a lesson that explains a symptom."""
    if symptom.section is None:
        return site.lesson_of(lab)
    places = re.findall(r'<(?:h\d|figure|span) id="([^"]+)"', lab_lesson(site, lab).markup)
    if symptom.section in places:
        return f"{lab}.html#{percent_encode(symptom.section)}"
    if site.catalog.layers(lab)[1:]:  # An added folder may have replaced the lesson.
        return site.lesson_of(lab)
    raise StatelabError(
        f"{lab}/lab.toml, symptom {quote(symptom.title)}: The lesson has no section "
        f"{quote(symptom.section)}. {suggest(symptom.section, places)}"
    )


def _runs(site: Site, name: str) -> dict[str, str]:
    """The fragment of each experiment."""
    lab, experiments = site.catalog.lab(name), site.contents[name].experiments
    return {e.id: fragment(e.run(lab), experiment=e.id) for e in experiments}
