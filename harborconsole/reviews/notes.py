"""What a team was told when an item was routed to it."""

from harborconsole.audit.history import history_of, key_of
from harborconsole.reviews.models import Item, State


def routing_notes(items: list[Item]) -> dict[Item, str]:
    """The note of each routed item's last routing that was not undone."""
    events = list(history_of(items).filter(action__in=["review.routed", "review.undone"]))
    undone = {(event.subject, event.data["version"] - 1) for event in events if event.action == "review.undone"}
    notes = {
        event.subject: event.note
        for event in events
        if event.action == "review.routed" and (event.subject, event.data["version"]) not in undone
    }
    return {item: notes.get(key_of(item), "") for item in items if item.state == State.ROUTED}
