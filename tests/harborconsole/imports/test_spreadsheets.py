import io
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from harborconsole.imports import jobs
from harborconsole.imports.kinds import SHEETS
from harborconsole.imports.report import AmbiguousDatesError, BadFileError
from harborconsole.records.models import Account, Observation, Policy
from tests.support.api import signed_in
from tests.support.imports import run

HEADER = "account,policy_number,product,state,effective_from,observed_at"
CLEAN = (
    f"{HEADER}\nA-1,P-1,château,active,2026-03-25,2026-04-03 14:30\nA-1,P-2,auto,lapsed,2026-01-02,2026-04-03 14:30\n"
)
OBSERVED = datetime(2026, 4, 3, 14, 30, tzinfo=UTC)
STORED = [
    ("P-1", "château", "active", date(2026, 3, 25), OBSERVED),
    ("P-2", "auto", "lapsed", date(2026, 1, 2), OBSERVED),
]


def stored():
    return list(
        Policy.objects.order_by("number").values_list(
            "number", "product", "current__state", "effective_from", "current__observed_at"
        )
    )


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes about this export"])
    sheet = book.create_sheet("Policies")
    for row in (
        ["Policies, April"],
        [],
        [None, *HEADER.upper().split(",")],
        *([None, "A-1", *one[:4], OBSERVED.replace(tzinfo=None)] for one in STORED),
    ):
        sheet.append(row)
    book.save(content)
    return content.getvalue()


def dated(first, second, observed):
    return CLEAN.replace("2026-03-25", first).replace("2026-01-02", second).replace("2026-04-03 14:30", observed)


VARIANTS = {
    "clean": CLEAN,
    "semicolons and CRLF": CLEAN.replace(",", ";").replace("\n", "\r\n"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "headers and values in other case": CLEAN.replace(HEADER, HEADER.title().replace("_", " "))
    .replace("active", " Active ")
    .replace("P-1", "p-1"),
    "a title and empty rows": "Policies, April\n\n" + CLEAN.replace("\n", "\n,,,,,\n\n"),
    "day first": dated("25/03/2026", "02/01/2026", "03/04/2026 14:30"),
    "month first": dated("3/25/26", "1/2/26", "4/3/2026 2:30 PM"),
    "month names": dated("25 March 2026", '"Jan 2, 2026"', "03-Apr-2026 16:30 +02:00"),
    "XLSX": workbook(),
}


@pytest.fixture(autouse=True)
def _account(db):
    run("account,name\nA-1,Zoë", "accounts")


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_result(variant):
    assert run(VARIANTS[variant]).problems == []
    assert stored() == STORED


def test_a_preview_stores_nothing_and_importing_twice_adds_nothing():
    assert (run(CLEAN, apply=False).added, stored()) == (2, [])
    assert [run(CLEAN).added for _ in range(2)] == [2, 0]
    assert Observation.objects.count() == 2


@pytest.mark.parametrize(
    ("written", "read"), [("1041.0", "1041"), ("1 041", "1041"), ("1,041,000", "1041000"), ("1,041", None)]
)
def test_a_revision_is_read_unless_its_separator_is_ambiguous(written, read):
    run(CLEAN)
    header = "account;policy_number;source;subject;revision;state;observed_at"
    report = run(f"{header}\nA-1;P-1;payment;PAY-1;{written};settled;2026-04-03", "billing")

    assert [row[4] for row in report.sample[1:]] == ([read] if read else [])
    assert bool(report.problems) == (read is None)


def test_a_preview_names_each_stored_value_that_it_would_overwrite():
    report = run("account,name\nA-1,Somebody Else\nA-2,New", "accounts", apply=False)

    assert report.replaced == ["A-1, name: “Zoë” is replaced by “Somebody Else”."]


def test_an_ambiguous_date_waits_for_a_choice():
    content = dated("03/04/2026", "02/01/2026", "2026-04-03 14:30")
    with pytest.raises(AmbiguousDatesError, match="Row 2 has the date 03/04/2026"):
        run(content)

    run(content, order="month-first", zone=ZoneInfo("Europe/Berlin"))
    assert stored()[0][3:] == (date(2026, 3, 4), OBSERVED.replace(hour=12))


def test_each_bad_row_is_named_and_nothing_is_stored():
    bad = [
        "A-9,P-3,auto,active,,2026-04-03",
        "A-1,P-4,auto,asleep,,2026-04-03",
        "A-1,P-5,auto,active,April 2026,2026-04-03",
        "A-1,,auto,active,,2026-04-03",
    ]
    problems = run(CLEAN + "\n".join(bad)).problems

    assert [problem.partition(":")[0] for problem in problems] == [
        "Row 4, account",
        "Row 5, state",
        "Row 6, effective_from",
        "Row 7, policy_number",
    ]
    assert stored() == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("account,product\nA-1,x", "column policy_number"),
        (HEADER, "no rows"),
        (b"PK\x03\x04x", "cannot be read"),
        (b"", "No header"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(content, cause):
    with pytest.raises(BadFileError, match=cause):
        run(content)


def test_each_template_imports_in_the_browser_after_its_preview(owner):
    client = signed_in(owner)
    for kind in SHEETS:
        template = SimpleUploadedFile("mine.csv", client.get(f"/settings/imports/templates/{kind}/").getvalue())
        url = client.post("/settings/imports/", {"kind": kind, "file": template, "time_zone": "UTC"})["Location"]
        jobs.run_due(timezone.now)
        assert "1 in the file, 1 of them new" in client.get(url).text
        assert Account.objects.count() == (1 if kind == "accounts" else 2)
        client.post(url, {"apply": ""})
        jobs.run_due(timezone.now)
        assert client.get(url).context["job"].state == "done"

    assert "revision 41" in client.get("/accounts/HC-CUST-1001/").text


def test_the_browser_asks_which_way_to_read_a_date(owner):
    client, file = (
        signed_in(owner),
        SimpleUploadedFile("p.csv", dated("03/04/2026", "02/01/2026", "2026-04-03").encode()),
    )
    url = client.post("/settings/imports/", {"kind": "policies", "file": file, "time_zone": "UTC"})["Location"]
    jobs.run_due(timezone.now)
    assert "Day first: 03/04/2026 is 3 April" in client.get(url).text

    client.post(url, {"order": "month-first"})
    jobs.run_due(timezone.now)
    assert "2026-03-04" in client.get(url).text
