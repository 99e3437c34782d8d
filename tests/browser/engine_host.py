"""A page that holds nothing but the engine, on a host that can be made to misbehave."""

import threading
from collections import Counter
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath

from bundler.bundle import Bundle
from bundler.scripts import SOURCE, esbuild

CSP = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
TYPES = {".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm"}
PAGE = b'<!doctype html><title>Engine</title><script src="assets/engine.js"></script>'
SANDBOX = b'<!doctype html><iframe sandbox="allow-scripts" src="index.html"></iframe>'


@cache
def engine_script():
    entry = SOURCE / "engine" / "index.ts"
    return esbuild(Bundle(), [entry], "--format=iife", "--global-name=statelab")["index.js"]


class Host(ThreadingHTTPServer):
    """Serves under a sub-path. Tests change its attributes to change how."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/course/site/"
        self.files = {"index.html": PAGE, "sandbox.html": SANDBOX, "engine.js": engine_script()}
        self.headers = {"Content-Security-Policy": CSP}
        self.types = dict(TYPES)
        self.stalled = set()
        #: For a file's name, how many more of its downloads end halfway.
        self.cuts = Counter()
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def publish(self, runtime):
        self.files |= {download.name: download.read() for download in runtime.downloads()}

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()

    def handle_error(self, request, client_address):
        """A stopped worker hangs up in the middle of its downloads."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host, path = self.server, PurePosixPath(self.path)
        body = host.files.get(path.name) if path.is_relative_to("/course/site") else None
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Type", host.types.get(path.suffix, "application/octet-stream"))
        for name, value in host.headers.items():
            self.send_header(name, value)
        if host.cuts[path.name]:
            host.cuts[path.name] -= 1
            self.send_header("Content-Length", str(len(body)))
            body = body[: len(body) // 2]
        self.end_headers()
        if path.name in host.stalled:
            host.closing.wait()
        self.wfile.write(body or b"")

    def log_message(self, format, *args):
        pass
