import socket
import threading
from contextlib import suppress
from datetime import datetime
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.utils import timezone

from guards import fetch_model, load_model
from guards.ledger import STATES
from harborconsole.core.data_folder import write_private
from harborconsole.demo.seed import is_seeded, seed
from harborconsole.operations import worker
from harborconsole.records.models import Account
from harborconsole.staff.keys import find_key, issue_key
from harborconsole.staff.models import Scope, User


class Command(BaseCommand):
    help = "Migrate, seed once, and serve the demo on 127.0.0.1 with its worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *_: Any, **options: Any) -> None:
        fetch_model()
        load_model()
        call_command("migrate", verbosity=0)
        if not is_seeded() and (User.objects.exists() or Account.objects.exists()):
            raise CommandError(
                "This database holds real people or accounts. Give the demo a HARBOR_DATA_DIR of its own."
            )
        seed(timezone.now())
        key_file = _write_key(timezone.now())
        try:
            listener = socket.create_server(("127.0.0.1", options["port"]), backlog=2048)
        except OSError as error:
            raise CommandError(
                f"Port {options['port']} cannot be used ({error.strerror}). Choose another with --port."
            ) from error
        worker.start(threading.Event())
        self.stdout.write(
            f"Harbor Console is at http://127.0.0.1:{listener.getsockname()[1]}/\nIts API key is in {key_file}. "
            "Ctrl-C stops it."
        )
        self.stdout.flush()
        # One-click sign-in refuses a request that came through a proxy, so it must see that request as it came.
        config = uvicorn.Config(
            "harborconsole.asgi:application", proxy_headers=False, access_log=False, log_config=None
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _write_key(now: datetime) -> str:
    path = settings.DATA_DIR / "demo-api-key"
    if not (path.exists() and find_key(path.read_text().strip())):
        write_private(
            path,
            issue_key(
                name="Demo key", scopes=Scope.values, sources=STATES, requests_per_minute=None, by="The demo", now=now
            )[1],
        )
    return str(path)
