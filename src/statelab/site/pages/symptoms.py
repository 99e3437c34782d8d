"""symptoms/index.html, which leads from what a developer sees to a lab and its fix."""

import re
from typing import NamedTuple
from urllib.parse import quote as percent_encode

from statelab.core.errors import StatelabError, quote, suggest
from statelab.course.content import Symptom
from statelab.site.lessons.lesson import lab_lesson
from statelab.site.links import fragment
from statelab.site.site import SYMPTOMS, Site


class ExampleSymptom(NamedTuple):
    """A symptom that one of the playground's examples shows, and its twin mends."""

    example: str
    title: str
    cause: str
    fix: str


EXAMPLE_SYMPTOMS = (
    ExampleSymptom(
        "token_refresh",
        "A token refresh fails with invalid_grant, and the user is signed out",
        "Two calls both saw that the token had expired, and both sent the same refresh token. "
        "The server accepts a refresh token only once.",
        "Take a lock, and check the expiry inside it. The second call then finds the new token.",
    ),
    ExampleSymptom(
        "connection",
        "A client opens two connections or sessions, and one is never closed",
        "The connection is created on first use. Two first calls both found none, and both "
        "waited for a new one. The second replaced the first.",
        "Hold one lock from the check until the connection is stored, or connect at start-up.",
    ),
)


def add_to(site: Site) -> None:
    if any(href == SYMPTOMS for href, _, _ in site.tools):
        site.add_page(
            SYMPTOMS,
            template="symptoms.html",
            script="symptoms",
            title="Symptoms",
            description="What goes wrong in agent systems that share state, why, and the fix.",
            examples=EXAMPLE_SYMPTOMS,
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
