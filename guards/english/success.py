"""Whether a tool's name describes a deed, and whether its result plainly reports success."""

from collections.abc import Iterator, Mapping

from guards.english.cues import NEGATION
from guards.english.words import Words, spaced, stems

_LOOKS_UP = stems("get find list search check load lookup look query fetch read retrieve view show track is has can")
_SUCCEEDED = stems(
    "ok success successful succeeded done complete sent delivered updated changed added removed deleted booked "
    "confirmed scheduled created saved applied dispatched enabled disabled cancelled canceled issued bound accepted "
    "route way arrived assigned"
)
_DID_NOT = NEGATION | stems(
    "error fail failure failed unavailable pending queued awaiting waiting refused rejected declined denied blocked "
    "invalid unknown timeout draft drafted required review unconfirmed unsuccessful processing partial"
)
_FLAGS = stems("status state result outcome message")
_SUCCESS_FLAGS = _SUCCEEDED - stems("enabled disabled way route")
# Longer text is a passage, and no plain report.
_LONGEST_REPORT = 200


def names_a_deed(tool: str) -> bool:
    words = spaced(tool.rpartition("__")[2]).split()
    return bool(words) and not stems(words[0]) & _LOOKS_UP and not stems(words[-1]) & _LOOKS_UP


def is_success(state: str) -> bool:
    words = stems(spaced(state))
    return len(state) <= _LONGEST_REPORT and bool(words & _SUCCEEDED) and not words & _DID_NOT


def reports_success(result: object, tool: str = "") -> bool:
    """Something says that it worked, and nothing says otherwise. A flag may be named for the tool's own verb."""
    verb = stems(" ".join(spaced(tool.rpartition("__")[2]).split()[:1]))
    signs = list(_signs(result, _SUCCESS_FLAGS | verb))
    return bool(signs) and all(signs)


def _signs(result: object, flags: Words) -> Iterator[bool]:
    if isinstance(result, bool):
        yield result
    elif isinstance(result, str):
        yield is_success(result)
    elif isinstance(result, Mapping):
        for key, value in result.items():
            name = stems(spaced(str(key)))
            if name & _DID_NOT and name <= _DID_NOT | _FLAGS and value:
                yield False
            elif isinstance(value, bool) and name & flags:
                yield value
            elif isinstance(value, str) and name & _FLAGS and stems(spaced(value)) & (_SUCCEEDED | _DID_NOT):
                yield is_success(value)
            elif isinstance(value, Mapping):
                yield from _signs(value, flags)
