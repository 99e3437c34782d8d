"""Finds a Chromium for the tests. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

SETTING = "STATELAB_CHROMIUM"
#: The same engine without a browser's windows. It opens a page in two thirds of the time.
SHELL = "chromium-headless-shell"
COMMANDS = (SHELL, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# In a process of its own, because Playwright cannot be started inside Playwright.
ASK_PLAYWRIGHT = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path)
"""
#: Features that call home, and the address bar's own web pages, which slow every new window.
UNWANTED = """
    AimEnabled MediaRouter NetworkTimeServiceQuerying OptimizationHints PreconnectToSearch
    DestroyProfileOnBrowserClose HttpsUpgrades PaintHolding
    InitialWebUI PreloadTopChromeWebUI WebUIOmniboxAimPopup WebUIOmniboxPopup WebUIReloadButton
"""


def launch_options(*flags: str) -> dict[str, Any]:
    """For Playwright's `chromium.launch`."""
    features = f"--disable-features={','.join(UNWANTED.split())}"
    return {"executable_path": find_chromium(), "args": [features, *flags]}


def find_chromium() -> str:
    if path := _look():
        return path
    raise RuntimeError(f"No Chromium. Run `python -m tests.browser.chromium`, or set {SETTING}.")


def _look() -> str | None:
    if chosen := os.environ.get(SETTING):
        if path := shutil.which(chosen):
            return path
        raise RuntimeError(f"{SETTING} is {chosen!r}, which is not a program. Correct or unset it.")
    for command in COMMANDS:
        if path := shutil.which(command):
            return path
    own = subprocess.check_output([sys.executable, "-c", ASK_PLAYWRIGHT], text=True)
    return shutil.which(own.strip())


def _install() -> None:
    # Ubuntu has /etc/debian_version too, but its chromium package only points to a snap.
    release = Path("/etc/os-release")
    on_debian = release.exists() and "ID=debian" in release.read_text().splitlines()
    if on_debian and os.geteuid() == 0:
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update"], check=True, env=quiet)
        subprocess.run(["apt-get", "install", "--yes", SHELL], check=True, env=quiet)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    try:
        if not _look():
            _install()
        print(f"Testing with {find_chromium()}")
    except (RuntimeError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
