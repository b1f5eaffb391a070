import signal
import threading
from typing import Any

from django.core.management import BaseCommand

from guards import load_model
from harborconsole.operations import worker


class Command(BaseCommand):
    help = (
        "Run scans, submissions, deliveries, replays, imports, erasures and retention, and seal the history, "
        "until stopped. Several workers may share a database."
    )

    def handle(self, *_: Any, **_options: Any) -> None:
        load_model()
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        threads = worker.start(stop)
        stop.wait()
        # Work that is cut off here falls due again.
        for thread in threads:
            thread.join(timeout=2)
