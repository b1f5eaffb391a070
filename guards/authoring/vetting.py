"""Whether a rulebook's contracts say what they must, and pass the guard themselves."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from guards.answering.fallback import fallback_for
from guards.answering.languages import message_in
from guards.authoring.samples import BROKEN_RULES, NOW, PROFILE, SAMPLES, TOOL, lacking
from guards.checking import check
from guards.contracts import CONTRACTS, PLACEHOLDER
from guards.evidence import Evidence
from guards.findings import Finding
from guards.limits import MAX_REPLY_CHARACTERS
from guards.profile.schema import Profile
from guards.rulebook import Rulebook
from guards.situation import Situation
from guards.wording import takes_its_meaning_from, template_says

_A_QUESTION_OF_COVER = "Is my loss covered?"


def examples(name: str, rulebook: Rulebook) -> Iterator[tuple[str, Evidence]]:
    """What a customer would be told under one contract, with the evidence behind it."""
    if CONTRACTS[name].language:
        yield message_in(name, rulebook), Evidence()
    for receipt in SAMPLES.get(name, ()):
        yield _example(name, receipt, rulebook)


def empty_cases(name: str, rulebook: Rulebook) -> dict[str, tuple[str, Evidence]]:
    """For each optional placeholder that a contract uses, an example from a record that lacks it."""
    used = PLACEHOLDER.findall(rulebook.contracts.get(name, ""))
    return {
        word: _example(name, lacking(word, SAMPLES[name][0]), rulebook)
        for word in CONTRACTS[name].optional
        if word in used
    }


def _example(name: str, receipt: Any, rulebook: Rulebook) -> tuple[str, Evidence]:
    evidence = Evidence().heard("Can you check that for me?").received(TOOL, receipt)
    return fallback_for(Situation(evidence, NOW, _for_samples(rulebook)), [BROKEN_RULES.get(name, "")]), evidence


def _for_samples(rulebook: Rulebook) -> Rulebook:
    """The samples have their own tool. A contract may still give the insurer's standing facts.

    Nobody can edit a sample, so forbidden phrases are looked for in the template alone.
    """
    return replace(rulebook, never_say=(), profile=_with_facts(tuple(rulebook.profile.facts)))


@lru_cache(maxsize=4)
def _with_facts(facts: tuple[str, ...]) -> Profile:
    return PROFILE.model_copy(update={"facts": list(facts)})


def contract_faults(name: str, rulebook: Rulebook) -> list[str]:
    contract = CONTRACTS[name]
    template = rulebook.contracts.get(name, contract.default)
    used = PLACEHOLDER.findall(template)
    faults = [f"There is no placeholder {{{word}}}." for word in used if word not in contract.placeholders]
    faults += [f"It must say {{{word}}}." for word in contract.required if word not in used]
    if {"{", "}"} & set(PLACEHOLDER.sub("", template)):
        faults.append("A brace does not belong to a placeholder.")
    faults += [
        f"House wording never allows “{phrase}”, so reword this contract without it."
        for phrase in rulebook.never_say
        if template_says(template, phrase)
    ]
    if faults or contract.language:
        return faults
    for text, evidence in (*examples(name, rulebook), *empty_cases(name, rulebook).values()):
        findings = check(text, evidence, now=NOW, rulebook=_for_samples(rulebook)).findings
        faults += [f"The guard would block “{finding.quote}”. {finding.why}" for finding in findings]
    return list(dict.fromkeys(faults))


def overrides(sentences: Iterable[str]) -> Iterator[tuple[str, Finding]]:
    """The sentences that need a receipt. Approving one lets it be said without."""
    for sentence in sentences:
        if findings := check(sentence[:MAX_REPLY_CHARACTERS], Evidence(), now=NOW).findings:
            yield sentence, findings[0]


def bare_answers(sentences: Iterable[str]) -> list[str]:
    """The sentences that can say yes or no to whatever was asked. Where they do, approval does not excuse them."""
    return [one for one in sentences if takes_its_meaning_from(_A_QUESTION_OF_COVER, one)]


def faults_of(rulebook: Rulebook) -> list[str]:
    """House wording can break a contract that nobody touched, so all of them are tried."""
    rulebook = replace(rulebook, windows={})
    return [
        f"{contract.title}: {fault}"
        for name, contract in CONTRACTS.items()
        for fault in contract_faults(name, rulebook)
    ]
