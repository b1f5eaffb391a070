"""Match a file's headings to the columns of its kind."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from harborconsole.imports.cells import Cell
from harborconsole.imports.kinds import Sheet
from harborconsole.imports.report import BadFileError

_OTHER_NAMES = {
    "account": "account_number account_no account_id customer_number customer_no customer_id",
    "name": "customer_name account_name full_name",
    "policy_number": "policy policy_no policy_id",
    "claim_number": "claim claim_no claim_id",
    "product": "product_type policy_type line_of_business",
    "state": "status policy_status",
    "stage": "status claim_status claim_stage",
    "effective_from": "effective_date start_date inception_date",
    "effective_to": "expiry_date expiration_date end_date",
    "observed_at": "as_of as_of_date",
    "loss": "loss_description",
    "next_review_step": "next_step",
    "reference": "decision_reference",
    "outcome": "decision",
    "deductible": "excess",
    "decided_at": "decision_date",
}


def plain(name: object) -> str:
    """Equal for "Policy Number", "policyNumber" and "policy_number"."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()).strip("_")


@dataclass(frozen=True)
class Columns:
    sheet: Sheet
    # A person's choice for a heading. An empty one leaves that column out.
    chosen: Mapping[str, str]

    def __post_init__(self) -> None:
        if unknown := set(self.chosen.values()) - {"", *self.sheet.columns}:
            raise BadFileError(f"There is no column {min(unknown)}. There are {', '.join(self.sheet.columns)}.")

    @cached_property
    def _names(self) -> list[dict[str, str]]:
        """From the strongest claim on a column to the weakest."""
        return [
            {plain(heading): column for heading, column in self.chosen.items()},
            {spelling: column for column in self.sheet.columns for spelling in (column, column.replace("_", ""))},
            {name: column for column in self.sheet.columns for name in _OTHER_NAMES.get(column, "").split()},
        ]

    def under(self, headings: Sequence[Cell]) -> list[str]:
        """The column under each heading, or nothing."""
        names, found = [plain(heading or "") for heading in headings], dict[int, str]()
        for known in self._names:
            taken = set(found.values()) - {""}
            for position, name in enumerate(names):
                if name in known and known[name] not in taken:
                    found.setdefault(position, known[name])
        return [found.get(position, "") for position in range(len(names))]

    def missing(self, headings: Sequence[Cell]) -> list[str]:
        found = self.under(headings)
        return [column for column in self.sheet.required if column not in found]

    def is_header(self, row: Sequence[Cell]) -> bool:
        """Asked of every row, so it looks no further if the first cell is no known heading."""
        first = plain(next(filter(None, row)))
        return any(first in known for known in self._names) and not self.missing(row)

    def likeness(self, row: Sequence[Cell]) -> tuple[int, int]:
        """How like the header a row is. Where none of its names is known, a header is wider than a title."""
        missing = self.missing(row)
        return -len(missing), sum(map(bool, row)) if missing else 0
