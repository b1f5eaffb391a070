"""Rows that many processes add to."""

from django.db.models import F, Model


def add_to(model: type[Model], bucket: dict[str, object], **amounts: float) -> None:
    """The row is made if it is not there. `bucket` must be unique in its table."""
    rows = model._default_manager
    while not rows.filter(**bucket).update(**{name: F(name) + amount for name, amount in amounts.items()}):
        rows.bulk_create([model(**bucket)], ignore_conflicts=True)
