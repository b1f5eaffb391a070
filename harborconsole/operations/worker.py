"""The background worker. Each job finds its due work in the database, so there is no queue to lose."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from harborconsole.audit import seals
from harborconsole.core.leases import Clock
from harborconsole.imports import jobs as imports
from harborconsole.intake import filing, scanning
from harborconsole.operations.models import Heartbeat, SentForm, StoredAnswer
from harborconsole.privacy import erasure, retention
from harborconsole.reviews import batches, deliveries, triage
from harborconsole.studio import replays

logger = logging.getLogger(__name__)

ANSWERS_KEPT_FOR = timedelta(days=7)
_PAUSE_SECONDS = 0.5
_HEARTBEAT_SECONDS = 10


def forget_old_answers(clock: Clock) -> None:
    for stored in (StoredAnswer.objects.all(), SentForm.objects.all()):
        if old := list(stored.filter(at__lt=clock() - ANSWERS_KEPT_FOR).values_list("pk", flat=True)[:500]):
            stored.filter(pk__in=old).delete()


def forget_ended_sign_ins(clock: Clock) -> None:
    """Anyone who sets out for single sign-on gets a row, whether or not they come back."""
    if ended := list(Session.objects.filter(expire_date__lt=clock()).values_list("pk", flat=True)[:500]):
        Session.objects.filter(pk__in=ended).delete()


JOBS: dict[str, Callable[[Clock], None]] = {
    "scans": scanning.scan_due,
    "submissions": filing.follow_up_pending,
    "deliveries": deliveries.send_due,
    "triage": triage.triage_due,
    "batches": batches.run_due,
    "replays": replays.run_due,
    "imports": imports.run_due,
    "answers": forget_old_answers,
    "erasures": erasure.run_due,
    "retention": retention.run_due,
    "sign-ins": forget_ended_sign_ins,
    "seals": lambda _clock: seals.seal_new(),
}


def start(stop: threading.Event) -> list[threading.Thread]:
    """A thread for each job, so that a slow scanner or a long replay holds up nothing else."""
    threads = [threading.Thread(target=_repeat, args=(name, stop), name=name, daemon=True) for name in JOBS]
    for thread in threads:
        thread.start()
    return threads


def _repeat(name: str, stop: threading.Event) -> None:
    next_beat = 0.0
    while not stop.is_set():
        try:
            JOBS[name](timezone.now)
            if time.monotonic() >= next_beat:
                Heartbeat.objects.update_or_create(job=name, defaults={"at": timezone.now()})
                next_beat = time.monotonic() + _HEARTBEAT_SECONDS
        except Exception:
            logger.exception("job.failed", extra={"fields": {"job": name}})
            connection.close()
            stop.wait(4 * _PAUSE_SECONDS)
        stop.wait(_PAUSE_SECONDS)
    connection.close()
