"""Index the names of files."""

from django.db import migrations

from harborconsole.core.fulltext import FullTextIndex


class Migration(migrations.Migration):
    dependencies = [("intake", "0001_initial")]
    operations = [migrations.RunPython(FullTextIndex("intake_upload", "name").create)]
