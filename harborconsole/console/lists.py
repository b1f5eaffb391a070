"""Paging, and any list as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from itertools import chain
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone

PAGE_SIZE = 50
_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


@dataclass(frozen=True, slots=True)
class Page:
    rows: list[Any]
    previous: int | None
    next: int | None


def page_of(request: HttpRequest, rows: QuerySet[Any, Any]) -> Page:
    """Never counts the rows, so that a page costs the same however many there are."""
    asked = request.GET.get("page", "")
    number = max(1, int(asked)) if asked.isdecimal() and len(asked) < 8 else 1
    found = list(rows[(number - 1) * PAGE_SIZE : number * PAGE_SIZE + 1])
    return Page(found[:PAGE_SIZE], number - 1 or None, number + 1 if len(found) > PAGE_SIZE else None)


def wants_csv(request: HttpRequest) -> bool:
    return request.GET.get("format") == "csv"


def export(name: str, rows: QuerySet[Any], columns: Mapping[str, str]) -> StreamingHttpResponse:
    """`columns` maps each heading to a field."""
    return csv_response(name, columns, rows.values_list(*columns.values()).iterator())


def csv_response(name: str, headings: Iterable[str], rows: Iterable[Iterable[object]]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        csv_lines(headings, rows),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}.csv"'},
    )


def csv_lines(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    # The lines are written after the view has returned, and its zone with it.
    zone = timezone.get_current_timezone()
    # Without the byte order mark, Excel misreads anything beyond ASCII.
    return chain(["\ufeff" + _line(headings, zone)], (_line(row, zone) for row in rows))


def _line(cells: Iterable[object], zone: tzinfo) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(_cell(cell, zone) for cell in cells)
    return line.getvalue()


def _cell(value: object, zone: tzinfo) -> str:
    if isinstance(value, datetime):
        return value.astimezone(zone).isoformat(timespec="seconds")
    text = "" if value is None else str(value)
    return f"'{text}" if text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS) else text
