"""Of several claims, policies, lines or payments, which are not the one that a value is given for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from guards.english import cues
from guards.english.references import code_of
from guards.english.roles import ValueRole
from guards.english.values import ValueMention
from guards.english.words import stems
from guards.linking.lines import lines_named
from guards.linking.losses import claims_named
from guards.linking.states import policies_described
from guards.linking.subjects import Sides, best, named
from guards.linking.topic import describes, loss_words
from guards.reading.labels import Label
from guards.reading.phrases import Clause, Phrase
from guards.records.types import Claim, Coverage, Decision, Invoice, Payment, Payout, Policy, Record

# A heading has no more words than this.
_LONGEST_HEADING = 4

_Pointer = Callable[[Phrase, Any], Sequence[Record]]


@dataclass(frozen=True, slots=True)
class _Siblings:
    """Records of one kind, and the ways in which a phrase can point to one of them."""

    records: Sequence[Record]
    by_number: _Pointer = named
    by_words: _Pointer | None = None

    def pointed_at(self, *phrases: Phrase) -> list[Record]:
        numbered = [record for phrase in phrases for record in self.by_number(phrase, self.records)]
        return numbered or [one for phrase in phrases if self.by_words for one in self.by_words(phrase, self.records)]


def rivals_of(mention: ValueMention, clause: Clause, sides: Sides) -> set[str]:
    """Their keys, with those of the records that belong to them. Mere words point only to a value with a role."""
    known = sides.known

    def others(siblings: _Siblings) -> list[Record]:
        meant = _meant(mention, clause, siblings) if len(siblings.records) > 1 else []
        return [record for record in siblings.records if meant and record not in meant]

    def claims_described(phrase: Phrase, claims: list[Claim]) -> list[Claim]:
        return best(claims, lambda claim: describes(phrase.words, loss_words(claim, known)))

    # An invoice may name a policy that no result describes.
    policies = {code_of(one.policy_number): Policy(number=one.policy_number) for one in known.established}
    policies |= {code_of(policy.number): policy for policy in known.all(Policy)}
    policies.pop("", None)
    by_claim = _Siblings(
        known.all(Claim),
        lambda phrase, among: claims_named(phrase, among, sides),
        claims_described if mention.role else None,
    )
    by_policy = _Siblings(list(policies.values()), named, policies_described if mention.role else None)
    owners = {name for owner in (*others(by_claim), *others(by_policy)) for name in owner.names}
    rivals = [one for one in known.established if code_of(one.claim_number or one.policy_number) in owners]
    rivals += others(_Siblings(known.all(Coverage), named, lines_named))
    rivals += others(_Siblings(known.all(Payout), named, _paid_to))
    for kind in (Invoice, Payment, Decision):
        rivals += others(_Siblings(known.all(kind)))
    return {record.key for record in (*rivals, *_of_the_other_kind(mention, clause, sides))}


def _paid_to(phrase: Phrase, payouts: Sequence[Payout]) -> list[Payout]:
    return [one for one in payouts if one.payee and stems(one.payee) <= phrase.words]


def _of_the_other_kind(mention: ValueMention, clause: Clause, sides: Sides) -> Sequence[Record]:
    """A line's deductible is not a decision's, nor the other way round."""
    lines, decisions = sides.known.all(Coverage), sides.known.all(Decision)
    if Label.LINE in clause.labels:
        return decisions if lines else []
    is_a_decisions = mention.role is ValueRole.DEDUCTIBLE and Label.COVERED in clause.labels
    return lines if is_a_decisions and any(decision.deductible for decision in decisions) else []


def _meant(mention: ValueMention, clause: Clause, siblings: _Siblings) -> Sequence[Record]:
    """Those that the value's own clause names, or the clauses around it, or the heading that it is under."""
    if clause.sentence.words & cues.IN_TURN:
        return []
    if found := siblings.by_number(clause.phrase, siblings.records):
        return found
    lead = [clause.phrase]
    for phrase in clause.earlier_in_sentence:
        if _gives_one_too(phrase, mention) and siblings.pointed_at(*lead):
            break
        lead.append(phrase)
    # "With a $500 excess, which applies to collision" goes on about the same thing, and "and glass" does not.
    following = [phrase for phrase in clause.after[:1] if not phrase.text.startswith(("and ", "but ", "while "))]
    following = (
        [] if siblings.pointed_at(clause.phrase) else [one for one in following if not _gives_one_too(one, mention)]
    )
    return siblings.pointed_at(*lead, *following) or _under_a_heading(mention, clause, siblings)


def _under_a_heading(mention: ValueMention, clause: Clause, siblings: _Siblings) -> Sequence[Record]:
    """Or after a sentence that gives the number of the only one that has been spoken of."""
    for phrase in clause.earlier_sentences if mention.role and siblings.by_words else ():
        if found := siblings.pointed_at(phrase):
            spoken_of = {record.key for earlier in clause.before for record in siblings.pointed_at(earlier)}
            is_the_only_one = siblings.by_number(phrase, siblings.records) and len(spoken_of) == 1
            return found if len(phrase.words) <= _LONGEST_HEADING or is_the_only_one else []
    return []


def _gives_one_too(phrase: Phrase, mention: ValueMention) -> bool:
    return any(isinstance(one.value, type(mention.value)) for one in phrase.mentions)
