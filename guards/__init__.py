"""An assistant may say only what a receipt supports."""

from guards.checking import check
from guards.errors import BadInputError, GuardError, ModelMissingError
from guards.evidence import Evidence
from guards.findings import Finding, Verdict
from guards.rulebook import Rulebook

__all__ = ["BadInputError", "Evidence", "Finding", "GuardError", "ModelMissingError", "Rulebook", "Verdict", "check"]
