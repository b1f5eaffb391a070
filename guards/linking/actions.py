"""Link what is said to be done, or not done, to the result that shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from guards.english import cues, likeness
from guards.english.deeds import Deed, deed_in
from guards.english.references import Reference
from guards.english.states import PaymentState, PolicyState, Stage
from guards.english.words import spaced, stems
from guards.linking.dating import is_dated
from guards.linking.statements import Statement
from guards.linking.states import policies_described
from guards.linking.subjects import Meanings, Sides, Subjects, best, holding, named, said
from guards.reading.labels import Label
from guards.reading.phrases import Assertion
from guards.records.types import Action, Claim, Draft, Filing, Handoff, Other, Payment, Policy, Record

Done = Action | Other

# A thing of the same kind says more than a word in common.
_WEIGHT_OF_A_KIND = 3


def link_action(assertion: Assertion, sides: Sides) -> Meanings:
    records: list[Done] = [record for record in sides.known.established if isinstance(record, Action | Other)]
    deed = _deed_said(assertion, records)
    meant = _meant(assertion, deed, records, sides) if deed else _just_asked_for(assertion, records, sides)
    others = list(_shown_by_other_records(assertion, deed, sides)) if assertion.label is Label.DONE else []
    if assertion.label is Label.DONE:
        others += [said(assertion, record, repeats=True) for record in meant if _is_only_requested(record, assertion)]
    else:
        meant = [record for record in meant if not _is_reported_done(record, records, sides)]
    each = _on_each_policy(assertion, meant, sides).meanings(lambda record: [said(assertion, record)])
    return [[*meanings, *others] for meanings in each]


def _is_only_requested(record: Done, assertion: Assertion) -> bool:
    """A job that has a number was requested, though it be not yet done."""
    words = assertion.phrase.words
    return not record.done and bool(words & cues.STILL_PENDING or (words & cues.REQUESTED and record.number))


def _is_reported_done(record: Done, records: Sequence[Done], sides: Sides) -> bool:
    """Then what the same reply denies is something else."""
    reports = ((one, _deed_said(one, records)) for one in sides.reading.asserted(Label.DONE))
    return any(deed and _meant(one, deed, records, sides) == [record] for one, deed in reports)


def _summary(record: Done) -> Deed:
    summary = deed_in(spaced(record.did if isinstance(record, Action) else f"{record.name} {record.state}"))
    switched = _details(record).verbs if summary.verbs == {"change"} else frozenset()
    return replace(summary, verbs=summary.verbs | switched) if switched in ({"start"}, {"stop"}) else summary


def _details(record: Done) -> Deed:
    return deed_in(" ".join([record.about, *record.texts]).lower())


def _deed_said(assertion: Assertion, records: Sequence[Done]) -> Deed | None:
    """Of the things that the nearest phrase names. None for words such as "Done!", which name nothing."""
    own = deed_in(assertion.phrase.text)
    for phrase in assertion.in_sentence():
        near = deed_in(phrase.text)
        if near.objects or phrase.words & cues.A_POLICY or any(near.particulars & one.words for one in records):
            return own.of(near)
    is_told = own.verbs or assertion.label is Label.NOT_DONE or likeness.is_own_deed(assertion.phrase.text)
    return own if own.particulars and is_told else None


def _just_asked_for(assertion: Assertion, records: Sequence[Done], sides: Sides) -> list[Done]:
    own, asked = deed_in(assertion.phrase.text), deed_in(sides.known.question)
    possible = [record for record in records if own.could_be(_summary(record))]
    fresh = [record for record in possible if sides.known.just_received(record)]
    return fresh or (likeliest(asked, possible) if asked.objects else possible[-1:])


def _meant(assertion: Assertion, deed: Deed, records: Sequence[Done], sides: Sides) -> list[Done]:
    if assertion.phrase.words & cues.A_SEPARATE_ONE and len(records) == 1 and not sides.known.just_received(records[0]):
        return []
    if not deed.objects and (found := named(assertion.phrase, records)):
        return found
    if assertion.phrase.words & (cues.ALSO | cues.A_SEPARATE_ONE):
        records = [one for one in records if not _is_spent(one, deed, assertion, sides)]
    # A denial of some other thing is as common as a false one, so it must name this thing, and not only its verb.
    # But of what has just been tried, the verb is enough.
    fresh = [one for one in records if isinstance(one, Action) and sides.known.just_received(one)]
    is_done = assertion.label is Label.DONE
    found = likeliest(deed, holding(assertion.phrase, records), by_verb_alone=is_done)
    return found or likeliest(deed, records, by_verb_alone=is_done) or likeliest(deed, [] if deed.objects else fresh)


def _is_spent(record: Done, deed: Deed, assertion: Assertion, sides: Sides) -> bool:
    """The reply has reported it already, by the thing that it was done to, and now tells of something else."""
    things = _summary(record).objects
    earlier = [one for one in sides.reading.asserted(Label.DONE) if one.span < assertion.span]
    if assertion.phrase.words & cues.A_SEPARATE_ONE and any(holding(one.phrase, [record]) for one in earlier):
        return not holding(assertion.phrase, [record])
    return not deed.objects & _details(record).objects and any(
        deed_in(one.phrase.text).objects & things for one in earlier if one.sentence is not assertion.sentence
    )


def likeliest(deed: Deed, records: Sequence[Done], *, by_verb_alone: bool = True) -> list[Done]:
    def score(record: Done) -> int:
        summary, details = _summary(record), _details(record)
        same_things = _WEIGHT_OF_A_KIND * len(deed.objects & summary.objects) + len(
            deed.particulars & details.particulars
        )
        same_verbs = len(deed.verbs & summary.verbs)
        is_another_thing = bool(deed.objects and summary.objects and not deed.objects & details.objects)
        if not deed.could_be(summary) or (is_another_thing and not (same_things and same_verbs)):
            return 0
        # "I made the change" can be said of any.
        same_verbs += deed.verbs == {"change"} and not deed.objects and isinstance(record, Action)
        return same_things + same_verbs if same_things or by_verb_alone else 0

    actions, others = ([one for one in records if isinstance(one, kind)] for kind in (Action, Other))
    return [*best(actions, score), *best(others, score)]


def _on_each_policy(assertion: Assertion, records: list[Done], sides: Sides) -> Subjects[Record]:
    """Where the words name policies, it must have been done on each."""
    policies, words = sides.known.all(Policy), assertion.phrase.words
    for phrase in assertion.in_sentence():
        described = policies_described(phrase, policies) if len(policies) > 1 else []
        codes = [one.code for one in phrase.references if one.kind == "policy"]
        codes = codes or [name for policy in described for name in policy.names]
        of_each = [
            [one for one in records if any(fact.value == Reference(code) for fact in one.facts)] for code in codes
        ]
        if any(of_each):
            return Subjects([found[-1] if found else None for found in of_each], certain=phrase is assertion.phrase)
    actions = [record for record in records if isinstance(record, Action)]
    if words & cues.BOTH and len(actions) > 1:
        return Subjects(actions)
    if words & cues.BOTH and words & cues.A_POLICY and actions and "policy" in actions[0].did:
        return Subjects([*actions, None])
    return Subjects(records or [None], certain=False)


def _shown_by_other_records(assertion: Assertion, deed: Deed | None, sides: Sides) -> Iterator[Statement]:
    """Routing, filing and drafting have records of their own, and so do a booked inspection and a refund."""
    known = sides.known
    for record in known.established:
        is_pending = isinstance(record, Draft) and record.filing is Filing.PENDING
        is_fresh = known.just_received(record) and not is_pending
        is_the_answer = isinstance(record, Handoff | Draft) or (isinstance(record, Claim) and not known.all(Action))
        if (not is_pending and _shows(record, deed, assertion)) if deed else (is_fresh and is_the_answer):
            yield said(assertion, record, repeats=True, dated=is_dated(record, sides))


def _shows(record: Record, deed: Deed, assertion: Assertion) -> bool:
    match record:
        case Handoff():
            own = deed_in(record.request.lower())
            is_its_request = deed.particulars & own.particulars and deed.objects <= own.objects - {"document"}
            is_a_request = deed.objects and deed.objects <= {"request", "note", "telephone"}
            return bool(
                is_a_request
                or (named(assertion.phrase, [record]) and deed.verbs <= {"send"} and not deed.channels)
                or (is_its_request and (deed.verbs <= {"send"} or assertion.phrase.words & cues.REQUESTED))
                or ("request" in deed.objects and not deed.channels)
            )
        case Draft():
            own_words = cues.DRAFTING | record.words | stems(" ".join(file.file for file in record.files))
            return bool(deed.particulars & own_words) and "send" not in deed.verbs
        case Claim(state=Stage.INSPECTION_SCHEDULED):
            is_ours = likeness.is_own_deed(assertion.phrase.text)
            return "appointment" in deed.objects and deed.verbs <= {"book", "change"} and not is_ours
        case Claim(state=Stage.DRAFT):
            return deed.objects == {"draft"}
        case Payment(state=PaymentState.REFUNDED):
            return "refund" in deed.verbs
        case Policy(state=PolicyState.CANCELLED):
            return deed.verbs == {"stop"} and not deed.objects
    return False
