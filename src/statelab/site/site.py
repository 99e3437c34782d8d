"""A site in the making: what its pages need, and the files that they have added so far."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from statelab.authoring.catalog import Catalog
from statelab.course.content import content_of
from statelab.site.checks import check_added_labs
from statelab.site.lesson import render_terms
from statelab.site.manifest import Download, Manifest

_PACKAGED = Path(__file__).parent / "templates"
TEMPLATES = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3] / "web" / "templates"


#: The pages that are not labs: the address, the label and the purpose of each.
TOOLS = (
    ("workbench.html", "Workbench", "Write your own policy in Python, and test every schedule."),
    ("compare.html", "Compare", "Open two replay files, and see where their runs part."),
    ("inspect.html", "Inspector", "Find lost updates in your own ADK, LangGraph or AG-UI run."),
    ("glossary.html", "Glossary", "Every term that the labs use, in a sentence or two."),
)


class Site:
    tools = TOOLS

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.manifest = Manifest.load()
        check_added_labs(catalog)
        self.contents = {name: content_of(catalog, name) for name in catalog}
        self.terms = sorted({term for file in catalog.glossaries() for term in render_terms(file)})
        # An added lab may import any standard module, so it needs the whole library.
        runtime = self.manifest.runtimes["full" if catalog.added else "lean"]
        labs = runtime.labs | {
            name: Download.zip_of(f"lab-{name}", package.contents())
            for name, package in catalog.added.items()
        }
        #: The Python that lab pages start.
        self.runtime = runtime.with_labs({name: labs[name] for name in catalog})
        #: Every file of the site, by its path.
        self.files = {f"assets/{file.name}": file.read() for file in self.runtime.downloads()}
        self._templates = Environment(
            loader=FileSystemLoader(TEMPLATES),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        compact = {"separators": (",", ":"), "ensure_ascii": False}
        self._templates.policies["json.dumps_kwargs"] = compact

    def add_page(self, path: str, *, script: str, template: str = "", **context: object) -> None:
        """Render a page whose script and style come from web/src/pages/`script`.ts."""
        text = self._templates.get_template(template or path).render(
            site=self, path=path, root="../" * path.count("/"), script=script, **context
        )
        self.files[path] = text.encode()

    def asset(self, logical_name: str) -> str:
        """Add a bundled file to the site, and give its path."""
        source = self.manifest.path(logical_name)
        path = f"assets/{source.name}"
        if path not in self.files:
            self.files[path] = source.read_bytes()
        return path

    def navigation(self) -> Sequence[Sequence[tuple[str, str]]]:
        labs = [(f"{name}.html", content.title) for name, content in self.contents.items()]
        return labs, [(href, label) for href, label, _ in TOOLS]
