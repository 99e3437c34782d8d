"""The built scripts and style sheets, checked against MDN's data on the oldest browsers."""

import json
import re

import pytest

from bundler import typescript
from bundler.scripts import OLDEST_BROWSERS
from bundler.tools import NODE_MODULES, ROOT, WEB
from statelab.site.manifest import Manifest

#: A browser without these shows the same things, a little less neatly or quickly.
OPTIONAL_CSS = {
    *("content-visibility", "details-content", "resize", "rx", "scroll-initial-target"),
    *("scrollbar-width", "text-size-adjust", "text-wrap"),
    *("-moz-progress-bar", "-webkit-progress-bar", "-webkit-progress-value"),
    # Each browser has one of the two thumbs, and Safari has no forced colours.
    *("-moz-range-thumb", "-webkit-slider-thumb", "forced-color-adjust"),
}


@pytest.fixture(scope="module")
def mdn():
    return json.loads((NODE_MODULES / "@mdn/browser-compat-data/data.json").read_bytes())


def is_old_enough(feature):
    def version(text):
        return [int(part) for part in re.findall(r"\d+", text or "")] or [10**6]

    def has_it(browser, oldest):
        found = feature["__compat"]["support"][browser.replace("ios_saf", "safari_ios")]
        return any(
            version(entry["version_added"]) <= version(oldest) and "flags" not in entry
            for entry in (found if isinstance(found, list) else [found])
        )

    return all(has_it(*browser) for browser in OLDEST_BROWSERS.items())


def too_new(*groups):
    """The names for which no group has a feature that is old enough."""
    features = [(name, f) for group in groups for name, f in group.items() if "__compat" in f]
    return {name for name, _ in features} - {name for name, f in features if is_old_enough(f)}


def built(suffix):
    """What the pages load. PyScript, Pyodide and CodeMirror test for features by themselves."""
    manifest = Manifest.load()
    names = [f"{page.stem}{suffix}" for page in WEB.glob("src/pages/*.ts")]
    if suffix == ".js":
        names.remove("editor.js")  # This is CodeMirror.
        names += ["embed.js", "cell.js"]
    else:
        names = [name for name in names if name in manifest.files]  # A script may have no styles.
    return "\n".join(manifest.path(name).read_text(encoding="utf-8") for name in names)


def own_names():
    """The fields and methods that statelab declares. A newer browser may use the same name."""
    source = "\n".join(path.read_text(encoding="utf-8") for path in WEB.glob("src/**/*.ts"))
    declared = r"(?:^ +|readonly |private |async |get )(\w+)(?:\??:|\(| =)"
    from_python = re.findall(r'(\w+)"?\??:', typescript.generate())
    return {*re.findall(declared, source, re.M), *from_python}


def test_the_style_sheets_need_nothing_newer(mdn):
    css, known = built(".css"), mdn["css"]
    types = known["types"]
    kinds = {
        r"[{;]([a-z-]+):": too_new(known["properties"]),
        r"(?<![\w:-])([a-z-]+)\(|:([a-z-]+)\([^{}]*[;}]": too_new(types, types["color"]),
        r":([a-z-]+)(?=[^{};]*{)": too_new(known["selectors"]),
        r"@([a-z-]+)": too_new(known["at-rules"]),
    }
    used = {
        name
        for pattern, names in kinds.items()
        for match in re.finditer(pattern, css)
        if (name := match[match.lastindex]) in names
    }
    assert used - OPTIONAL_CSS == set()
    assert "&" not in css, "Nesting needs Safari 16.5."
    assert not re.search(r"color-mix\([^;}]*currentcolor", css, re.IGNORECASE)


def test_the_scripts_need_nothing_newer(mdn):
    scripts = built(".js")
    interfaces = [*mdn["api"].values(), *mdn["javascript"]["builtins"].values()]
    members = [
        {name.removesuffix("_static"): member for name, member in interface.items()}
        for interface in interfaces
        if is_old_enough(interface)
    ]
    # After a quote or a space, a dot starts a class name in a selector.
    used = set(re.findall(r"(?<=[\w)\]?])\.(\w{3,})(?![\w-])", scripts))
    # The inspector asks for a paste by keyboard wherever it cannot read the clipboard.
    assert (used - own_names()) & too_new(*members) <= {"readText"}
    assert set(re.findall(r"new (\w{4,})", scripts)) & too_new(mdn["api"]) == set()


def test_the_markup_needs_nothing_newer(mdn):
    markup = "\n".join(path.read_text(encoding="utf-8") for path in WEB.glob("templates/**/*.html"))
    tags = " ".join(re.findall(r"<[a-z][^>]*>", markup))
    words = set(re.findall(r"[< ]([a-z]+)", re.sub(r'"[^"]*"', "", tags)))
    html = mdn["html"]
    # Only a keyboard on the screen heeds these two.
    optional = {"autocapitalize", "autocorrect"}
    assert words & too_new(html["elements"], html["global_attributes"]) <= optional


def test_the_manual_states_the_oldest_browsers():
    text = (ROOT / "docs" / "publishing.md").read_text(encoding="utf-8")
    for name in ("chrome", "firefox", "safari"):
        assert f"{name.capitalize()} {OLDEST_BROWSERS[name]}" in text
