"""CPython in Pyodide's place, for tests that are about a page. It starts in milliseconds.

Like Pyodide, each worker gets a fresh Python, which ends when the worker does: the launcher
imports statelab once, and forks. The other end is stand_in.js.
"""

import json
import os
import signal
import subprocess
import sys
import traceback
from base64 import b64decode
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer
from importlib import import_module
from io import BytesIO
from pathlib import Path
from pkgutil import walk_packages
from socketserver import ForkingMixIn
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import urljoin
from urllib.request import urlopen
from zipfile import ZipFile

from statelab import browser
from statelab.authoring.catalog import BUILT_IN
from statelab.authoring.package import LabPackage
from statelab.browser import answer


@contextmanager
def stand_in_script():
    """Starts the launcher. Gives the script to put after the real worker's."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-P", __file__], text=True, **pipes) as launcher:
        script = Path(__file__).with_suffix(".js").read_text("utf-8")
        yield f"\n{script}standIn({launcher.stdout.readline().strip()!r});".encode()


class Launcher(ForkingMixIn, HTTPServer):
    pass


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def body(self):
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

    def begin(self, location=""):
        self.send_response(200)
        self.send_header("Content-Type", "application/x-ndjson")
        self.send_header("Content-Location", location)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Expose-Headers", "*")
        self.end_headers()

    def log_message(self, format, *args):
        pass


class Launch(Handler):
    def do_POST(self):
        with TemporaryDirectory() as scratch, suppress(ConnectionError):
            take_labs(self.body(), Path(scratch))
            server = ThreadingHTTPServer(("127.0.0.1", 0), Ask)
            # A process of its own, since in a long call into C no other thread could end it.
            if not (python := os.fork()):
                server.serve_forever()
            try:
                server.server_close()
                self.begin(address(server))
                self.rfile.read()  # Until the worker ends.
            finally:
                os.kill(python, signal.SIGKILL)
                os.waitpid(python, 0)
        os._exit(0)


class Ask(Handler):
    def do_POST(self):
        question = self.body()
        files = [b64decode(file) for file in question["files"]]
        self.begin()
        try:
            text = answer(question["kind"], question["request"], files, self.post)
        except Exception as error:
            message = f"{type(error).__name__}: {error}"
            text = json.dumps({"error": {"message": message, "traceback": traceback.format_exc()}})
        self.post(text, "answer")

    def post(self, text, kind="report"):
        self.wfile.write(json.dumps({"type": kind, "json": text}).encode() + b"\n")


def take_labs(runtime, scratch):
    """Makes the site's labs this Python's. Those that were added come from their archives."""
    built_in = dict(BUILT_IN.packages)
    BUILT_IN.packages.clear()
    for lab, file in runtime["labs"].items():
        with urlopen(urljoin(runtime["base"], file["name"])) as response:
            archive = ZipFile(BytesIO(response.read()))
        if "model.pyc" not in (files := archive.namelist()):  # Only a built-in lab is compiled.
            archive.extractall(scratch / lab)
            BUILT_IN.packages[lab] = LabPackage(scratch / lab, files, shown_as=Path(lab))
        else:
            BUILT_IN.packages[lab] = built_in[lab]


def address(server):
    return f"http://127.0.0.1:{server.server_port}/"


if __name__ == "__main__":
    for module in walk_packages(browser.__path__, f"{browser.__name__}."):
        import_module(module.name)
    for lab in BUILT_IN:
        BUILT_IN.view(lab)
    launcher = Launcher(("127.0.0.1", 0), Launch)
    Thread(target=launcher.serve_forever, daemon=True).start()
    print(address(launcher), flush=True)
    sys.stdin.read()  # Until the tests end, however they do.
