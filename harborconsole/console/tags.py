"""Template filters and tags."""

import json
import secrets
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from django import template
from django.http import QueryDict
from django.template.defaulttags import CsrfTokenNode
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from guards import Finding, phrasing
from harborconsole.console.items.flow import item_url
from harborconsole.console.once import TOKEN
from harborconsole.conversations.models import RULE_TITLES
from harborconsole.reviews import reservations
from harborconsole.reviews.models import Item
from harborconsole.staff.models import User

register = template.Library()
register.filter("spoken", lambda code: phrasing.spoken(str(code)))
register.filter("in_list", item_url)
register.filter("percent", lambda rate: f"{rate:.0%}")

_UNITS = ((86400, "day"), (3600, "hour"), (60, "minute"))


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> SafeString:
    """In place of Django's own tag, so that no form can lack the token that makes it act once."""
    own = SafeString(CsrfTokenNode().render(context))
    return format_html('{}<input type="hidden" name="{}" value="{}">', own, TOKEN, secrets.token_hex(16))


@register.filter
def as_form(address: str) -> dict[str, Any]:
    """A form's action and hidden fields, from an address that has them as its query."""
    action, _, query = address.partition("?")
    return {"action": action, "fields": list(QueryDict(query).items())}


@register.filter
def duration(length: timedelta | float) -> str:
    seconds = abs(length.total_seconds() if isinstance(length, timedelta) else length)
    for size, unit in _UNITS:
        if (count := int(seconds // size)) >= (1 if unit == "minute" else 2):
            return f"{count} {unit}{'s' * (count != 1)}"
    return "under a minute"


def _time(moment: datetime, text: str) -> SafeString:
    return format_html(
        '<time datetime="{}" title="{}">{}</time>',
        moment.isoformat(),
        f"{timezone.localtime(moment):%d %b %Y, %H:%M %Z}",
        text,
    )


@register.filter
def when(moment: datetime | None) -> str:
    if moment is None:
        return "not recorded"
    local = timezone.localtime(moment)
    return _time(moment, f"{local.day} {local:%b %Y, %H:%M}")


@register.filter
def ago(moment: datetime | None) -> str:
    return _time(moment, f"{duration(timezone.now() - moment)} ago") if moment else "never"


@register.filter
def age(moment: datetime) -> str:
    return _time(moment, duration(timezone.now() - moment))


@register.filter
def short_when(moment: datetime) -> str:
    local = timezone.localtime(moment)
    return _time(
        moment, f"today, {local:%H:%M}" if local.date() == timezone.localdate() else f"{local.day} {local:%b, %H:%M}"
    )


@register.filter
def compact(count: int) -> str:
    """Short enough for a chart's column."""
    size, unit = next(((size, unit) for size, unit in ((10**6, "M"), (10**3, "k")) if count >= size), (1, ""))
    return f"{count / size:.{1 if unit and count < 10 * size else 0}f}{unit}"


@register.filter
def is_past(moment: datetime) -> bool:
    return moment <= timezone.now()


@register.filter
def holder(item: Item) -> User | None:
    return reservations.holder(item, timezone.now())


@register.filter
def rule_title(rule: str) -> str:
    return RULE_TITLES.get(rule, rule)


@register.filter
def as_json(value: Any) -> str:
    """Indented, and out of its JSON text if it came in one."""
    try:
        value = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return json.dumps(value)
    return json.dumps(value, indent=2, ensure_ascii=False).encode(errors="backslashreplace").decode()


@register.filter
def marked(reply: str, findings: Sequence[Finding]) -> SafeString:
    """The reply as text, with the offending words marked."""
    return SafeString("".join(_pieces(reply, findings)))


def _pieces(reply: str, findings: Sequence[Finding]) -> Iterator[SafeString]:
    done = 0
    for finding in findings:
        if finding.end > done:
            start = max(done, finding.start)
            yield format_html("{}<mark>{}</mark>", reply[done:start], reply[start : finding.end])
            done = finding.end
    yield format_html("{}", reply[done:])
