"""Loopback servers that stand in for other people's services."""

import json
import shutil
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from tests.support.site import eventually

VIRUS = b"harbor-console-test-signature"


@contextmanager
def http_server(answer):
    """`answer(request)` gives (status, JSON), or None to drop the connection. Yields the URL and the requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(SimpleNamespace(method=self.command, path=self.path, headers=self.headers, body=body))
            if given := answer(requests[-1]):
                content = json.dumps(given[1]).encode()
                with suppress(ConnectionError):
                    self.send_response(given[0])
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Content-Length", str(len(content)))
                    self.end_headers()
                    self.wfile.write(content)

        do_GET = do_POST = respond  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", requests=requests)
        finally:
            server.shutdown()


class Clamd:
    """The real daemon, offline, with one signature of our own."""

    def __init__(self, stream_limit="30M"):
        self._scratch = TemporaryDirectory(prefix="clamd-")
        folder = Path(self._scratch.name)
        self.address, self._configuration = str(folder / "socket"), folder / "clamd.conf"
        (folder / "test.ndb").write_text(f"Harbor.Test:0:*:{VIRUS.hex()}\n")
        self._configuration.write_text(
            f"DatabaseDirectory {folder}\nLocalSocket {self.address}\nForeground yes\n"
            f"StreamMaxLength {stream_limit}\nAlertExceedsMax yes\n"
        )

    def start(self):
        program = shutil.which("clamd") or shutil.which("clamd", path="/usr/sbin:/usr/local/sbin:/opt/homebrew/sbin")
        assert program, "clamd is not installed: `make test` installs it"
        self._process = subprocess.Popen([program, "-c", self._configuration], stdout=subprocess.DEVNULL)
        eventually(Path(self.address).exists)

    def stop(self):
        self._process.kill()
        self._process.wait()
        Path(self.address).unlink(missing_ok=True)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._scratch.cleanup()
