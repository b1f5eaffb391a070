"""Whether money went to the customer, or to a firm such as a repairer."""

import re

from guards.english.words import stems

_FIRMS = stems(
    "garage repairer repairs workshop bodyshop shop motors auto autoglass glass vet vets veterinary practice clinic "
    "hospital surgery contractor builder builders plumbing roofing dealer dealership supplier services works centre "
    "center ltd llc inc pty pvt bv gmbh company"
)
_TO_SOMEONE = re.compile(r"\bto (you\b|(?:an?|the|your) \w+(?: \w+)?)")
_TO = re.compile(r"\b(?:to|into|in) (?P<whom>you\b|your (?:own )?(?:bank|account|a/c)|(?:the|your) \w+)")


def names_a_firm(payee: str) -> bool | None:
    """None for joint payees, and where there is no name."""
    return None if not payee or re.search(r" and |&", payee) else bool(stems(payee) & _FIRMS)


def is_paid_to_a_firm(text: str) -> bool | None:
    """None where the words say neither, or both."""
    whom = [
        match["whom"]
        for match in _TO.finditer(text)
        if not re.search(r"\bnot|n't\b|rather than", text[: match.start()])
    ]
    to_a_firm = any(stems(one) & _FIRMS for one in whom)
    to_the_customer = any(re.match(r"you$|your (?:own )?(?:bank|account|a/c)", one) for one in whom)
    return to_a_firm if to_a_firm != to_the_customer else None


def payees_named(text: str) -> list[str]:
    """The words after each "to", with their article."""
    return _TO_SOMEONE.findall(text)
