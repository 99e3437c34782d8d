"""Serve a site from memory, on loopback."""

import errno
import sys
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import MimeTypes
from urllib.parse import unquote, urlsplit

from statelab.core.errors import StatelabError

# This is Python's own table of types. The module's functions also ask the system, which on Windows
# is often wrong.
_TYPES = MimeTypes()


class SiteServer(ThreadingHTTPServer):
    # On Windows, reuse would let two servers take one port with no error.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    def __init__(self, port: int) -> None:
        self.files: Mapping[str, bytes] = {}
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            why = (
                "is in use" if error.errno == errno.EADDRINUSE else f"is closed ({error.strerror})"
            )
            raise StatelabError(
                f"Port {port} {why}. Choose another with --port, or --port 0 for any free one."
            ) from None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"

    def handle_error(self, request: object, client_address: object) -> None:
        # A browser that leaves a page drops its downloads. That is not worth a traceback.
        if not isinstance(sys.exception(), ConnectionError):
            raise


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        path = unquote(urlsplit(self.path).path).lstrip("/") or "index.html"
        content = self.server.files.get(path)
        if content is None:
            self.send_error(HTTPStatus.NOT_FOUND, explain="The labs are listed at /")
            return
        kind = _TYPES.guess_type(path, strict=False)[0] or "application/octet-stream"
        kind += "; charset=utf-8" if kind.startswith("text/") else ""
        hashed = path.startswith("assets/")
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "max-age=31536000, immutable" if hashed else "no-cache")
        # A sandboxed frame has no origin, and needs this in order to fetch Python.
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, format: str, *args: object) -> None:
        pass
