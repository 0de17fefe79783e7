"""The server that the extension posts to. It accepts local programs, and refuses web pages."""

import errno
import re
import socketserver
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler

from judge.formats.companion import CompanionPayload
from judge.model.errors import JudgeError
from judge.model.limits import MB

# The extension posts to all of these unasked. Those that editors use come last.
PORTS = (10043, 10042, 6174, 4244, 1327, 10045, 27121)
_MAX_BODY_MB = 8
_EXTENSION = re.compile(r"(chrome|moz|safari-web)-extension://[\w.-]+")
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?", re.IGNORECASE)


class Listener(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128  # a whole contest comes at once

    def __init__(
        self,
        port: int,
        on_problem: Callable[[CompanionPayload], None],
        on_error: Callable[[str], None],
    ) -> None:
        """The two are called one at a time. `on_problem` may raise JudgeError."""
        self.on_problem, self.on_error = on_problem, on_error
        self.lock = threading.Lock()
        super().__init__(("127.0.0.1", port), _Handler)

    def handle_error(self, request: object, client_address: object) -> None:
        with self.lock:
            self.on_error("a request broke off")


def listen_on(
    port: int | None,
    on_problem: Callable[[CompanionPayload], None],
    on_error: Callable[[str], None],
) -> Listener:
    for candidate in PORTS if port is None else [port]:
        try:
            return Listener(candidate, on_problem, on_error)
        except OSError as error:
            if port is not None or error.errno != errno.EADDRINUSE:
                raise JudgeError(f"cannot listen on port {candidate}: {error.strerror}") from None
    raise JudgeError("all the extension's own ports are in use; add one there, and give --port")


class _Handler(BaseHTTPRequestHandler):
    server: Listener
    timeout = 10

    def do_POST(self) -> None:
        if error := self._check_headers() or self._deliver():
            with self.server.lock:
                self.server.on_error(error[1])
        status, words = error or (HTTPStatus.OK, "stored")
        body = f"{words}\n".encode(errors="replace")
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The two callbacks say all that the user needs."""

    def _check_headers(self) -> tuple[HTTPStatus, str] | None:
        # A browser names the page on every POST, and a page cannot forge that.
        origin = self.headers.get("Origin")
        is_from_a_page = not _EXTENSION.fullmatch(origin) if origin else self._is_from_a_page()
        if is_from_a_page or not _OWN_HOST.fullmatch(self.headers.get("Host", "localhost")):
            return HTTPStatus.FORBIDDEN, "it comes from a web page, not from the extension"
        length = self.headers.get("Content-Length", "")
        if not (length.isascii() and length.isdecimal()):
            return HTTPStatus.LENGTH_REQUIRED, "it does not state its length"
        if len(length) > 20 or int(length) > _MAX_BODY_MB * MB:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"it is over {_MAX_BODY_MB} MB"
        return None

    def _is_from_a_page(self) -> bool:
        is_referred = self.headers.get("Referer", "").startswith("http")
        return is_referred or self.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")

    def _deliver(self) -> tuple[HTTPStatus, str] | None:
        try:
            payload = CompanionPayload.parse(self.rfile.read(int(self.headers["Content-Length"])))
        except ValueError as error:
            return HTTPStatus.BAD_REQUEST, f"it is not a problem: {error}"
        try:
            with self.server.lock:
                self.server.on_problem(payload)
        except (JudgeError, OSError) as error:
            return HTTPStatus.INTERNAL_SERVER_ERROR, str(error)
        return None
