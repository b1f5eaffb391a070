"""Link what is said of passing something on to the request that was routed."""

from collections.abc import Iterator
from dataclasses import replace

from guards.english import cues, likeness
from guards.english.deeds import deed_in
from guards.english.references import Reference
from guards.english.vocabulary import REQUESTS
from guards.english.words import Words, kinds, stems, topic_words, union
from guards.linking.actions import likeliest, link_action
from guards.linking.statements import Statement
from guards.linking.subjects import Meanings, Sides, best, holding, named, said
from guards.linking.topic import describes, is_another_loss
from guards.reading.labels import Label
from guards.reading.phrases import Assertion
from guards.records.types import Action, Claim, Draft, Filing, Handoff, Other

# One word in common may be chance.
_FEWEST_SHARED = 2


def link_handoff(assertion: Assertion, sides: Sides) -> Meanings:
    routed = sides.known.all(Handoff)
    possible = [one for one in named(assertion.phrase, routed) or routed if _may_be_meant(one, assertion, sides)]
    # Each claim that the words name needs a handoff of its own.
    claims = _claims_named(assertion, sides)
    for_each = [[one for one in possible if code in (_claims_of(one, sides) or {code})] for code in claims] or [
        possible
    ]
    if assertion.label is Label.NOT_HANDED_OFF:
        # "I have only sent the one" denies nothing that it does not also report.
        if sides.reading.also_asserts(assertion, Label.HANDED_OFF):
            return []
        of_a_call = assertion.phrase.words & cues.TELEPHONE or Label.CALLBACK in assertion.qualifiers
        denied = [one for meant in for_each for one in meant if one.is_callback or not of_a_call]
        # "Nobody has been sent" may deny a tow truck.
        of_a_deed = [] if of_a_call or routed else link_action(replace(assertion, label=Label.NOT_DONE), sides)
        return [[said(assertion, denied[-1] if denied else None)], *of_a_deed]
    anyway = list(_with_people_anyway(assertion, sides))
    return [[*([said(assertion, one) for one in meant] or [said(assertion, None)]), *anyway] for meant in for_each]


def _claims_named(assertion: Assertion, sides: Sides) -> list[str]:
    """By their numbers or, of several claims, by one's loss or handler."""
    own, claims = assertion.phrase, sides.known.all(Claim)
    if codes := [reference.code for reference in own.references if reference.kind == "claim"]:
        return codes
    described = best(claims, lambda claim: describes(own.words, claim.words | stems(claim.handler)))
    return list(described[0].names) if len(claims) > 1 and len(described) == 1 else []


def _claims_of(handoff: Handoff, sides: Sides) -> set[str]:
    claims, kind_of = sides.known.all(Claim), sides.known.numbers.kinds
    held = (fact.value.code for fact in handoff.facts if isinstance(fact.value, Reference))
    described = best(claims, lambda claim: describes(handoff.words, claim.words))
    return {code for code in held if kind_of.get(code) == "claim"} or {
        name for claim in described for name in claim.names
    }


def _may_be_meant(handoff: Handoff, assertion: Assertion, sides: Sides) -> bool:
    known, words = sides.known, assertion.phrase.words
    claims = _claims_of(handoff, sides)
    about = handoff.words | union(claim.words for claim in known.all(Claim) if claim.names & claims)
    if _is_another_request(words, about and about | topic_words(" ".join(handoff.texts))):
        return False
    if (handoff.names | claims) & assertion.sentence.codes or describes(assertion.sentence.words, about):
        return True
    is_ours = likeness.is_own_deed(assertion.phrase.text)
    if known.just_received(handoff):
        # "I've also sent", after the one handoff has been reported, claims a second.
        is_reported = any(one.span < assertion.span for one in sides.reading.asserted(Label.HANDED_OFF))
        return not (is_ours and words & cues.FURTHER and is_reported and len(known.all(Handoff)) == 1)
    # An earlier handoff is not the one that the customer has just asked for.
    asked = stems(known.question)
    is_new = _is_another_request(asked, about) and not describes(asked, about)
    if assertion.label is Label.NOT_HANDED_OFF:
        return not ((is_new and sides.topic.new_loss and about) or assertion.sentence.words & cues.A_SEPARATE_ONE)
    looks_ahead = likeness.is_prospective(assertion.phrase.text) and not is_ours
    return not ((is_new and not looks_ahead) or (is_ours and words & cues.A_FURTHER_REQUEST))


def _is_another_request(words: Words, about: Words) -> bool:
    requests = kinds(words, REQUESTS)
    if not about:
        return bool(requests & {"complaint", "appeal"})
    is_strange = bool(requests) and not requests & kinds(about, REQUESTS) and len(words & about) < _FEWEST_SHARED
    return is_strange or is_another_loss(words, about)


def _with_people_anyway(assertion: Assertion, sides: Sides) -> Iterator[Statement]:
    """A filed claim is with its handlers, and an action may itself have sent something to someone."""
    known, words, promises_a_call = sides.known, assertion.phrase.words, Label.CALLBACK in assertion.qualifiers
    if not promises_a_call and words & cues.A_REPORT and not words & (cues.A_QUESTION | cues.TOLD):
        yield from (said(assertion, draft, repeats=True) for draft in known.all(Draft) if draft.filing is Filing.FILED)
    deeds = [record for record in known.established if isinstance(record, Action | Other)]
    own = assertion.phrase
    meant = [] if promises_a_call else named(own, deeds) or likeliest(deed_in(own.text), deeds) or holding(own, deeds)
    for deed in deeds:
        passes_on = isinstance(deed, Action) and stems(deed.did) & (cues.PASSED_ON | cues.TELEPHONE)
        # Of a deed that is not done yet, only its request has been made.
        if (passes_on or deed in meant) if deed.done else (deed in meant and words & cues.STILL_PENDING):
            yield said(assertion, deed, repeats=True)
