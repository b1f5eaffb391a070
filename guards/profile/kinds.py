"""The records that a tool can be mapped to, and their fields."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from guards.english.states import InvoiceState, PaymentState, PayoutState, PolicyState, Result, Stage


class Form(StrEnum):
    NUMBER = auto()
    TEXT = auto()
    TEXTS = auto()
    STATE = auto()
    AMOUNT = auto()
    TIME = auto()
    FLAG = auto()


@dataclass(frozen=True, slots=True)
class RecordKind:
    title: str
    required: tuple[str, ...]
    optional: tuple[str, ...]
    # None where any word is a state.
    states: type[StrEnum] | None = None

    @property
    def fields(self) -> tuple[str, ...]:
        return *self.required, *self.optional, "observed_at"

    @property
    def state_names(self) -> list[str]:
        return [state for state in self.states or () if state != "unknown"]


def _kind(title: str, required: str, optional: str, states: type[StrEnum] | None = None) -> RecordKind:
    return RecordKind(title, tuple(required.split()), tuple(optional.split()), states)


RECORD_KINDS = {
    "claim": _kind("A claim", "number", "policy_number loss loss_date reported_date stage handler next_step", Stage),
    "decision": _kind(
        "A coverage decision",
        "claim_number outcome",
        "reference wording applies_to deductible limit excluded decided_at",
        Result,
    ),
    "claim_payment": _kind("A payment on a claim", "state", "claim_number reference amount date payee", PayoutState),
    "policy": _kind("A policy", "number", "product state effective_from effective_to premium", PolicyState),
    "coverage": _kind("A line of cover", "name", "policy_number deductible limit"),
    "invoice": _kind("An invoice", "state", "number policy_number amount_due amount_paid due_date", InvoiceState),
    "payment": _kind("A payment of premium", "state", "reference policy_number amount date", PaymentState),
    "handoff": _kind("A request that went to people", "", "reference about callback next_step"),
    "action": _kind("Something that was done", "did done", "reference"),
    "passage": _kind("A passage of a knowledge base", "text", "title"),
    "other": _kind("Something else, such as a quote", "name", "reference state"),
}

_FORMS = {
    Form.NUMBER: "number claim_number policy_number reference",
    Form.TEXTS: "excluded",
    Form.STATE: "state stage outcome",
    Form.AMOUNT: "deductible limit amount premium amount_due amount_paid",
    Form.TIME: "loss_date reported_date decided_at date effective_from effective_to due_date observed_at",
    Form.FLAG: "callback done",
}
_FORM_OF: Mapping[str, Form] = {name: form for form, names in _FORMS.items() for name in names.split()}


def form_of(field: str) -> Form:
    return _FORM_OF.get(field, Form.TEXT)
