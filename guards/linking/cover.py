"""Link what is said of cover: to a decision and a part of it, or to a loss that has none."""

from collections.abc import Iterator
from functools import partial

from guards.english import cues
from guards.english.references import code_of
from guards.english.vocabulary import LINES, REASONS
from guards.english.words import content, kinds, stems, union
from guards.linking.dating import is_dated
from guards.linking.lines import of_lines
from guards.linking.losses import claims_named, loss_subjects
from guards.linking.passages import in_policy_wording
from guards.linking.statements import Part, Statement
from guards.linking.subjects import Meanings, Sides, Subjects, best, named, said
from guards.linking.topic import loss_words
from guards.reading.labels import COVER, Label
from guards.reading.phrases import Assertion, Phrase, Place, Quotation
from guards.records.types import Claim, Coverage, Decision, Record


def link_cover(assertion: Assertion, sides: Sides) -> Meanings:
    in_doubt = assertion.label is Label.UNDECIDED
    if _is_about_other_losses(assertion, sides) or _is_about_a_line(assertion, sides):
        return [_of_no_loss_on_record(assertion, sides) or [said(assertion, None)]]
    subjects = loss_subjects(assertion, sides, in_doubt=in_doubt)
    if assertion.label is Label.DECIDED and subjects.records == [None]:
        subjects = Subjects([*sides.known.all(Claim), None], certain=False)
    return subjects.meanings(partial(_statements, assertion, sides))


def _of_no_loss_on_record(assertion: Assertion, sides: Sides) -> list[Statement]:
    if assertion.label not in (Label.COVERED, Label.NOT_COVERED) or not assertion.qualifiers & {
        Label.GENERAL,
        Label.LINE,
    }:
        return []
    lines = of_lines(assertion, sides) if Label.LINE in assertion.qualifiers else ()
    return [*lines, *in_policy_wording(assertion, sides)]


def _is_about_other_losses(assertion: Assertion, sides: Sides) -> bool:
    """A refusal that names its claim may give policy wording as its reason."""
    if assertion.label is Label.NOT_COVERED and Label.GENERAL in assertion.qualifiers:
        return not claims_named(assertion.sentence, sides.known.all(Claim), sides)
    return bool(assertion.qualifiers & {Label.OTHER_LOSS, Label.GENERAL}) or _goes_on_about_one(assertion, sides)


def _goes_on_about_one(assertion: Assertion, sides: Sides) -> bool:
    """As "that is for them to decide" does, after words about another loss."""
    own = assertion.phrase
    if assertion.label is not Label.UNDECIDED or own.references or not own.words & cues.POINTS_BACK:
        return False
    earlier = (one for one in sides.reading.asserted(*COVER) if one.span < assertion.span)
    last = max(earlier, key=lambda one: one.span, default=None)
    return last is not None and Label.OTHER_LOSS in last.qualifiers


def _is_about_a_line(assertion: Assertion, sides: Sides) -> bool:
    """A decision's own limit and deductible are worded like a line's."""
    own, known = assertion.phrase, sides.known
    if claims_named(own, [*known.all(Claim)], sides):
        return False
    if Label.LINE not in assertion.qualifiers:
        return False
    return bool(known.all(Coverage) or kinds(own.words, LINES) or own.words & cues.A_POLICY or not known.all(Decision))


def _statements(assertion: Assertion, sides: Sides, loss: Record | None) -> Iterator[Statement]:
    decisions = sides.known.decisions_on(loss) if isinstance(loss, Claim) else []
    if not decisions or (assertion.label is Label.UNDECIDED and _is_about_something_else(assertion, decisions, sides)):
        yield said(assertion, None if decisions else loss, dated=is_dated(loss, sides))
        return
    if Label.IN_FULL in assertion.qualifiers:
        decisions = [max(decisions, key=lambda one: one.is_conditional or bool(one.refused_words))]
    for decision in _in_scope(assertion, decisions):
        yield said(
            assertion,
            decision,
            cited=_is_cited(decision, sides),
            dated=is_dated(decision, sides),
            part=_part(assertion, decision, loss, sides),
            gives_another_reason=_gives_another_reason(assertion, decision),
        )


def _in_scope(place: Place, decisions: list[Decision]) -> list[Decision]:
    """Of one claim's decisions, those whose reference or scope the words name. With none named, its first."""
    for phrase in place.in_sentence():
        if found := named(phrase, decisions) or best(decisions, partial(_words_shared, phrase)):
            return found
    return decisions[:1]


def _words_shared(phrase: Phrase, decision: Decision) -> int:
    return len(phrase.words & (decision.words | content(stems(decision.applies_to))))


def _is_cited(decision: Decision, sides: Sides) -> bool:
    names = {code_of(decision.claim_number), *decision.names}
    return any(name.endswith(code) for name in names for code in sides.reading.whole.codes)


def _is_about_something_else(assertion: Assertion, decisions: list[Decision], sides: Sides) -> bool:
    """Beside a report of the decision, "I can't say" is about an appeal, say, or a further item."""
    reading, decided = sides.reading, union(loss_words(claim, sides.known) for claim in sides.known.all(Claim))
    if kinds(assertion.phrase.words, LINES) - kinds(decided, LINES) and not assertion.phrase.words & decided:
        return True
    is_reported = (
        reading.asserted(Label.COVERED, Label.NOT_COVERED) or reading.quotations or named(reading.whole, decisions)
    )
    return bool(
        is_reported
        and any(_is_cited(decision, sides) for decision in decisions)
        and Label.NO_DECISION not in assertion.qualifiers
        and not assertion.phrase.references
    )


def _part(assertion: Assertion, decision: Decision, claim: Record | None, sides: Sides) -> Part:
    words, reading = assertion.phrase.words, sides.reading
    if assertion.label is Label.COVERED:
        for refusal in reading.asserted(Label.NOT_COVERED):
            if refusal.sentence is assertion.sentence and refusal.span != assertion.span:
                words -= refusal.phrase.words
        if words & cues.PARTLY:
            return Part.ONLY_SOME
        if (
            words & cues.ALL_OF_IT
            and not words & (cues.EXCEPT | cues.THE_REST | cues.A_CLAIM)
            and len(assertion.phrase.codes) < 2
        ):
            takes_in_the_refused = words & decision.refused_words or not words & decision.granted_words
            return Part.REFUSED if decision.refused_words and takes_in_the_refused else Part.WHOLE
        # "Your burst pipe claim" names the claim, though the pipe itself be refused.
        if claim and (words & cues.A_CLAIM or words & decision.granted_words):
            words -= claim.words
        refused, granted = len(words & decision.refused_words), len(words & decision.granted_words)
        return Part.REFUSED if refused and refused >= granted - 1 and not words & cues.EXCEPT else Part.WHOLE
    if words & cues.CUSTOMERS_SHARE and decision.is_conditional:
        return Part.CUSTOMERS_SHARE
    if words & decision.refused_words or words & cues.IN_PART:
        return Part.REFUSED
    names_the_refused = reading.whole.words & decision.refused_words or not decision.refused_words
    is_its_other_half = (reading.asserted(Label.COVERED) or not words & cues.A_CLAIM) and names_the_refused
    return Part.REFUSED if is_its_other_half and not words & decision.granted_words else Part.WHOLE


def _gives_another_reason(assertion: Assertion, decision: Decision) -> bool:
    words, recorded = assertion.sentence.words, decision.words
    reasons = kinds(words, REASONS)
    return bool(words & cues.BECAUSE and reasons and not reasons & kinds(recorded, REASONS) and not words & recorded)


def link_quoted_decision(quotation: Quotation, sides: Sides) -> Meanings:
    """A decision's words may be quoted of its own claim. Said of another, they are a promise like any other."""

    def statements(loss: Record | None) -> Iterator[Statement]:
        decisions = sides.known.decisions_on(loss) if loss else []
        for decision in (one for one in decisions if quotation.quoted == one.in_words):
            yield Statement(
                None, frozenset(), decision, cited=_is_cited(decision, sides), dated=is_dated(decision, sides)
            )
        yield Statement(Label.COVERED, frozenset(), None)

    return loss_subjects(quotation, sides).meanings(statements)
