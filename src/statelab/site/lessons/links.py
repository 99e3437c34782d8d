"""Follow a lesson's links into the site, so that a learner never meets a dead one."""

import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from statelab.authoring.catalog import LABS_FOLDER
from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.core.parsing import read_schedule
from statelab.core.runner import play, set_up
from statelab.site.lessons.markdown import render_terms
from statelab.site.site import Site


def check_link(site: Site, lab_id: str, written: str, lesson: Path) -> bool:
    """Whether to keep the link. A mistake is refused, but not a link to what a course left out."""
    address = urlsplit(written)
    page = address.path or f"{lab_id}.html"
    # Any other address may lead to a file that the author publishes beside the site.
    if address.scheme or address.netloc or not re.fullmatch(r"[^/]+\.html", page):
        return True
    name = page.removesuffix(".html")
    if name in site.left_out:
        return False
    try:
        with at(f"{lesson}, link {quote(written)}"):
            _follow(site, page, address.fragment)
    except StatelabError:
        # A built-in lesson cannot know what an added folder has replaced or removed.
        layers = site.catalog.layers(name) if name in site.contents else []
        if lesson.is_relative_to(LABS_FOLDER) and any(f.parent != LABS_FOLDER for f in layers):
            return False
        raise
    return True


def _follow(site: Site, page: str, fragment: str) -> None:
    name = page.removesuffix(".html")
    if page not in site.pages:
        hint = f"{suggest(page, site.pages)} For a page of your own, start the link with ./"
        raise StatelabError(f"The site has no such page. {hint}")
    if name == "glossary" and fragment and "=" not in fragment:
        if (term := unquote(fragment)) not in (terms := _terms(site)):
            raise StatelabError(f"The glossary has no such term. {suggest(term, terms)}")
    elif name in site.contents and "=" in fragment:
        _open_run(site, name, fragment)


@lru_cache(maxsize=1)
def _terms(site: Site) -> list[str]:
    return sorted({term for file in site.catalog.glossaries() for term in render_terms(file)})


def _open_run(site: Site, lab_id: str, fragment: str) -> None:
    pairs = {name.strip().lower(): value for name, value in parse_qsl(fragment)}
    content = site.contents[lab_id]
    for kind, entries in (("experiment", content.experiments), ("challenge", content.challenges)):
        ids, named = [entry.id for entry in entries], pairs.get(f"ui.{kind}")
        if named is not None and named not in ids:
            hint = suggest(named, ids) if ids else "Add it to lab.toml."
            raise StatelabError(f"{lab_id} has no such {kind}. {hint}")
    schedule = read_schedule(pairs.pop("schedule", None))
    params = {k: v for k, v in pairs.items() if k != "step" and not k.startswith("ui.")}
    play(set_up(site.catalog.lab(lab_id), params), schedule)
