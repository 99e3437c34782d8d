"""glossary.html, from the shared glossary.md and that of each lab."""

from statelab.site.lessons.lesson import glossary_terms
from statelab.site.site import Site


def add_to(site: Site) -> None:
    terms: dict[str, str] = {}
    for file in site.catalog.glossaries():
        terms |= glossary_terms(site, file)
    site.add_page(
        "glossary.html",
        script="text",
        title="Glossary",
        description="The terms that statelab's labs use.",
        terms="".join(terms[name] for name in site.terms),
    )
