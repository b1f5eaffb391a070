from datetime import UTC, datetime

import pytest
from openpyxl.utils.datetime import MAC_EPOCH

from harborconsole.imports.report import AmbiguousDatesError
from harborconsole.records.models import Policy
from tests.support.imports import run, sample, xlsx

HEADER = ["account", "policy_number", "product", "state", "observed_at"]
ROW = ["HC-CUST-2041", "P-1", "auto", "active"]


@pytest.fixture(autouse=True)
def _account(db):
    run("account,name\nHC-CUST-2041,Zoë", "accounts")


def observed_at(written, **options):
    return run(f'{",".join(HEADER)}\n{",".join(ROW)},"{written}"', **options)


def stored():
    return list(Policy.objects.values_list("current__observed_at", flat=True))


def test_an_offset_from_gmt_is_read_as_people_mean_it():
    assert run(sample("gmt.csv")).problems == []
    assert stored() == [datetime(2026, 9, 24, 14, tzinfo=UTC)] * 4


@pytest.mark.parametrize(
    "written",
    [
        "2026-09-24 09:00 UTC -05:00",
        "2026-09-24 09:00 UTC−5",
        "2026-09-24 09:00 (UTC-05:00)",
        "2026-09-24 9:00 AM gmt-5",
        "2026-09-24 19:30 GMT+5:30",
        "Thu Sep 24 2026 09:00:00 GMT-0500 (Central Daylight Time)",
        "Thu, 24 Sep 2026 09:00:00 -0500 (CDT)",
        "24/09/2026 09:00-05:00",
        "2026-09-24 14:00 UTC",
        "2026-09-24T14:00:00.000Z",
        "20260924T140000Z",
        "2:00 PM 2026/09/24",
        "46289.583333333",
    ],
)
def test_each_spelling_of_one_moment_gives_that_moment(written):
    assert observed_at(written).problems == []
    assert stored() == [datetime(2026, 9, 24, 14, tzinfo=UTC)]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("2026-09-24 09:00 CST", "time zone that is ambiguous"),
        ("2026-09-24 09:00 CET+1", "time zone that is ambiguous"),
        ("2026-09-24 09:00 UTC+5.5", "is not a date"),
        ("2026-09-24 09:00 UTC+99", "is not a date"),
        ("030426", "which is which"),
        ("2026-24-09", "is not a date"),
        ("2026-02-30 09:00", "is not a date"),
        ("31/31/2026", "is not a date"),
    ],
)
def test_a_time_that_may_be_read_two_ways_or_none_is_refused(written, cause):
    (problem,) = observed_at(written, order="day-first").problems

    assert cause in problem


@pytest.mark.parametrize("written", ["Tue 03/04/2026", "10:15 03/04/2026", "Friday, 3.4.26", "10:15 AM 03-04-2026"])
def test_the_order_of_day_and_month_holds_wherever_the_date_stands(written):
    with pytest.raises(AmbiguousDatesError):
        observed_at(written)
    orders = ("day-first", "month-first")
    read = [observed_at(written, order=order, apply=False).sample[1][-1][:10] for order in orders]

    assert read == ["2026-04-03", "2026-03-04"]


@pytest.mark.parametrize(("serial", "epoch"), [(46289.375, None), (44827.375, MAC_EPOCH)])
def test_a_date_that_lost_its_format_counts_from_its_workbooks_epoch(serial, epoch):
    assert run(xlsx(HEADER, [*ROW, serial], epoch=epoch)).problems == []
    assert stored() == [datetime(2026, 9, 24, 9, tzinfo=UTC)]
