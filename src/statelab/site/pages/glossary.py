"""glossary.html, from the shared glossary.md and that of each lab."""

from statelab.site.lessons.lesson import glossary_terms
from statelab.site.site import Site
from statelab.site.wording import ENGLISH


def add_to(site: Site) -> None:
    terms: dict[str, str] = {}
    for file in site.catalog.glossaries():
        language = site.language_of(file)
        for name, markup in glossary_terms(site, file).items():
            terms[name] = (
                f'<div lang="{language}">{markup}</div>' if language != ENGLISH else markup
            )
    site.add_page(
        "glossary.html",
        script="text",
        title="Glossary",
        description="The terms that statelab's labs use.",
        terms="".join(terms[name] for name in sorted(terms)),
    )
