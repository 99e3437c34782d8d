"""Make every file of the site, in memory, so that a mistake leaves nothing half written."""

from importlib import import_module
from pkgutil import iter_modules

from statelab.authoring.catalog import Catalog
from statelab.course.outline import Outline
from statelab.site import pages
from statelab.site.site import Site
from statelab.site.templating import TEMPLATES


def build_site(catalog: Catalog, outline: Outline | None = None) -> dict[str, bytes]:
    return site_files(Site(catalog, outline))


def site_files(site: Site) -> dict[str, bytes]:
    for module in iter_modules(pages.__path__):
        if module.name not in site.left_out:
            import_module(f"{pages.__name__}.{module.name}").add_to(site)
    return site.files | {
        "icon.svg": (TEMPLATES / "icon.svg").read_bytes(),
        "licences.txt": site.manifest.path("licences.txt").read_bytes(),
        # Without this, GitHub Pages drops every file whose name starts with an underscore.
        ".nojekyll": b"",
    }
