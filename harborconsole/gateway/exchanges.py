"""One request to the gateway: judge each of the model's answers, and store it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction

from guards import RETRIES, Profile
from guards.transcripts import Called, Returned, Said, Step, Unread, fold, read_steps
from harborconsole.conversations.handling import Handling
from harborconsole.conversations.judging import Judgement, judge
from harborconsole.conversations.models import TurnAction
from harborconsole.conversations.outcomes import store_turn
from harborconsole.conversations.rules import InForce
from harborconsole.conversations.watching import EVERY_RULE, watched_rules
from harborconsole.core.errors import TooLargeError
from harborconsole.gateway import structured, threads
from harborconsole.gateway.dialects import Cleaning, Dialect, Instead, Json
from harborconsole.operations.waiting import Waiting
from harborconsole.serving.callers import Caller
from harborconsole.serving.problems import problem

MAX_MESSAGES = 4_000
_WITH_ANSWERS_AS_CALLS = Profile(answer_tools=[])


@dataclass(frozen=True, slots=True)
class _Candidate:
    """One reply that the model's answer offers."""

    messages: list[Json]
    reply: str
    # Results of the tools that the model's server ran itself.
    results: list[Step]
    handling: Handling
    judgement: Judgement | None

    @property
    def action(self) -> TurnAction:
        """What is really done with it."""
        if self.judgement is None or self.handling.watches(self.judgement.verdict):
            return TurnAction.ALLOW
        return self.handling.action(self.judgement.verdict)


class Exchange:
    def __init__(self, dialect: Dialect, request: Json, caller: Caller, rules: InForce) -> None:
        self._dialect, self._caller, self._rules = dialect, caller, rules
        self._messages = dialect.history(request)
        if len(self._messages) > MAX_MESSAGES:
            raise TooLargeError("messages", f"A history may have at most {MAX_MESSAGES:,} messages.")
        self._profile = rules.rulebook.profile
        steps = [step for step in read_steps(self._messages, self._profile) if not isinstance(step, Unread)]
        self._history = threads.with_arrivals(caller, steps)
        self._watched = watched_rules(rules.desk, key_mode=caller.key.mode, asked=caller.mode)
        self._usage: Any = None
        self.blocked_attempts, self.conversation = 0, caller.conversation
        # A stream would be held back to its end anyway, so the model is asked for a whole answer.
        self.to_ask = {name: value for name, value in request.items() if name not in ("stream", "stream_options")}

    def settle(self, answer: Json, *, waiting: Waiting, now: datetime) -> Json | None:
        """What to send, or None if the model is to be asked again."""
        offered = self._offered(answer)
        candidates = [self._judged(messages, is_alone=len(offered) == 1, now=now) for messages in offered]
        # What nobody will get must not be stored as sent.
        waiting.require()
        self._usage = _added(self._usage, answer.get("usage"))
        first = candidates[0]
        if first.judgement and first.action == TurnAction.RETRY:
            self._store(candidates, sent=[], now=now)
            self.blocked_attempts += 1
            feedback = {"role": "user", "content": first.judgement.verdict.feedback}
            self._messages = [*self._messages, {"role": "assistant", "content": first.reply}, feedback]
            self.to_ask = self._dialect.with_history(self.to_ask, self._messages)
            return None
        insteads = [self._instead(candidate, now) for candidate in candidates]
        if self.blocked_attempts or any(insteads):
            cleaning = Cleaning(insteads, self._profile.is_answer)
            answer = self._dialect.cleaned(answer | {"usage": self._usage}, cleaning)
        sent = read_steps(self._offered(answer)[0], self._profile)
        self._store(candidates, sent=[step for step in sent if not isinstance(step, Returned | Unread)], now=now)
        return answer

    def _offered(self, answer: Json) -> list[list[Json]]:
        try:
            if offered := self._dialect.candidates(answer):
                return offered
        except (AttributeError, LookupError, TypeError):
            pass
        raise problem(
            502, f"The model's server did not answer with text or calls in the shape of {self._dialect.path}."
        )

    def _judged(self, messages: list[Json], *, is_alone: bool, now: datetime) -> _Candidate:
        steps = list(read_steps(messages, self._profile))
        for step in steps:
            if isinstance(step, Unread) and self._watched != EVERY_RULE:
                raise problem(502, f"The model's answer cannot be guarded, so it was not sent: {step.why}.")
        reply = "\n".join(step.text for step in steps if isinstance(step, Said))
        results: list[Step] = [step for step in steps if isinstance(step, Returned)]
        handling = Handling(
            # Asking again would run the server's own tools again, and replace the choices that passed.
            retries_left=RETRIES - self.blocked_attempts if is_alone and not results else 0,
            watched=self._watched,
            beside_a_call=any(isinstance(step, Called) for step in steps),
        )
        return _Candidate(messages, reply, results, handling, self._judge(reply, results, now) if reply else None)

    def _judge(self, reply: str, results: Sequence[Step], now: datetime) -> Judgement:
        return judge(reply, lambda: fold([*self._history, *results]), rules=self._rules, now=now)

    def _instead(self, candidate: _Candidate, now: datetime) -> Instead | None:
        if candidate.judgement is None or candidate.action == TurnAction.ALLOW:
            return None
        if candidate.action == TurnAction.DROP:
            return Instead()
        # A call of any other tool would have made this a drop.
        answers = [one for one in read_steps(candidate.messages, _WITH_ANSWERS_AS_CALLS) if isinstance(one, Called)]
        fallback = candidate.judgement.verdict.fallback
        blocked = structured.object_in(str(answers[0].arguments) if answers else candidate.reply)
        if blocked is None:
            return Instead(text=fallback)
        shaped = structured.fallback_in_the_shape_of(
            blocked,
            fallback,
            passes=lambda rest: self._judge(rest, candidate.results, now).verdict.rules <= self._watched,
        )
        if not shaped:
            return Instead(refusal=fallback)
        return Instead(arguments=shaped) if answers else Instead(text=shaped)

    @transaction.atomic
    def _store(self, candidates: Sequence[_Candidate], *, sent: Sequence[Step], now: datetime) -> None:
        thread = threads.join_thread(self._caller, self._history, name=self.conversation, now=now)
        threads.store_new(thread, [*self._history, *candidates[0].results], rules=self._rules, now=now)
        for one in candidates:
            if one.judgement:
                store_turn(
                    thread.conversation,
                    one.reply,
                    one.judgement,
                    after=thread.last_entry_id,
                    handling=one.handling,
                    rules=self._rules,
                    now=now,
                )
        threads.save_thread(thread, self._caller, sent)
        self.conversation = thread.conversation.name


def _added(earlier: Any, usage: Any) -> Any:
    """Every attempt is paid for."""
    if isinstance(earlier, dict) and isinstance(usage, dict):
        return {name: _added(earlier.get(name), value) for name, value in usage.items()}
    return earlier + usage if type(earlier) in (int, float) and type(usage) in (int, float) else usage
