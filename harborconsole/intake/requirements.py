"""Which losses a policy takes, and which documents each needs."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db import transaction

from guards import material
from harborconsole.audit import history
from harborconsole.desk.models import DeskSettings
from harborconsole.intake.models import Document, LossType, Product, Requirement
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require

_FOR_THEFT = {"proof_of_ownership": "proof of ownership", "police_report": "police report copy"}
_FOR_DAMAGE = {"damage_photos": "photos of the damage", "repair_estimate": "repair estimate or invoice"}


def create_defaults(**_: Any) -> None:
    if Document.objects.exists():
        return
    documents = {
        key: Document.objects.create(key=key, label=label) for key, label in (_FOR_DAMAGE | _FOR_THEFT).items()
    }
    for loss_type in LossType:
        for key in _FOR_THEFT if loss_type == LossType.THEFT else _FOR_DAMAGE:
            Requirement.objects.create(loss_type=loss_type, document=documents[key])
    Product.objects.create(name="auto", loss_types=[LossType.COLLISION, LossType.THEFT, LossType.STORM])
    Product.objects.create(
        name=Product.OTHER, loss_types=[loss_type for loss_type in LossType if loss_type != LossType.COLLISION]
    )


def document_named(name: str) -> Document | None:
    """By its key or its label, in any letter case, and with spaces, hyphens or underscores between the words."""
    documents, wanted = list(Document.objects.all()), _comparable(name)
    exact = (one for one in documents if one.key == name)
    alike = (one for one in documents if wanted in (_comparable(one.key), _comparable(one.label)))
    return next(exact, None) or next(alike, None)


def _comparable(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name.casefold()).strip()


def requirements_for(loss_type: str) -> list[material.Requirement]:
    rows = Requirement.objects.filter(loss_type=loss_type).select_related("document").order_by("document")
    return [material.Requirement(row.document.key, row.document.label, row.may_follow) for row in rows]


def loss_types_for(product: str) -> list[str]:
    lists = dict(Product.objects.filter(name__in=[product, Product.OTHER]).values_list("name", "loss_types"))
    return list(lists.get(product, lists[Product.OTHER]))


@transaction.atomic
def set_requirements(*, wanted: Mapping[tuple[str, Document], bool], by: User, now: datetime) -> None:
    """`wanted` says, for each loss type and required document, whether it may follow after filing."""
    require(by, Can.ADMINISTER)
    Requirement.objects.all().delete()
    rows = Requirement.objects.bulk_create(
        Requirement(loss_type=loss_type, document=document, may_follow=may_follow)
        for (loss_type, document), may_follow in wanted.items()
    )
    note = "; ".join(f"{row}{'' if row.may_follow else ', before filing'}" for row in rows)
    history.record(
        "setting.changed", "Set the required documents", subject=DeskSettings.current(), by=by, at=now, note=note
    )
