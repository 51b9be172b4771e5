"""Serves the latest build's outputs by name. No request is ever turned into a path on disk."""

import json
import mimetypes
import re
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import quote, unquote

from lessonpress.preview.live_site import LiveSite
from lessonpress.preview.status import PAGE, PREFIX, panel, with_preview

# Checked against DNS rebinding, by which another site could read paid text.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)
_FREE_COOKIE = "lessonpress-view=free"
_POLICY = (
    "default-src 'self'; img-src 'self' blob: data: https:; media-src 'self' https:; "
    "frame-src 'self' https:; object-src 'none'; base-uri 'none'; frame-ancestors 'self'"
)
_FIGURE_POLICY = "script-src 'none'"  # an SVG holds styles of its own
_TYPES = mimetypes.MimeTypes()  # without the system's table, which on Windows may be wrong
_OWN_FILES = {file.name: file for file in PAGE.iterdir() if file.suffix in (".css", ".js")}
_HEARTBEAT = 15  # seconds; writing is the only way to learn that a page has been closed


class Server(ThreadingTCPServer):
    allow_reuse_address = sys.platform != "win32"  # there it would share a busy port
    daemon_threads = True
    request_queue_size = 64
    site: LiveSite

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # the browser has gone away
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if not _OWN_HOST.fullmatch(self.headers.get("Host", "")):
            self.send_error(HTTPStatus.FORBIDDEN, explain="Open the preview at 127.0.0.1")
            return
        address, _, query = self.path.partition("?")
        free = _FREE_COOKIE in self.headers.get("Cookie", "")
        own = address.removeprefix(PREFIX) if address.startswith(PREFIX) else ""
        if own == "events":
            self._send_events(_file_at(query), free)
        elif own in _OWN_FILES:
            self._send(HTTPStatus.OK, own, _OWN_FILES[own].read_bytes())
        elif self.server.site.has(f"{_file_at(address)}/index.html", free):
            location = f"/{quote(_file_at(address))}/"
            self._send(HTTPStatus.FOUND, "", b"", {"Location": location})
        else:
            self._send_output(_file_at(address), free)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """No access log: it would bury the author's problems."""

    def _send_output(self, path: str, free: bool) -> None:
        site = self.server.site
        code, name = HTTPStatus.OK, path
        data, state = site.view(path, free)
        if data is None:
            code, name = HTTPStatus.NOT_FOUND, "404.html"
            data = site.view(name, free=False)[0] or (PAGE / "blank.html").read_bytes()
        if name.endswith(".html"):
            status = panel(state, site.root)
            data = with_preview(data.decode(errors="replace"), state.version, status, free).encode()
        self._send(code, name, data)

    def _send_events(self, path: str, free: bool) -> None:
        self._start(HTTPStatus.OK, {"Content-Type": "text/event-stream", "Connection": "close"})
        site, known = self.server.site, None
        while self.command == "GET":
            known = site.wait_for_change(path, free, known, _HEARTBEAT)
            versions = {"version": known.version, "search": known.search_version}
            event = json.dumps({**versions, "panel": panel(known, site.root)})
            self.wfile.write(f"retry: 500\ndata: {event}\n\n".encode())

    def _send(self, code: int, name: str, data: bytes, more: dict[str, str] | None = None) -> None:
        kind = _TYPES.guess_type(f"file.{name.rpartition('.')[2]}")[0] or "application/octet-stream"
        text = kind.startswith("text/") or kind.endswith(("javascript", "json"))
        headers = {
            "Content-Type": f"{kind}; charset=utf-8" if text else kind,
            "Content-Length": str(len(data)),
            "Content-Security-Policy": _FIGURE_POLICY if kind == "image/svg+xml" else _POLICY,
        }
        self._start(code, headers | (more or {}))
        if self.command == "GET":
            self.wfile.write(data)

    def _start(self, code: int, headers: dict[str, str]) -> None:
        self.send_response(code)
        self.send_header("Cache-Control", "no-store")
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.send_header("X-Content-Type-Options", "nosniff")
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()


def _file_at(address: str) -> str:
    path = unquote(address).removeprefix("/")
    return f"{path}index.html" if address.endswith("/") else path
