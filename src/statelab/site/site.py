"""A site that is being built: what its pages need, and the files that they have added so far."""

import json
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup

from statelab.authoring.catalog import BUILT_IN, LABS_FOLDER, Catalog
from statelab.course.content import content_of
from statelab.course.outline import Outline
from statelab.site.checks import check_added_labs
from statelab.site.manifest import Download, Manifest
from statelab.site.templating import templates
from statelab.site.wording import ENGLISH, prose

SYMPTOMS = "symptoms/index.html"  # This page is in a folder, so that a lab may still have this id.
#: The pages that are not labs: the address, the label and the purpose of each.
TOOLS = (
    (SYMPTOMS, "Symptoms", "Start from what went wrong, and find its lab and its fix."),
    ("workbench.html", "Playground", "Paste your asyncio code, and check every schedule of it."),
    ("compare.html", "Compare files", "Open two replay files, and see where their runs part."),
    ("inspect.html", "Inspector", "Find lost updates in your own ADK, LangGraph or AG-UI run."),
    ("glossary.html", "Glossary", "Every term that the labs use, in a sentence or two."),
)


class Site:
    def __init__(
        self, catalog: Catalog, outline: Outline | None = None, *, is_package: bool = False
    ) -> None:
        self.catalog = catalog
        self.outline = outline = outline or Outline()
        self.name = outline.title or "statelab"
        self.parts = outline.parts_of(catalog)
        #: Whether this is a SCORM package, which a course system serves behind its login.
        self.is_package = is_package
        #: The built-in labs and other pages that this site does not have.
        self.left_out = BUILT_IN.keys() - catalog.keys()
        if is_package:
            self.left_out.add("embed")
        self.manifest = Manifest.load()
        check_added_labs(catalog)
        self.contents = {name: content_of(catalog, name) for name in catalog}
        self.marked = outline.marked_in(self.contents)
        self.is_partly_marked = self.marked != Outline().marked_in(self.contents)
        has_symptoms = any(content.symptoms for content in self.contents.values())
        absent = [f"{name}.html" for name in self.left_out] + ([] if has_symptoms else [SYMPTOMS])
        self.tools = [tool for tool in TOOLS if tool[0] not in absent]
        #: The addresses that a link may lead to.
        self.pages = [
            "index.html",
            *(f"{name}.html" for name in catalog),
            *(t[0] for t in self.tools),
        ]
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
        self.logo = ""
        if outline.logo:
            logo = Path(outline.logo)
            self.logo = self.add_asset(f"logo{logo.suffix}", logo.read_bytes())
        style = self._course_style()
        self.style = style and self.add_asset("course.css", style.encode())

    def add_page(self, path: str, *, script: str, template: str = "", **context: object) -> None:
        """Render a page whose script and style come from web/src/pages/`script`.ts."""
        text = (
            templates()
            .get_template(template or path)
            .render(site=self, path=path, root="../" * path.count("/"), script=script, **context)
        )
        self.files[path] = text.encode()

    def add_data(self, stem: str, value: object) -> str:
        """Add JSON that a page fetches on demand, and give the name that `loadData` takes."""
        script = f"document.currentScript.data={json.dumps(value, separators=(',', ':'))}"
        return self.add_asset(f"{stem}.js", script.encode()).removeprefix("assets/")

    def asset(self, logical_name: str) -> str:
        """Add a bundled file to the site, and give its path."""
        source = self.manifest.path(logical_name)
        path = f"assets/{source.name}"
        if path not in self.files:
            self.files[path] = source.read_bytes()
        return path

    def add_asset(self, name: str, content: bytes) -> str:
        """Add a file that belongs to this site alone, and give its path."""
        stem, _, suffix = name.lower().rpartition(".")
        path = f"assets/{stem}.{sha256(content).hexdigest()[:10]}.{suffix}"
        self.files[path] = content
        return path

    def prose(self, text: str) -> Markup:
        """A text from course.toml or a lab.toml, as markup."""
        return prose(text, self.outline.language)

    def language_of(self, path: Path) -> str:
        """The language of a lab's folder, or of a file in it."""
        return ENGLISH if path.is_relative_to(LABS_FOLDER) else self.outline.language

    def lesson_of(self, lab: str) -> str:
        return f"{lab}.html#ui.tab=learn"

    def _course_style(self) -> str:
        """Put the course's style in a file, since a strict security policy forbids inline style."""
        # The inspector makes its links to labs in the browser.
        rules = [f'a[href^="{name}.html"]{{display:none}}' for name in sorted(self.left_out)]
        if accent := self.outline.accent:
            rules.append(f":root{{--accent-light:{accent.light};--accent-dark:{accent.dark}}}")
        return "".join(rules)
