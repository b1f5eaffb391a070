"""Index customers' names again, without their accents."""

from django.db import migrations

from harborconsole.core.fulltext import FullTextIndex


class Migration(migrations.Migration):
    dependencies = [("records", "0005_replaced_decisions")]
    operations = [migrations.RunPython(FullTextIndex("records_account", "name").create)]
