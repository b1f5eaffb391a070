"""For tools in which people write rulebooks and profiles, and try them."""

from guards.authoring.comparisons import HISTORY as CONFLICTING_HISTORY
from guards.authoring.comparisons import compare_with_shortcuts, latest_first
from guards.authoring.editing import entries_for, with_entry
from guards.authoring.outlines import Leaf, containers, leaves, words_at
from guards.authoring.readings import MEANINGS, ReadClause, clauses_of
from guards.authoring.suggesting import suggested_entry, suggested_state
from guards.authoring.vetting import bare_answers, contract_faults, empty_cases, examples, faults_of, overrides
from guards.authoring.whatif import compare
from guards.contracts import CONTRACTS
from guards.profile.kinds import RECORD_KINDS, Form, form_of
from guards.profile.schema import profile_text
from guards.reading.quotations import leans_on_the_question
from guards.records.built_in import TOOLS as BUILT_IN_TOOLS

__all__ = [
    "BUILT_IN_TOOLS",
    "CONFLICTING_HISTORY",
    "CONTRACTS",
    "MEANINGS",
    "RECORD_KINDS",
    "Form",
    "Leaf",
    "ReadClause",
    "bare_answers",
    "clauses_of",
    "compare",
    "compare_with_shortcuts",
    "containers",
    "contract_faults",
    "empty_cases",
    "entries_for",
    "examples",
    "faults_of",
    "form_of",
    "latest_first",
    "leans_on_the_question",
    "leaves",
    "overrides",
    "profile_text",
    "suggested_entry",
    "suggested_state",
    "with_entry",
    "words_at",
]
