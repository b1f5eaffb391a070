"""Loopback servers that stand in for other people's services."""

import json
import secrets
import shutil
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import boto3
from moto.server import ThreadedMotoServer

from tests.support.site import eventually, free_port

VIRUS = b"harbor-console-test-signature"


@contextmanager
def http_server(answer):
    """`answer(request)` gives (status, JSON) and any headers as pairs, or None to drop the connection.

    Yields the URL and the requests.
    """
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
                    for header in given[2:]:
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(content)

        do_GET = do_POST = respond  # noqa: N815

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 256

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", requests=requests)
        finally:
            server.shutdown()


@contextmanager
def redis_server():
    """The real server, keeping nothing on disk. Yields its URL and its process."""
    port, program = free_port(), shutil.which("redis-server")
    assert program, "redis-server is not installed: `make test` installs it"
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any("Ready to accept connections" in line for line in process.stdout)
            yield SimpleNamespace(url=f"redis://127.0.0.1:{port}/0", process=process)
        finally:
            process.kill()


class Bucket:
    """An empty bucket on a local S3 server. `environment` points the console at it."""

    def __enter__(self):
        port, self.name = free_port(), f"harbor-{secrets.token_hex(4)}"
        self._server, url = ThreadedMotoServer("127.0.0.1", port, verbose=False), f"http://127.0.0.1:{port}"
        self._server.start()
        self.environment = {
            "HARBOR_S3_BUCKET": self.name,
            "HARBOR_S3_ENDPOINT_URL": url,
            "AWS_ACCESS_KEY_ID": "id",
            "AWS_SECRET_ACCESS_KEY": "secret",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self._client = boto3.client(
            "s3", "us-east-1", endpoint_url=url, aws_access_key_id="id", aws_secret_access_key="secret"
        )
        self._client.create_bucket(Bucket=self.name)
        return self

    def __exit__(self, *_):
        self._server.stop()

    def keys(self):
        return [one["Key"] for one in self._client.list_objects_v2(Bucket=self.name).get("Contents", [])]

    def put(self, key, content):
        self._client.put_object(Bucket=self.name, Key=key, Body=content)

    def get(self, key):
        return self._client.get_object(Bucket=self.name, Key=key)["Body"].read()


class Clamd:
    """The real daemon, offline, with one signature of our own."""

    def __init__(self, stream_limit="30M", file_limit="30M"):
        self._scratch = TemporaryDirectory(prefix="clamd-")
        folder = Path(self._scratch.name)
        self.address, self._configuration = str(folder / "socket"), folder / "clamd.conf"
        (folder / "test.ndb").write_text(f"Harbor.Test:0:*:{VIRUS.hex()}\n")
        self._configuration.write_text(
            f"DatabaseDirectory {folder}\nLocalSocket {self.address}\nForeground yes\n"
            f"StreamMaxLength {stream_limit}\nMaxFileSize {file_limit}\nAlertExceedsMax yes\nAlertEncrypted yes\n"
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
