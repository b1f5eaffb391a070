from decimal import Decimal

import pytest

from guards.records import as_amount
from harborconsole.records.models import Decision
from tests.support.imports import run, xlsx

pytestmark = pytest.mark.usefixtures("desk")


def with_deductible(cell):
    header = ["claim", "reference", "outcome", "applies_to", "deductible"]
    return run(xlsx(header, ["CLM-24-0871", "D-1", "covered", "the kitchen", cell]), "decisions")


@pytest.mark.parametrize(
    ("cell", "value", "currencies"),
    [
        (1250.5, "1250.5", set()),
        ((1250.5, "[$£-809]#,##0.00"), "1250.5", {"GBP"}),
        ((0.02, "0%"), "2", {"%"}),
        ("1,250.50", "1250.5", set()),
        ("1 250,50 €", "1250.5", {"EUR"}),
        ("1.250,50", "1250.5", set()),
        ("1.250.000", "1250000", set()),
        ("1\u00a0000\u00a0000", "1000000", set()),
        ("12500,5", "12500.5", set()),
        ("500EUR", "500", {"EUR"}),
    ],
)
def test_the_guard_reads_an_amount_as_its_cell_shows_it(cell, value, currencies):
    assert with_deductible(cell).problems == []
    amount = as_amount(Decision.objects.get(reference="D-1").deductible)

    assert (amount.value, amount.currencies) == (Decimal(value), currencies)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("1.250", "Write 1250 or 1.2500"),
        (1.234, "thousands or decimals"),
        ("(500)", "negative"),
        ("500-", "negative"),
        (-500, "negative"),
        ("5OO", "letters in its number"),
    ],
)
def test_an_amount_that_could_be_misread_is_refused(cell, cause):
    (problem,) = with_deductible(cell).problems

    assert cause in problem
