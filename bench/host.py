"""A static host for benchmarks. It can compress, and share one slow line among all requests."""

import gzip
import mimetypes
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread

from playwright.sync_api import Page, sync_playwright

from tests.browser.chromium import SHELL, launch_options

Row = tuple[str, str, str]

_CHUNK = 16_384
_TYPES = {"wasm": "application/wasm", "js": "text/javascript", "mjs": "text/javascript"}


@cache
def gzipped(content: bytes) -> bytes:
    return gzip.compress(content, 6)


class Host(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(
        self,
        files: Mapping[str, bytes],
        *,
        bits_a_second: float | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        """Only a throttled host compresses, as a real one would and a local one would not."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {p: gzipped(c) for p, c in files.items()} if bits_a_second else files
        self.bits_a_second = bits_a_second
        self.headers = {
            **(headers or {}),
            **({"Content-Encoding": "gzip"} if bits_a_second else {}),
        }
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.requested: set[str] = set()
        self._line = Lock()
        self._free_at = 0.0
        Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser that is closed drops its connections."""

    def wait_for_line(self, size: int) -> None:
        if self.bits_a_second:
            with self._line:
                start = max(self._free_at, time.monotonic() - 0.005)
                self._free_at = due = start + size * 8 / self.bits_a_second
            time.sleep(max(0, due - time.monotonic()))


class _Handler(BaseHTTPRequestHandler):
    server: Host
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        path = self.path.partition("?")[0].lstrip("/")
        content = self.server.files.get(path)
        if content is None:
            self.send_error(404)
            return
        self.server.requested.add(path)
        self.send_response(200)
        kind = _TYPES.get(path.rpartition(".")[2]) or mimetypes.guess_type(path)[0]
        own = {"Content-Type": kind or "application/octet-stream", "Content-Length": len(content)}
        for name, value in (own | self.server.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        size = _CHUNK if self.server.bits_a_second else len(content) + 1
        with suppress(ConnectionError):
            for start in range(0, len(content), size):
                chunk = content[start : start + size]
                self.server.wait_for_line(len(chunk))
                self.wfile.write(chunk)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def cold_page(*flags: str) -> Iterator[Page]:
    """A page in a new Chromium with a new profile, so that nothing is cached or compiled."""
    with sync_playwright() as playwright:
        options = launch_options(*flags)
        # Readers have a full browser, and the headless shell cannot measure memory.
        if options["executable_path"].endswith(SHELL):
            options["executable_path"] = shutil.which("chromium") or options["executable_path"]
        browser = playwright.chromium.launch(**options)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(180_000)
        # Chromium is busy with itself for a moment after it starts.
        page.wait_for_timeout(1000)
        yield page
        browser.close()
