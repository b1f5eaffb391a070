"""Prometheus metrics. They are read from the database, so every process gives the same figures."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, SummaryMetricFamily
from prometheus_client.registry import Collector

from harborconsole.conversations.models import Tally, TurnAction
from harborconsole.conversations.tallies import BUCKETS_MS
from harborconsole.operations.models import Heartbeat, LoadTotal
from harborconsole.reviews.models import UNRESOLVED, Item, Queue
from harborconsole.staff.keys import find_key
from harborconsole.staff.models import Scope


class _Figures(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from self._turns()
        yield from self._load()
        waiting = dict(Item.objects.filter(state__in=UNRESOLVED).values_list("queue").annotate(Count("pk")))
        backlog = GaugeMetricFamily("harbor_backlog_items", "Unresolved items.", labels=["queue"])
        for queue in Queue:
            backlog.add_metric([queue], waiting.get(queue, 0))
        yield backlog
        sweeps = GaugeMetricFamily(
            "harbor_worker_last_sweep_timestamp_seconds", "When a worker last finished a sweep.", labels=["job"]
        )
        for beat in Heartbeat.objects.all():
            sweeps.add_metric([beat.job], beat.at.timestamp())
        yield sweeps

    def _load(self) -> Iterator[Metric]:
        totals = dict.fromkeys(LoadTotal.Name.values, 0.0) | dict(LoadTotal.objects.values_list("name", "total"))
        yield CounterMetricFamily("harbor_shed_turns", "Turns refused as overload.", totals[LoadTotal.Name.SHED])
        yield CounterMetricFamily(
            "harbor_dropped_turns", "Turns whose caller had given up.", totals[LoadTotal.Name.DROPPED]
        )
        yield SummaryMetricFamily(
            "harbor_wait_seconds",
            "Time that turns waited in line.",
            count_value=int(totals[LoadTotal.Name.SERVED]),
            sum_value=totals[LoadTotal.Name.SECONDS_WAITED],
        )

    def _turns(self) -> Iterator[Metric]:
        by_action, by_rule, by_bucket, seconds = Counter[str](), Counter[str](), Counter[int](), 0.0
        for action, rule, bucket, count, spent in Tally.objects.values_list("action", "rule", "within_ms").annotate(
            Sum("turns"), Sum("seconds")
        ):
            by_action[action] += count
            if action != Tally.WATCHED:
                by_rule[rule] += count
            by_bucket[bucket] += count
            seconds += spent
        turns = CounterMetricFamily("harbor_turns", "Guarded turns, by verdict.", labels=["action"])
        blocks = CounterMetricFamily(
            "harbor_blocks", "Blocked replies, by the first rule that they broke.", labels=["rule"]
        )
        for action in (*TurnAction, Tally.WATCHED):
            turns.add_metric([action], by_action[action])
        for rule in sorted(filter(None, by_rule)):
            blocks.add_metric([rule], by_rule[rule])
        bounds = [*(str(bound / 1000) for bound in BUCKETS_MS[:-1]), "+Inf"]
        buckets = list(zip(bounds, accumulate(by_bucket[bound] for bound in BUCKETS_MS), strict=True))
        yield from (
            turns,
            blocks,
            HistogramMetricFamily("harbor_check_seconds", "Time to check a reply.", buckets=buckets, sum_value=seconds),
        )


def metrics(request: HttpRequest) -> HttpResponse:
    key = find_key(request.headers.get("Authorization", "").removeprefix("Bearer "))
    if key is None or Scope.METRICS not in key.scopes:
        return JsonResponse({"detail": "Authorization: This needs a key with the scope metrics."}, status=401)
    registry = CollectorRegistry()
    registry.register(_Figures())
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
