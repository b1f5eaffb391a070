import threading
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.core.wsgi import get_wsgi_application
from django.utils import timezone
from waitress.server import create_server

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
            # waitress drops the proxy headers by default, and one-click sign-in must see them to refuse.
            server: Any = create_server(
                get_wsgi_application(),
                host="127.0.0.1",
                port=options["port"],
                threads=8,
                clear_untrusted_proxy_headers=False,
            )
        except OSError as error:
            raise CommandError(
                f"Port {options['port']} cannot be used ({error.strerror}). Choose another with --port."
            ) from error
        worker.start(threading.Event())
        self.stdout.write(
            f"Harbor Console is at http://127.0.0.1:{server.effective_port}/\nIts API key is in {key_file}. "
            "Ctrl-C stops it."
        )
        self.stdout.flush()
        server.run()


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
