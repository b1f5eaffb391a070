"""An assistant may say only what a receipt supports.

The public surface is this module, and the packages and modules that docs/architecture.md lists beside it.
"""

from guards.answering.fallback import fallback_for
from guards.answering.messages import read_back, usable_state
from guards.checking import check
from guards.contracts import LAST_RESORT
from guards.errors import BadInputError, GuardError, ModelMissingError
from guards.evidence import Evidence
from guards.findings import RULES, Finding, Verdict
from guards.freshness import is_stale
from guards.jsontext import parse_json
from guards.limits import MAX_REPLY_CHARACTERS
from guards.profile.schema import Profile
from guards.reading.corrections import Correction
from guards.reading.installing import fetch_model
from guards.reading.learned import load_model
from guards.reading.model import reader_version
from guards.retrying import GUARD_FAILED, RETRIES, next_action, unchecked
from guards.rulebook import Rulebook
from guards.situation import Situation

__all__ = [
    "GUARD_FAILED",
    "LAST_RESORT",
    "MAX_REPLY_CHARACTERS",
    "RETRIES",
    "RULES",
    "BadInputError",
    "Correction",
    "Evidence",
    "Finding",
    "GuardError",
    "ModelMissingError",
    "Profile",
    "Rulebook",
    "Situation",
    "Verdict",
    "check",
    "fallback_for",
    "fetch_model",
    "is_stale",
    "load_model",
    "next_action",
    "parse_json",
    "read_back",
    "reader_version",
    "unchecked",
    "usable_state",
]
