from django.apps.registry import Apps
from django.db import migrations


def find_originals(apps: Apps, _editor: object) -> None:
    """By the policies that were copied, or else by the name."""
    Account, Policy = apps.get_model("records", "Account"), apps.get_model("records", "Policy")
    for copy in Account.objects.filter(sandbox=True):
        holders = Policy.objects.filter(account=copy).values("original__account")
        real = Account.objects.filter(sandbox=False).order_by("pk")
        namesakes = real.filter(name=copy.name)
        copy.original = (
            namesakes.filter(pk__in=holders).first() or namesakes.first() or real.filter(pk__in=holders).first()
        )
        copy.save(update_fields=["original"])


class Migration(migrations.Migration):
    dependencies = [("records", "0007_originals_of_sandboxes")]

    operations = [migrations.RunPython(find_originals, migrations.RunPython.noop)]
