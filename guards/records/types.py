"""What receipts establish. Every state is an enum, and an unknown one supports nothing."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from functools import cached_property
from typing import Any

from guards.english.money import Amount
from guards.english.references import code_of
from guards.english.states import InvoiceState, MaterialState, PaymentState, PayoutState, PolicyState, Result, Stage
from guards.english.words import Words, spaced, topic_words
from guards.records.facts import Fact


class Refusal(StrEnum):
    NOT_FOUND = "wrong_policy_subject"
    CONFLICTED = "conflicted_revision"
    STALE = "stale"
    UNLABELLED = "status_as_coverage"
    UNREADABLE = "unreadable"


@dataclass(frozen=True, kw_only=True)
class Record:
    number: str = ""
    # The claim and the policy that it belongs to.
    claim_number: str = ""
    policy_number: str = ""
    facts: frozenset[Fact] = frozenset()
    # Its own sentences, such as a next step, which a reply may say again.
    texts: tuple[str, ...] = ()
    refusal: Refusal | None = None
    observed_at: datetime | None = None
    # The name of the freshness window that it ages by. A record with none never goes stale.
    window: str = ""
    tool: str = ""

    @property
    def identity(self) -> object:
        return code_of(self.number)

    @cached_property
    def key(self) -> str:
        """A later record with the same key replaces an earlier one."""
        return f"{type(self).__name__} {self.identity}"

    @cached_property
    def names(self) -> frozenset[str]:
        """The codes by which a reply may point to this record."""
        return frozenset([code_of(self.number)]) - {""}

    @property
    def about(self) -> str:
        """The words that describe it."""
        return ""

    @cached_property
    def words(self) -> Words:
        return topic_words(self.about)


@dataclass(frozen=True, kw_only=True)
class Stated(Record):
    """A record that has a state. `state_word` is the source's own word for it, and is empty if it gave none."""

    state: Any = None
    state_word: str = ""

    @property
    def is_unknown(self) -> bool:
        return bool(self.state == "unknown")


@dataclass(frozen=True, kw_only=True)
class Policy(Stated):
    state: PolicyState = PolicyState.UNKNOWN
    window: str = "policy"
    product: str = ""
    effective_from: date | None = None
    effective_to: date | None = None
    premium: Amount | None = None
    reference: str = ""
    from_billing: bool = False

    @property
    def about(self) -> str:
        return self.product


@dataclass(frozen=True, kw_only=True)
class Coverage(Record):
    """A line of a policy."""

    name: str
    deductible: Amount | None = None
    limit: Amount | None = None

    @property
    def identity(self) -> object:
        return code_of(self.policy_number), self.name.lower()

    @property
    def about(self) -> str:
        return self.name


@dataclass(frozen=True, kw_only=True)
class Claim(Stated):
    state: Stage = Stage.UNKNOWN
    window: str = "claim"
    loss: str = ""
    loss_date: date | None = None
    reported_date: date | None = None
    handler: str = ""
    stage_recorded_at: datetime | None = None
    next_step: str = ""
    reference: str = ""
    # Whether its receipt lists every decision that stands, so that none means that there is none.
    lists_decisions: bool = False

    @property
    def about(self) -> str:
        return self.loss


@dataclass(frozen=True, kw_only=True)
class Decision(Stated):
    """`state` is its result, and `number` its reference, if it has one."""

    state: Result = Result.UNKNOWN
    window: str = "claim"
    wording: str = ""
    applies_to: str = ""
    deductible: Amount | None = None
    limit: Amount | None = None
    excluded: tuple[str, ...] = ()
    decided_by: str = ""
    decided_at: date | None = None
    # Whether anything is taken off, so that "in full" would change it.
    is_conditional: bool = False
    granted_words: Words = frozenset()
    refused_words: Words = frozenset()

    @property
    def identity(self) -> object:
        return code_of(self.claim_number), code_of(self.number) or self.applies_to.lower()

    @property
    def about(self) -> str:
        return " ".join([self.wording, self.applies_to, *self.excluded])

    @property
    def in_words(self) -> str:
        """What may be quoted of it."""
        return self.wording or spaced(self.state_word if self.is_unknown else self.state)


@dataclass(frozen=True, kw_only=True)
class Money(Stated):
    amount: Amount | None = None
    when: date | None = None
    description: str = ""
    from_billing: bool = False

    @property
    def identity(self) -> object:
        return code_of(self.number) or (code_of(self.claim_number or self.policy_number), self.amount, self.when)

    @property
    def about(self) -> str:
        return f"{self.description} {self.when:%B}" if self.when else self.description


@dataclass(frozen=True, kw_only=True)
class Payout(Money):
    """A payment on a claim."""

    state: PayoutState = PayoutState.UNKNOWN
    window: str = "claim"
    payee: str = ""
    # None where the payee's name does not tell.
    to_a_firm: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Payment(Money):
    """A payment of premium."""

    state: PaymentState = PaymentState.UNKNOWN
    window: str = "billing_payment"


@dataclass(frozen=True, kw_only=True)
class Invoice(Money):
    """`amount` is what is due, and `when` the due date."""

    state: InvoiceState = InvoiceState.UNKNOWN
    window: str = "billing_invoice"
    amount_paid: Amount | None = None


@dataclass(frozen=True, kw_only=True)
class Billing(Record):
    """A built-in billing report. Each of its sources is a record too."""

    sources: tuple[Payment, Invoice, Policy]


class Filing(StrEnum):
    DRAFT = "draft"
    PENDING = "pending"
    FILED = "filed"


@dataclass(frozen=True, slots=True)
class Material:
    """A file, or a requirement. `why` is the receipt's reason for one that is missing."""

    requirement: str
    state: MaterialState
    why: str = ""
    file: str = ""


@dataclass(frozen=True, kw_only=True)
class Draft(Record):
    filing: Filing = Filing.DRAFT
    version: int | None = None
    intake_reference: str = ""
    loss_type: str = ""
    loss_summary: str = ""
    loss_date: date | None = None
    requirements: tuple[Material, ...] = ()
    files: tuple[Material, ...] = ()
    awaits_confirmation: bool = False

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset([code_of(self.number), code_of(self.intake_reference)]) - {""}

    @property
    def about(self) -> str:
        return f"{self.loss_type} {self.loss_summary}"


@dataclass(frozen=True, kw_only=True)
class Handoff(Record):
    is_callback: bool = False
    request: str = ""
    next_step: str = ""
    # Whether it asks about a loss, which can then be spoken of.
    asks_about_a_loss: bool = False
    is_answered: bool = False
    # A person's words to the customer. They may be repeated, and support nothing further.
    answer: str = ""

    @property
    def identity(self) -> object:
        return code_of(self.number) or self.request

    @property
    def about(self) -> str:
        return self.request


@dataclass(frozen=True, kw_only=True)
class Action(Record):
    did: str
    done: bool
    # Further words that say what it was done to.
    details: str = ""

    @property
    def identity(self) -> object:
        return self.did.lower(), self.details

    @property
    def about(self) -> str:
        return f"{self.did} {self.details}"


@dataclass(frozen=True, kw_only=True)
class Passage(Record):
    """General statements, which never say anything about this customer's own records."""

    text: str
    title: str = ""

    @property
    def identity(self) -> object:
        return self.text


@dataclass(frozen=True, kw_only=True)
class Other(Stated):
    """A quote, a dispatch, an appointment. `done` is whether its state plainly says that it has been carried out."""

    name: str
    done: bool = False
    # Where its name is a document's and its state is a file's.
    as_material: Material | None = None

    @property
    def identity(self) -> object:
        return self.name.lower(), code_of(self.number) or hash(self.facts)

    @property
    def about(self) -> str:
        return " ".join([self.name, *self.texts])


@dataclass(frozen=True, kw_only=True)
class Unmapped(Record):
    """A result of a tool that nobody has mapped. Its values may be repeated, and it establishes nothing."""

    @property
    def identity(self) -> object:
        return self.tool, hash(self.facts)
