import io
import zipfile
from datetime import date

import pytest

from harborconsole.imports.number_formats import as_shown
from harborconsole.imports.report import BadFileError
from harborconsole.records.models import Account
from tests.support.imports import run, sample, xlsx, zipped

pytestmark = pytest.mark.django_db
HEADER = ["account", "name"]
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(512, b"\0")


def accounts():
    return dict(Account.objects.values_list("number", "name"))


def with_sheet_edited(workbook, old, new):
    archive, name = zipfile.ZipFile(io.BytesIO(workbook)), "xl/worksheets/sheet1.xml"
    parts = {part: archive.read(part) for part in archive.namelist()}
    assert old in parts[name]
    return zipped(parts | {name: parts[name].replace(old, new)})


def test_a_hidden_sheet_is_left_out_and_named():
    notes = run(sample("hidden.xlsx"), "accounts").notes

    assert accounts() == {"T-NEW": "New Test"}
    assert notes == ["The sheet “old” is left out, since it is hidden.", "The sheet “current” gives 1 row."]


def test_every_visible_sheet_with_the_header_is_read_and_named():
    notes = run(sample("two-sheets.xlsx"), "accounts").notes

    assert accounts() == {"T-1": "Alpha Test", "T-2": "Beta Test"}
    assert notes == ["The sheet “north” gives 1 row.", "The sheet “south” gives 1 row."]


def test_a_header_further_down_is_never_read_as_a_row():
    run("account,name\nA-1,Al\nAccount,Name\nA-2,Bo", "accounts")
    assert accounts() == {"A-1": "Al", "A-2": "Bo"}

    with pytest.raises(BadFileError, match="Row 3 is a second header"):
        run("account,name\nA-1,Al\nname,account\nBo,A-2", "accounts")


def test_rows_beyond_the_size_that_a_sheet_states_are_read():
    run(with_sheet_edited(xlsx(HEADER, ["A-1", "Al"], ["A-2", "Bo"]), b"A1:B3", b"A1:B2"), "accounts")

    assert accounts() == {"A-1": "Al", "A-2": "Bo"}


@pytest.mark.parametrize(
    "content",
    [
        sample("quote-ignored-column.csv"),
        'account,name\nT-1,"Alpha',
        'account,name,notes\nT-1,Alpha,"call back\nT-2,Beta,"soon"\n',
        'account,name,notes\nT-1,Alpha,"call back\nT-2,Beta,\nT-3,Gamma,a screen of 15"\n',
        'account,name\nT-1,"Alpha\n' + "T-2,Beta\n" * 20_000,
    ],
    ids=["to the end", "on the last line", "to the next quoted cell", "to a stray quote", "in a long file"],
)
def test_a_quote_that_is_left_open_is_refused_by_its_row(content):
    with pytest.raises(BadFileError, match="Row 2 opens a quote"):
        run(content, "accounts")


def test_a_quoted_cell_may_hold_line_breaks_and_quotes():
    run('account,name,notes\nT-1,"Al ""Big""\nSmith" ,"1 High St,\nLeeds"\nT-2,Bo 5" Ltd,', "accounts")

    assert accounts() == {"T-1": 'Al "Big" Smith', "T-2": 'Bo 5" Ltd'}


@pytest.mark.parametrize("name", ["A−5", "Zoë", "Łukasz", "李", "O’Neil"])
def test_utf_8_is_never_taken_for_another_encoding(name):
    run(f"account,name\nA-1,{name}", "accounts")

    assert accounts() == {"A-1": name}


def test_a_number_keeps_the_zeros_that_its_cell_shows():
    run(sample("zeros.xlsx"), "accounts")
    run('account,name\n="00456",Bo', "accounts")

    assert accounts() == {"00123": "Alpha Test", "00456": "Bo"}


@pytest.mark.parametrize(
    ("number", "number_format", "shown"),
    [
        (123, "General", "123"),
        (123, "@", "123"),
        (123456, "00000", "123456"),
        (123, '"CLM-"0000', "CLM-0123"),
        (202600123, r"0000\/00000", "2026/00123"),
        (1234, "000-0000", "000-1234"),
        (1234, "#,##0.00", "1234"),
        (1234, "0.00E+00", "1234"),
        (0.1 + 0.2, "General", "0.3"),
        (0.02, "0%", "2%"),
        (1250.5, "[$£-809]#,##0", "£1250.5"),
        (500, r'#,##0.00\ "€";[Red]\-#,##0.00\ "€"', "500 €"),
        (-500, r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)', "-$500"),
    ],
)
def test_a_format_adds_what_changes_a_numbers_meaning_and_rounds_nothing(number, number_format, shown):
    assert as_shown(number, number_format) == shown


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("#N/A", "shows the error #N/A"),
        ("#DIV/0!", "shows the error #DIV/0!"),
        ("=B1", "formula was never worked out"),
        (12345678901234567, "more than 15 digits"),
        (date(2026, 3, 1), "has made it a date"),
    ],
)
def test_a_cell_that_has_lost_its_value_is_refused_unless_its_column_is_ignored(cell, cause):
    (problem,) = run(xlsx([*HEADER, "notes"], ["A-1", cell], ["A-2", "Bo", cell]), "accounts").problems

    assert problem.startswith("Row 2 of “Sheet”, name:")
    assert cause in problem


def test_an_error_that_was_saved_as_csv_is_refused_too():
    assert "shows the error #N/A" in run("account,name\nA-1,#N/A", "accounts").problems[0]


def test_a_formula_gives_its_result():
    run(with_sheet_edited(xlsx(HEADER, ["=1+2", "Al"]), b"<v />", b"<v>3</v>"), "accounts")

    assert accounts() == {"3": "Al"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (COMPOUND_FILE, r"old Excel format \(\.xls\)"),
        (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "needs a password"),
        (b"<html><table><tr><td>account</td></tr></table></html>", "a web page"),
        (zipped({"content.xml": ""}), "OpenDocument"),
        (zipped({"accounts.csv": "account,name"}), "a zip archive"),
        (with_sheet_edited(xlsx(HEADER, ["A-1", "Al"]), b"</sheetData>", b"<"), "cannot be read as XLSX"),
    ],
    ids=range(6),
)
def test_a_file_of_another_kind_gets_its_true_cause(content, cause):
    with pytest.raises(BadFileError, match=cause):
        run(content, "accounts")


def test_a_workbook_past_the_limit_is_refused_before_it_is_unpacked():
    with pytest.raises(BadFileError, match="too large once unpacked"):
        run(zipped({"xl/sharedStrings.xml": bytes(201 * 2**20)}), "accounts")
