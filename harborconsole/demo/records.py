"""The demo's fictional customers, policies, claims and billing history."""

from datetime import datetime, timedelta
from itertools import cycle

from harborconsole.billing.inputs import ObservationIn
from harborconsole.billing.observations import take_observations
from harborconsole.records import writes
from harborconsole.records.claims import record_decision
from harborconsole.records.inputs import AccountIn, ClaimIn, DecisionIn, PolicyIn
from harborconsole.records.models import Claim

SOURCE = "HarborCover status service"
FIRST, SECOND = "HC-CUST-2041", "HC-CUST-3317"
_NAMES = (
    "Marisol Okonkwo, Henrik Adeyemi, Priya Lindqvist, Callum Nakamura, Yasmin Petrakis, Dmitri Oyelaran, "
    "Noor Halvorsen, Émile Takahashi, Ruth Villanueva, Anselm Kowalczyk, Leilani Brandt, Farid Mackenzie"
).split(", ")
OTHERS = [f"HC-CUST-{4100 + 37 * index}" for index in range(len(_NAMES))]
_LOSSES = cycle(
    [
        ("smoke damage to the living room", "under_review", "An adjuster reviews the photos."),
        ("a fallen tree on the garage", "adjuster_assigned", "The adjuster books a visit."),
        ("theft of a laptop", "awaiting_evidence", "The adjuster is waiting for the purchase receipt."),
    ]
)


def home_policy(account: str) -> str:
    return f"HC-HO-6{account[-4:]}1"


def auto_policy(account: str) -> str:
    return f"HC-AU-7{account[-4:]}2"


def claim_of(account: str) -> str:
    return f"CLM-26-{account[-4:]}"


_POLICIES = [
    (FIRST, "HC-HO-440120", "homeowners", "active"),
    (FIRST, "HC-AU-118832", "auto", "active"),
    (FIRST, "HC-RN-330071", "renters", "lapsed"),
    (SECOND, "HC-HO-559034", "homeowners", "active"),
    *((account, home_policy(account), "homeowners", "active") for account in OTHERS),
    *((account, auto_policy(account), "auto", "active") for account in OTHERS[::2]),
]
_CLAIMS = [
    (
        "CLM-24-0871",
        "HC-HO-440120",
        "burst kitchen pipe",
        "awaiting_evidence",
        "The adjuster is waiting for the plumber's invoice.",
    ),
    (
        "CLM-24-0913",
        "HC-AU-118832",
        "rear-end collision",
        "decision_recorded",
        "Payment is issued once the repair estimate is approved.",
    ),
    ("CLM-24-0952", "HC-HO-440120", "hail on the roof", "under_review", "An adjuster reviews the roofer's report."),
    ("CLM-24-0977", "HC-AU-118832", "windscreen", "closed_settled", None),
    ("CLM-24-0990", "HC-HO-559034", "flooded utility room", "under_review", "An adjuster reviews the photos."),
    *((claim_of(account), home_policy(account), *next(_LOSSES)) for account in OTHERS),
]
# Claims that are no longer observed, and how many days ago they last were.
LAST_SEEN = {"CLM-24-0952": 9, claim_of(OTHERS[9]): 5, claim_of(OTHERS[10]): 3}
UNLABELLED = "CLM-24-0977"
_CONFLICTED_HISTORY = (
    "payment 40 pending, payment 41 settled, invoice 90 overdue, invoice 91 paid, policy 6 active, "
    "policy 5 lapsed, policy 5 active, policy 7 active"
)
_BILLING = [
    (SECOND, "HC-HO-559034", _CONFLICTED_HISTORY),
    (OTHERS[0], home_policy(OTHERS[0]), "payment 12 settled, invoice 30 paid, policy 3 active"),
    (OTHERS[1], home_policy(OTHERS[1]), "payment 8 pending, invoice 17 overdue"),
]


def create(start: datetime) -> None:
    names = {FIRST: "Imogen Castellane", SECOND: "Tobiah Ferrand", **dict(zip(OTHERS, _NAMES, strict=True))}
    writes.save_accounts([AccountIn(account=number, name=name) for number, name in names.items()], by=SOURCE, now=start)
    _observe(start, start=start, skip=set())
    decided = DecisionIn(
        reference="HC-DEC-50412",
        outcome="covered subject to the 500 USD collision deductible",
        applies_to="CLM-24-0913 only",
        decided_by="HarborCover claims service",
        decided_at=start - timedelta(days=1),
    )
    record_decision(
        claim=Claim.objects.get(number="CLM-24-0913"), decided=decided, by=SOURCE, now=start - timedelta(days=1)
    )


def observe_day(at: datetime, *, start: datetime, days_ago: int) -> None:
    _observe(at, start=start, skip={number for number, last_seen in LAST_SEEN.items() if days_ago < last_seen})


def _observe(at: datetime, *, start: datetime, skip: set[str]) -> None:
    policies = []
    for account, number, product, state in _POLICIES:
        began = start.date() - timedelta(days=100 if state == "active" else 410)
        term = {"effective_from": began, "effective_to": began + timedelta(days=364)}
        policies.append(
            PolicyIn.model_validate(
                {
                    "account": account,
                    "policy_number": number,
                    "product": product,
                    "state": state,
                    "observed_at": at,
                    **term,
                }
            )
        )
    writes.save_policies(policies, by=SOURCE, now=at)
    claims = [
        ClaimIn(
            claim_number=number,
            policy_number=policy,
            loss=loss,
            stage=stage,
            next_review_step=step,
            stage_recorded_at=start - timedelta(days=1),
            observed_at=at,
            record_type=None if number == UNLABELLED else "claim_progress",
        )
        for number, policy, loss, stage, step in _CLAIMS
        if number not in skip
    ]
    writes.save_claims(claims, by=SOURCE, now=at)


def observe_billing(at: datetime) -> None:
    """Delivered again, these are duplicates, which only renew their freshness."""
    for account, policy, history in _BILLING:
        for position, line in enumerate(history.split(", ")):
            source, revision, state = line.split()
            subject = policy if source == "policy" else f"{source[:3].upper()}-{policy[-6:]}"
            arrived = at - timedelta(minutes=10 - position)
            fields = {
                "account": account,
                "policy_number": policy,
                "source": source,
                "subject": subject,
                "revision": int(revision),
                "state": state,
            }
            take_observations(
                [ObservationIn.model_validate({**fields, "observed_at": arrived})],
                by=f"HarborCover {source} feed",
                now=arrived,
            )
