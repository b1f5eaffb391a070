"""The words that tell one record from another: losses, products, documents and stages."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from guards.reading.labels import Label
from guards.reading.values import REFERENCE

_WORD = re.compile(r"[^\W\d_]{2,40}")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|(?<!s)s|e|es)$")


def stems(text: str) -> frozenset[str]:
    """Crude stems, so that "flooded", "floods" and "flooding" are one word."""
    return frozenset(_ENDING.sub("", word) for word in _WORD.findall(REFERENCE.sub(" ", text.lower())))


def _table(**rows: str) -> dict[str, frozenset[str]]:
    return {name: stems(words) for name, words in rows.items()}


def kinds(words: frozenset[str], table: Mapping[str, frozenset[str]]) -> set[str]:
    return {kind for kind, members in table.items() if words & members}


def union(groups: Iterable[frozenset[str]]) -> frozenset[str]:
    return frozenset().union(*groups)


COMMON = stems(
    "a an the and or but of to in on at by for from with without under over up down out off into is are was "
    "were be been being it its "
    "this that these those my your our their his her me you we they he she not no yes as if so do does did has "
    "have had will would can "
    "could should may might just also too only now then there here what which who when where how why all any "
    "both each other some more "
    "about after before while during per than very still yet already get got let ll re ve don isn wasn doesn "
    "didn hasn won am "
    "claim policy cover covered coverage decision decided damage damaged loss repair repairs cost costs "
    "subject deductible excess usd gbp eur "
    "limit apply applies approved accepted denied declined exclusion excluded pay paid payment payable part "
    "partly partially full caused "
    "someone something one two new same last next first please thanks hi hello ok okay great right insurance "
    "status update need check"
)

PERILS = _table(
    water=(
        "water flood leak leaky pipe burst seepage seep hose overflow plumbing damp drain sewer sewage sump mould "
        "mold dishwasher"
    ),
    fire="fire smoke burn burnt scorch soot blaze",
    theft="theft stolen stole steal burglary burglar burgled robbery robbed nicked pinched thief thieves snatched",
    storm="storm wind hail hailstorm hailstone tree branch lightning hurricane tornado gale snow blew blown",
    collision="collision crash bumper fender reversed reversing sideswipe sideswiped prang pothole deer",
    glass="glass windscreen windshield window",
    vandalism="vandalism vandal vandalised vandalized keyed graffiti",
    injury="injury injured whiplash medical bite",
    ground="subsidence earthquake sinkhole landslide",
    pests="termite rodent mice rat squirrel moth",
)
THINGS = _table(
    vehicle="car vehicle auto van truck motorbike motorcycle motor",
    building="home house roof kitchen bathroom basement cellar ceiling floor wall garage shed fence attic loft chimney "
    "gutter porch deck patio "
    "conservatory greenhouse carpet boiler bedroom driveway gate garden pool gazebo",
    belongings="laptop phone camera tv television tablet bike bicycle jewellery jewelry ring necklace guitar luggage "
    "suitcase sofa furniture "
    "freezer fridge tools wallet handbag drone console earrings",
)
PRODUCTS = _table(
    home="home homeowners homeowner house buildings property",
    auto="auto car vehicle motor",
    renters="renters renter tenant tenants contents",
    landlord="landlord",
    travel="travel",
)
DOCUMENTS = _table(
    photos="photo photograph picture pic image snap snapshot shot",
    estimate="estimate quote quotation invoice bill",
    ownership="ownership receipt purchase proof valuation",
    police="police crime sheriff constable garda",
    other="video footage statement certificate licence license passport",
)
STAGES: dict[str, frozenset[str]] = {
    Label.STAGE_EVIDENCE: stems("evidence documents documentation information paperwork"),
    Label.STAGE_REVIEW: stems("review assessment assessing investigation evaluation"),
    Label.STAGE_ASSIGNED: stems("assigned allocated handler adjuster"),
    Label.STAGE_CLOSED: stems("closed withdrawn settled complete"),
}
STEPS = _table(
    inspection="inspection inspect inspector visit survey surveyor",
    repair="repair repairs repairer fixing workshop",
    payment="payment payout paid pay",
    approval="final approval sign signoff",
)
REASONS = _table(
    late="late deadline delay overdue",
    wear=(
        "wear tear gradual gradually slow slowly age ageing deterioration rot corrosion rust maintenance upkeep neglect"
    ),
    lapse="lapsed unpaid premium inactive expired",
    fraud="fraud fraudulent misrepresentation dishonest deliberate intentional",
    earlier="existing prior previous",
    care="unlocked unattended unsecured negligence careless unoccupied vacant",
    evidence="evidence proof paperwork documents receipts photos",
    use="business commercial racing unlicensed",
    flood="flood groundwater",
    workmanship="workmanship faulty defect mechanical breakdown",
)
EVERY = stems("both all everything every each neither none nothing")


@lru_cache(maxsize=512)
def topic_words(text: str) -> frozenset[str]:
    return stems(text) - COMMON
