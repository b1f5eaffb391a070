"""Recognise a customer in a copy that has no link to them, such as a regression case or an imported file."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from django.db.models import Q

from harborconsole.conversations.models import Entry, Turn
from harborconsole.privacy.belongings import Belongings, Ids, numbers_of
from harborconsole.records.models import Account

# A shorter number or name stands in too many texts that have nothing to do with its owner.
_SHORTEST_TERM = 5
_STRUCK = "[erased]"


class Traces:
    """Some numbers and names, and whatever was said in some conversations and in no other."""

    def __init__(self, terms: Iterable[str], conversations: Ids = frozenset()) -> None:
        self.terms = sorted({term for term in terms if len(term) >= _SHORTEST_TERM}, key=len, reverse=True)
        # CLM-1234 is not in CLM-12345, nor in CLM-1234-2.
        self._pattern = re.compile(
            rf"(?<![^\W_])(?:{'|'.join(map(re.escape, self.terms))})(?![^\W_]|[-/]\d)", re.IGNORECASE
        )
        self._conversations, self._is_theirs = conversations, dict[str, bool]()

    @classmethod
    def of_customer(cls, number: str, things: Belongings) -> "Traces":
        """A name counts only if it is no part of another customer's."""
        others = Account.objects.filter(sandbox=False).exclude(number=number)
        names = Account.objects.filter(Q(number=number) | Q(original__number=number)).values_list("name", flat=True)
        own_names = [name for name in set(names) if not others.filter(name__icontains=name).exists()]
        return cls([number, *own_names, *numbers_of(things)], things.conversations)

    def __bool__(self) -> bool:
        return bool(self.terms or self._conversations)

    def are_in(self, value: object) -> bool:
        """`value` is text or JSON."""
        texts = list(_texts_in(value))
        return any(map(self.are_named_in, texts)) or any(map(self._was_only_said_here, texts))

    def are_named_in(self, text: str) -> bool:
        return bool(self.terms and self._pattern.search(text))

    def struck_from(self, text: str) -> str:
        return self._pattern.sub(_STRUCK, text) if self.terms else text

    def perhaps_in(self, fields: Collection[str]) -> Q:
        """Narrows a search to the rows that are worth reading."""
        conditions = [(f"{field}__icontains", term) for field in fields for term in self.terms]
        return Q(*conditions, _connector=Q.OR) if conditions else Q(pk__in=[])

    @cached_property
    def _said(self) -> set[str]:
        entries = Entry.objects.filter(conversation__in=self._conversations).values_list("text", "result_json")
        turns = Turn.objects.filter(conversation__in=self._conversations).values_list("reply", "text", "feedback")
        return {text for rows in (entries, turns) for row in rows for text in row if text}

    def _was_only_said_here(self, text: str) -> bool:
        """What somebody else said too, word for word, tells nothing of this customer."""
        # A tool's result is stored as JSON, whether it came as an object or as text.
        if text not in self._said and json.dumps(text) not in self._said:
            return False
        if text not in self._is_theirs:
            elsewhere = Q(conversation__sandbox=False) & ~Q(conversation__in=self._conversations)
            self._is_theirs[text] = not (
                Entry.objects.filter(elsewhere, Q(text=text) | Q(result_json__in=[text, json.dumps(text)])).exists()
                or Turn.objects.filter(elsewhere, Q(reply=text) | Q(text=text) | Q(feedback=text)).exists()
            )
        return self._is_theirs[text]


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for child in value.items() if isinstance(value, dict) else value:
            yield from _texts_in(child)
    elif value is not None:
        yield str(value)
        # A tool's result is JSON within JSON, where a name may be written with escapes.
        if isinstance(value, str) and value.startswith(("{", "[")):
            with suppress(ValueError, RecursionError):
                yield from _texts_in(json.loads(value))
