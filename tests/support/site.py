"""Run the console as its users do: real processes on loopback, with a data folder and a database of their own."""

import os
import runpy
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg

ROOT = Path(__file__).parents[2]
POSTGRES = os.environ.get("DATABASE_URL", "")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def settings_under(environment, monkeypatch):
    """What the console's settings come to with these variables, which stay set for the rest of the test."""
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    return runpy.run_path(str(ROOT / "harborconsole/settings.py"))


def eventually(condition, seconds=60):
    """Wait for something that another process does. The bound only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if result := condition():
                return result
        time.sleep(0.1)
    raise AssertionError("it never happened")


class Site:
    def __init__(self, folder, *, postgres=POSTGRES, root=ROOT, command=None, **settings):
        self.root, command = root, command or (sys.executable, str(root / "manage.py"))
        self.folder, self.command, self.port, self.processes = Path(folder), command, free_port(), []
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = self.folder / "log"
        ours = ("HARBOR_", "DJANGO_", "DATABASE_URL")
        self.env = {
            name: value for name, value in os.environ.items() if not name.startswith(ours) or name == "HARBOR_MODEL_DIR"
        }
        self.env |= {
            "HARBOR_DATA_DIR": str(folder),
            "HARBOR_SECRET_KEY": secrets.token_urlsafe(50),
            "HARBOR_HTTPS": "false",
            **settings,
        }
        if postgres:
            name = f"harbor_{secrets.token_hex(6)}"
            with psycopg.connect(postgres, autocommit=True) as server:
                server.execute(f"CREATE DATABASE {name}")
            self.env["DATABASE_URL"] = urlsplit(postgres)._replace(path=f"/{name}").geturl()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def manage(self, *arguments, check=True):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def ask(self, expression):
        """The printed value of an expression over the models and the settings."""
        program = f"from django.conf import settings; print({expression})"
        return self.manage("shell", "--verbosity=0", "--command", program).stdout.strip()

    def spawn(self, *command):
        with self.log.open("a") as log:
            self.processes.append(
                subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=log, stderr=log, start_new_session=True)
            )
        return self.processes[-1]

    def serving(self, process):
        def is_ready():
            assert process.poll() is None, self.log.read_text()
            return httpx.get(f"{self.url}/healthz").status_code == 200

        eventually(is_ready, seconds=180)
        return process

    def start_demo(self):
        process = self.serving(self.spawn(*self.command, "demo", "--port", str(self.port)))
        self.key = (self.folder / "demo-api-key").read_text()
        return process

    def start_web(self, *, workers=2, application="harborconsole.asgi:application"):
        uvicorn = [sys.executable, "-m", "uvicorn", "--app-dir", str(self.root), "--workers", str(workers)]
        return self.serving(self.spawn(*uvicorn, "--port", str(self.port), "--no-access-log", application))

    def start_gunicorn(self, *, workers=2, application="harborconsole.wsgi"):
        gunicorn = [sys.executable, "-m", "gunicorn", "--pythonpath", str(self.root), "--workers", str(workers)]
        return self.serving(self.spawn(*gunicorn, "--bind", f"127.0.0.1:{self.port}", application))

    def start_worker(self):
        return self.spawn(*self.command, "worker")

    def kill(self, process):
        """Without warning, and with its children."""
        with suppress(ProcessLookupError):
            os.killpg(process.pid, 9)
        process.wait()
        self.processes.remove(process)

    def stop(self):
        for process in list(self.processes):
            self.kill(process)

    def api(self):
        return httpx.Client(base_url=f"{self.url}/api/v1", headers={"Authorization": f"Bearer {self.key}"}, timeout=60)
