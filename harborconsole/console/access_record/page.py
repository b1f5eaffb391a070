"""The access record, for owners and auditors."""

from collections.abc import Iterator
from itertools import islice

from django.db.models import QuerySet
from django.http.response import HttpResponseBase

from harborconsole.audit.access import Access
from harborconsole.audit.models import Event
from harborconsole.console import lists
from harborconsole.console.access_record.subjects import described
from harborconsole.console.filters import AccessFilter
from harborconsole.console.pages import Request, page, show
from harborconsole.staff.permissions import Can

_HEADINGS = ("When", "Who", "Person's id", "Did", "What", "Subject's id", "Page")
_LOOKED_UP_AT_ONCE = 500


@page(Can.AUDIT)
def access_record(request: Request) -> HttpResponseBase:
    found = AccessFilter(request.GET, Event.objects.filter(action__in=Access.values).order_by("-pk"))
    if lists.wants_csv(request):
        return lists.csv_response("access", _HEADINGS, _rows(found.qs))
    listed = lists.page_of(request, found.qs)
    return show(
        request, "access_record/page.html", {"page": listed, "rows": list(described(listed.rows)), "form": found.form}
    )


def _rows(events: QuerySet[Event]) -> Iterator[tuple[object, ...]]:
    remaining = events.iterator()
    while batch := list(islice(remaining, _LOOKED_UP_AT_ONCE)):
        for row in described(batch):
            event, data = row.event, row.event.data
            yield event.at, event.by, data.get("person"), event.summary, row.what, event.subject, data.get("route")
