"""TypeScript and CSS, bundled by esbuild and rewritten for the oldest browsers."""

import json
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bundler import notices
from bundler.archives import Files, read_folder
from bundler.bundle import Bundle, Download
from bundler.tools import NODE_MODULES, WEB, node_tool, run

SOURCE = WEB / "src"
LOWER_CSS = Path(__file__).with_name("lower_css.mjs")
#: The oldest browsers that Pyodide supports, except that Firefox needs 121 for `:has()`.
OLDEST_BROWSERS = {"chrome": "112", "firefox": "121", "safari": "16.4", "ios_saf": "16.4"}
NPM_PACKAGE = re.compile(r"node_modules/((?:@[^/]+/)?[^/]+)")


def produce(bundle: Bundle) -> None:
    """Build classic scripts, since modules do not run from file:// or in a sandbox without CORS."""
    entries = [*sorted(SOURCE.glob("pages/*.ts")), *SOURCE.glob("embed.ts")]
    for name, data in esbuild(bundle, entries, "--format=iife").items():
        bundle.add(name, data)


def add_script(bundle: Bundle, entry: str, form: str, **constants: object) -> Download:
    """A script that may hold Pyodide's loader, whose imports for Node are left out."""
    defines = [f"--define:{name}={json.dumps(value)}" for name, value in constants.items()]
    options = (f"--format={form}", "--external:node:*", "--external:ws")
    ((name, data),) = esbuild(bundle, [SOURCE / entry], *options, *defines).items()
    return bundle.add(name, data)


def esbuild(bundle: Bundle, entries: Sequence[Path], *options: str) -> Files:
    """Bundle each entry point, and note the licence of each npm package that goes in."""
    target = ",".join(name.removesuffix("_saf") + since for name, since in OLDEST_BROWSERS.items())
    with tempfile.TemporaryDirectory() as scratch:
        output, report = Path(scratch, "out"), Path(scratch, "report.json")
        run(
            shutil.which("esbuild", path=NODE_MODULES / ".bin") or "esbuild",
            *entries,
            *("--bundle", "--minify", f"--target={target}", "--entry-names=[name]", *options),
            *(f"--outdir={output}", f"--metafile={report}", "--log-level=warning"),
            doing="bundle the scripts",
            cwd=WEB,
        )
        # esbuild leaves `light-dark()` as it is. Lightning CSS rewrites it.
        browsers = ",".join(f"{name} {since}" for name, since in OLDEST_BROWSERS.items())
        sheets = output.glob("*.css")
        run(node_tool("node"), LOWER_CSS, browsers, *sheets, doing="rewrite the style sheets")
        inputs = "\n".join(json.loads(report.read_bytes())["inputs"])
        for package in set(NPM_PACKAGE.findall(inputs)):
            notices.add_npm_package(bundle, package)
        return read_folder(output)
