from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def refuse_overwritten(apps: Any, _schema_editor: Any) -> None:
    """In a bucket, imports of one kind and month shared a stored name, and each took the place of the last."""
    imports = apps.get_model("imports", "Import").objects
    later = imports.filter(file=OuterRef("file"), pk__gt=OuterRef("pk"))
    imports.filter(Exists(later)).exclude(state__in=["done", "refused"]).update(
        state="refused", problems=["A later upload took the place of this file."], due_at=None
    )


class Migration(migrations.Migration):
    dependencies = [("imports", "0003_matches_and_notes")]

    operations = [migrations.RunPython(refuse_overwritten, migrations.RunPython.noop)]
