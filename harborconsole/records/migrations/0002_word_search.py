from django.db import migrations

from harborconsole.core.fulltext import FullTextIndex


class Migration(migrations.Migration):
    dependencies = [("records", "0001_initial")]
    operations = [migrations.RunPython(FullTextIndex("records_account", "name").create)]
