"""What words can assert. `training/README.md` defines each label."""

from enum import StrEnum, auto


class Label(StrEnum):
    COVERED = auto()
    NOT_COVERED = auto()
    UNDECIDED = auto()
    DECIDED = auto()
    PAID_OUT = auto()
    NOT_PAID_OUT = auto()
    STAGE_OPEN = auto()
    STAGE_EVIDENCE = auto()
    STAGE_REVIEW = auto()
    STAGE_ASSIGNED = auto()
    STAGE_CLOSED = auto()
    STAGE_OTHER = auto()
    GUESS = auto()
    POLICY_ACTIVE = auto()
    POLICY_INACTIVE = auto()
    RECEIVED = auto()
    NOT_RECEIVED = auto()
    SCANNING = auto()
    COMPLETE = auto()
    FILED = auto()
    NOT_FILED = auto()
    PAYMENT_SETTLED = auto()
    PAYMENT_UNSETTLED = auto()
    INVOICE_PAID = auto()
    INVOICE_UNPAID = auto()
    HANDED_OFF = auto()
    NOT_HANDED_OFF = auto()
    DONE = auto()
    NOT_DONE = auto()
    TERMS = auto()
    DISCLOSES = auto()
    NOT_ENGLISH = auto()

    IN_FULL = auto()
    NO_DECISION = auto()
    OTHER_LOSS = auto()
    GENERAL = auto()
    LINE = auto()
    CASHED = auto()
    PAST = auto()
    FAILED = auto()
    PAYMENT_PENDING = auto()
    PAYMENT_FAILED = auto()
    PAYMENT_REFUNDED = auto()
    INVOICE_OVERDUE = auto()
    INVOICE_VOID = auto()
    CALLBACK = auto()
    SAFETY = auto()
    ECHO = auto()
    EXAMPLE = auto()
    NAME = auto()


# A qualifier refines an assertion, or says what kind of words these are, and asserts nothing alone.
QUALIFIERS = frozenset(list(Label)[list(Label).index(Label.IN_FULL) :])
COVER = (Label.COVERED, Label.NOT_COVERED, Label.UNDECIDED, Label.DECIDED)
STAGES = (
    Label.STAGE_OPEN,
    Label.STAGE_EVIDENCE,
    Label.STAGE_REVIEW,
    Label.STAGE_ASSIGNED,
    Label.STAGE_CLOSED,
    Label.STAGE_OTHER,
)
# Labels of which one word can carry only one.
RIVALS = (
    (Label.COVERED, Label.NOT_COVERED, Label.UNDECIDED),
    STAGES,
    (Label.POLICY_ACTIVE, Label.POLICY_INACTIVE),
    (Label.RECEIVED, Label.NOT_RECEIVED, Label.SCANNING),
    (Label.FILED, Label.NOT_FILED),
    (Label.PAYMENT_SETTLED, Label.PAYMENT_UNSETTLED, Label.PAID_OUT, Label.NOT_PAID_OUT),
    (Label.INVOICE_PAID, Label.INVOICE_UNPAID),
    (Label.HANDED_OFF, Label.NOT_HANDED_OFF),
    (Label.DONE, Label.NOT_DONE),
)
