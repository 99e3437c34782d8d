"""A site as a SCORM 1.2 package."""

from collections.abc import Iterable

from statelab.draw.markup import tag, xml
from statelab.site.build import site_files
from statelab.site.manifest import Download
from statelab.site.pages.launch import LAUNCH
from statelab.site.site import Site

MANIFEST = "imsmanifest.xml"
_NAMESPACES = {
    "xmlns": "http://www.imsproject.org/xsd/imscp_rootv1p1p2",
    "xmlns:adlcp": "http://www.adlnet.org/xsd/adlcp_rootv1p2",
}
#: These files serve static hosts, other people's pages and other programs.
_NOT_NEEDED = {".nojekyll", "cell.js", "replay.schema.json"}


def scorm_zip(site: Site) -> bytes:
    files = {path: data for path, data in site_files(site).items() if path not in _NOT_NEEDED}
    manifest = _manifest(site.name, files).encode()
    return Download.zip_of("package", {MANIFEST: manifest, **files}).read()


def _manifest(name: str, paths: Iterable[str]) -> str:
    """Write the manifest.

    Its identifiers never change, so that an updated package keeps its learners' progress.
    """
    title = tag("title", name[:200])
    item = tag("item", title, identifier="course", identifierref="site")
    resource = tag(
        "resource",
        (tag("file", href=path) for path in paths),
        identifier="site",
        type="webcontent",
        href=LAUNCH,
        **{"adlcp:scormtype": "sco"},
    )
    manifest = tag(
        "manifest",
        tag("metadata", tag("schema", "ADL SCORM"), tag("schemaversion", "1.2")),
        tag("organizations", tag("organization", title, item, identifier="all"), default="all"),
        tag("resources", resource),
        identifier="statelab",
        **_NAMESPACES,
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml(manifest)}'
