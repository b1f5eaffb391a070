import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reviews", "0005_designers_inbox"),
    ]

    operations = [
        migrations.AlterField(
            model_name="batchitem",
            name="item",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="reviews.item"),
        ),
    ]
