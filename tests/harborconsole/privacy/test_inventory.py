from django.apps import apps
from django.db import models

from harborconsole.privacy import inventory
from harborconsole.privacy.belongings import Belongings
from harborconsole.privacy.rows import rows_of

TEXT = (models.CharField, models.TextField, models.JSONField, models.FileField, models.BinaryField)
WITH_TEXT = {
    model._meta.label for model in apps.get_models() if any(isinstance(field, TEXT) for field in model._meta.fields)
}


def test_every_model_with_text_is_erased_or_declared_free_of_customers_data():
    declared = [*inventory.DELETED, *inventory.CLEARED, *inventory.NO_CUSTOMERS_DATA]

    assert sorted(declared) == sorted(WITH_TEXT), "Erase the new model, and say so in privacy/inventory.py."


def test_what_is_declared_as_deleted_is_what_erasure_deletes(db):
    assert {rows.model._meta.label for rows in rows_of(Belongings())} & WITH_TEXT == set(inventory.DELETED)
