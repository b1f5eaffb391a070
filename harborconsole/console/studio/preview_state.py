"""What a preview has been set to, and the link that keeps it.

The state is the form's values. Under `kept`, that of a link also has the snapshot that it was judged against.
"""

from typing import Any

from django.core import signing
from django.core.exceptions import BadRequest
from django.urls import reverse

from harborconsole.console.pages import Request

State = dict[str, Any]

# Servers refuse longer request lines.
_LONGEST_URL = 3_800
# What a person has set that still makes sense in another situation.
_OF_ANY_SITUATION = ("question", "reply", "hours", "proposed")


def state_of(request: Request) -> State:
    if request.method != "POST" and "s" in request.GET:
        return _unsigned(request.GET["s"])
    state: State = (request.POST if request.method == "POST" else request.GET).dict()
    if (record := picked_record(request)) is not None:
        return {name: state[name] for name in _OF_ANY_SITUATION if name in state} | {"record": record}
    kept = state.pop("kept", "")
    return state | {"kept": _unsigned(kept)} if kept and "today" not in state else state


def picked_record(request: Request) -> str | None:
    """The number of a record that has just been picked. It is empty for pasted receipts."""
    posted = request.POST
    if "switch_to" in posted:
        return posted.get("switch_to", "")
    # A number that is still being typed picks nothing.
    is_new = not request.htmx and posted.get("pick", "") not in ("", posted.get("record"))
    return posted.get("pick", "") if is_new else None


def signed(value: dict[str, Any]) -> str:
    return signing.dumps(value, salt="preview", compress=True)


def _unsigned(token: str) -> dict[str, Any]:
    try:
        return dict(signing.loads(token, salt="preview"))
    except signing.BadSignature as error:
        raise BadRequest("This preview's address is incomplete.") from error


def link_to(state: State) -> str:
    """Empty if it would be too long."""
    url = f"{reverse('preview')}?s={signed(state)}"
    return url if len(url) <= _LONGEST_URL else ""
