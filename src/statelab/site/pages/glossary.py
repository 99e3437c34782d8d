"""glossary.html"""

from statelab.authoring.catalog import LABS_FOLDER
from statelab.site.lesson import render_lesson
from statelab.site.site import Site


def add_to(site: Site) -> None:
    site.add_page(
        "glossary.html",
        "glossary.html",
        script="text",
        title="Glossary · statelab",
        description="The terms that statelab's labs use.",
        terms=render_lesson(LABS_FOLDER / "glossary.md"),
    )
