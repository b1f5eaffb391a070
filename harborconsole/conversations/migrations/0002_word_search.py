from django.db import migrations

from harborconsole.core.fulltext import FullTextIndex


class Migration(migrations.Migration):
    dependencies = [("conversations", "0001_initial")]
    operations = [migrations.RunPython(FullTextIndex("conversations_turn", "reply").create)]
