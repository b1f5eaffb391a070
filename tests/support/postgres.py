"""A private PostgreSQL cluster on loopback. As a command, it runs its arguments with DATABASE_URL set."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.site import free_port


class Postgres:
    def __init__(self):
        self._scratch, self._port = TemporaryDirectory(prefix="postgres-"), free_port()
        self.url = f"postgres://harbor@127.0.0.1:{self._port}/postgres"
        self._programs = (
            max(Path("/usr/lib/postgresql").glob("*/bin"), default=None) or Path(shutil.which("initdb")).parent
        )
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._scratch.name, self._user)
        self._run("initdb", "--username=harbor", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")

    def _run(self, program, *arguments):
        folder = self._scratch.name
        subprocess.run(
            [self._programs / program, "-D", f"{folder}/data", *arguments],
            user=self._user,
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    def start(self):
        self._run("pg_ctl", "--wait", "--log=log", "-o", f"-p {self._port} -h 127.0.0.1 -k ''", "start")

    def stop(self):
        """As a power cut does: with no checkpoint."""
        self._run("pg_ctl", "--wait", "--mode=immediate", "stop")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._scratch.cleanup()


if __name__ == "__main__":
    with Postgres() as cluster:
        code = subprocess.run(sys.argv[1:], env=os.environ | {"DATABASE_URL": cluster.url}).returncode
    sys.exit(code)
