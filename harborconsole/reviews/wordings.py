"""Group blocked replies that say the same thing in other words."""

import hashlib
import re
from collections.abc import Iterable

from guards.phrasing import plain
from harborconsole.reviews.models import Item, Queue, State, Wording

# A value, or a capitalised word within a sentence.
_NUMBER_OR_NAME = re.compile(r"\S*[\d@]\S*|(?<=[^\s.!?:]) +(?!I\b)[A-Z][\w'\u2019-]*")
_IN_SUBJECT = r"(?!(?:at|for|from|in|not|of|on|to|with) )[a-z-]+ "
# All but the last word of a subject, so that "your flooded cellar is" counts for no more than "your shed is".
_DESCRIBES_SUBJECT = re.compile(
    rf"\b(?:your|the) (?:{_IN_SUBJECT}){{1,3}}?(?={_IN_SUBJECT}(?:is|are|was|were|has|have|will)\b)"
)
_WORD = re.compile(r"[a-z]{3,}")
_SAYS_NOTHING = frozenset(
    """the and your you our for that this has have been are was were will with now all its yes good news great
    there from they about just also already""".split()
)
_STEM_LETTERS = 5
# Of the shorter wording's words. At a half, "your shed is covered" is like "the fence is covered".
_LEAST_SHARED = 0.5
_GROUPS_TRIED = 300


def _stems(wording: str) -> set[str]:
    masked = plain(_NUMBER_OR_NAME.sub(" ", wording)).replace("n't", " not")
    words = _WORD.findall(_DESCRIBES_SUBJECT.sub("", masked))
    return {word[:_STEM_LETTERS] for word in words if word not in _SAYS_NOTHING}


def _likeness(one: set[str], other: set[str]) -> float:
    if ("not" in one) != ("not" in other):
        return 0
    return len(one & other) / min(len(one), len(other)) if one and other else float(one == other)


def wording_key(rule: str, wording: str) -> str:
    """The key of the group that this wording is most like, or else of a new group."""
    stems = _stems(wording)
    groups = Wording.objects.filter(rule=rule).order_by("pk").values_list("words", "key")[:_GROUPS_TRIED]
    likenesses = {key: _likeness(stems, set(words.split())) for words, key in groups}
    if likenesses and likenesses[likest := max(likenesses, key=likenesses.__getitem__)] >= _LEAST_SHARED:
        return likest
    words = " ".join(sorted(stems))
    key = hashlib.sha256(words.encode()).hexdigest()[:16]
    Wording.objects.bulk_create([Wording(rule=rule, key=key, words=words)], ignore_conflicts=True)
    return key


def forget_wordings(groups: Iterable[tuple[str, str]]) -> None:
    """These rules and keys have lost items. Each group takes the words of an item that is left, or else it goes."""
    # Every state and queue is named, so that the index of groups serves.
    items = Item.objects.filter(state__in=State.values, queue__in=Queue.values).values_list("wording", flat=True)
    for rule, key in groups:
        group = Wording.objects.filter(rule=rule, key=key)
        if left := items.filter(rule=rule, wording_key=key)[:1]:
            group.update(words=" ".join(sorted(_stems(left[0]))))
        else:
            group.delete()
