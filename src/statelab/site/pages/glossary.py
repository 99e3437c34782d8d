"""glossary.html, from the shared glossary.md and that of each lab."""

from pathlib import Path

from statelab.core.errors import at
from statelab.site.lab_lesson import add_picture
from statelab.site.lesson import render_terms
from statelab.site.lesson_links import check_link
from statelab.site.site import Site


def add_to(site: Site) -> None:
    terms = {name: html for file in site.glossaries for name, html in _terms(site, file).items()}
    site.add_page(
        "glossary.html",
        "glossary.html",
        script="text",
        title="Glossary · statelab",
        description="The terms that statelab's labs use.",
        terms="".join(terms[name] for name in site.terms),
    )


def _terms(site: Site, file: Path) -> dict[str, str]:
    def link(address: str) -> str:
        check_link(site, "glossary", address, file)
        return address

    def picture(address: str) -> str:
        with at(file):
            return add_picture(site, address, [file.parent])

    return render_terms(file, {"a": link, "img": picture})
