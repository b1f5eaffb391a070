"""Let designers work in the inbox that was made for them."""

from django.apps.registry import Apps
from django.db import migrations


def admit_designers(apps: Apps, _editor: object) -> None:
    apps.get_model("reviews", "Team").objects.filter(slug="conversation-design").update(worked_by="designers_too")


class Migration(migrations.Migration):
    dependencies = [("reviews", "0004_batches_and_designers")]
    operations = [migrations.RunPython(admit_designers)]
