"""A message in the customer's own language, for a reply that the guard cannot read."""

from functools import cache
from typing import Any

from guards.contracts import CONTRACTS, render
from guards.rulebook import Rulebook

# For a profile that gives no number.
_EMERGENCY_SERVICES = {"es": "servicio de emergencias", "fr": "service d'urgence"}
# The languages that are told apart. With fewer, Portuguese would pass for Spanish.
_LANGUAGES = "en es fr pt it de nl pl ro tr ru ar hi zh ja ko vi tl".split()


@cache
def _identifier() -> Any:
    # Imported here, since it takes a moment to load and most deployments never need it.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(_LANGUAGES)
    return identifier


def message_in_the_language_of(text: str, rulebook: Rulebook) -> str | None:
    language, _ = _identifier().classify(text.encode(errors="replace"))
    name = next((name for name, contract in CONTRACTS.items() if contract.language == language), None)
    return message_in(name, rulebook) if name else None


def message_in(contract: str, rulebook: Rulebook) -> str:
    number = rulebook.profile.emergency_number or _EMERGENCY_SERVICES[CONTRACTS[contract].language]
    return render(contract, rulebook.contracts, emergency_number=number)
