"""A reader's browser, and a host that serves a site under a sub-path with a strict policy."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

PREFIX = "/ml/autumn/"
POLICY = "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; object-src 'none'"


class _Host(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.startswith(PREFIX)
        return super().translate_path("/" + path[len(PREFIX) :] if inside else "/not-here")

    def end_headers(self):
        self.send_header("Content-Security-Policy", POLICY)
        super().end_headers()

    def log_message(self, *_):
        pass


class Reader:
    def __init__(self, browser):
        self.browser = browser
        self.faults = []  # a test that expects some clears this
        self._servers, self._contexts = {}, []

    def address(self, site):
        if site not in self._servers:
            server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Host, directory=site))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            self._servers[site] = server
        return f"http://127.0.0.1:{self._servers[site].server_port}{PREFIX}"

    def open(self, site, path="trees/one/", width=1280, **options):
        """A page in a fresh profile. `options` are Playwright's, such as color_scheme="dark"."""
        context = self.browser.new_context(viewport={"width": width, "height": 800}, **options)
        self._contexts.append(context)
        context.set_default_timeout(20_000)
        context.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        context.on("weberror", lambda event: self.faults.append(str(event.error)))
        context.on("request", self._requested)
        page = context.new_page()
        page.goto(self.address(site) + path)
        return page

    def close(self):
        for context in self._contexts:
            context.close()
        for server in self._servers.values():
            server.shutdown()
            server.server_close()

    def _requested(self, request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:", "file:")):
            self.faults.append(f"third-party request: {request.url}")
