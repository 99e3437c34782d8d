"""Where things are, and how other programs are run."""

import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WEB = ROOT / "web"
NODE_MODULES = WEB / "node_modules"
PACKAGE = ROOT / "src" / "statelab"
ASSETS = PACKAGE / "site" / "assets"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]

NEEDS_NODE = (
    "Building statelab from source needs Node 20 or later, with npm, and {problem}. "
    "Install Node, or install statelab from a wheel, which needs neither."
)


class BundleError(SystemExit):
    """The build cannot go on. Python prints the message, which says why, and exits."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(*command: str | Path, doing: str, cwd: Path = ROOT) -> str:
    """Run a program and return its output. `doing` completes "Could not …" if it fails."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise BundleError(f"Could not {doing}:\n{done.stdout}{done.stderr}".rstrip())
    return done.stdout


def node_tool(name: str) -> str:
    """The path of `node` or `npm`."""
    if path := shutil.which(name):
        return path
    raise BundleError(NEEDS_NODE.format(problem=f"{name} is not on PATH"))


def npm_version(package: str) -> str | None:
    """The installed version of an npm package."""
    try:
        return str(json.loads((NODE_MODULES / package / "package.json").read_bytes())["version"])
    except FileNotFoundError:
        return None


def install_node_packages() -> None:
    """Run `npm ci`, unless the pinned packages are there already."""
    version = run(node_tool("node"), "--version", doing="start Node").strip()
    if int(version.removeprefix("v").split(".")[0]) < 20:
        raise BundleError(NEEDS_NODE.format(problem=f"this is Node {version}"))
    pinned = json.loads((WEB / "package.json").read_bytes())["dependencies"]
    if any(npm_version(package) != wanted for package, wanted in pinned.items()):
        say("Installing the npm packages…")
        run(node_tool("npm"), "ci", "--omit=dev", doing="install the npm packages", cwd=WEB)
