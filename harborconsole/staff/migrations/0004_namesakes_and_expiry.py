import django.db.models.functions.text
from django.apps.registry import Apps
from django.db import migrations, models


def mark_namesakes(apps: Apps, _editor: object) -> None:
    """Of people whose names differ only in capitals, all but the first. Each keeps their name and their password."""
    User, seen = apps.get_model("staff", "User"), set()
    for pk, name in User.objects.order_by("pk").values_list("pk", "username"):
        if name.casefold() in seen:
            User.objects.filter(pk=pk).update(is_namesake=True)
        seen.add(name.casefold())


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("staff", "0003_auditors"),
    ]

    operations = [
        migrations.AddField(
            model_name="apikey",
            name="expires_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="user",
            name="is_namesake",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="user",
            name="sign_outs",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.RunPython(mark_namesakes, migrations.RunPython.noop),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("username"),
                condition=models.Q(("is_namesake", False)),
                name="one_person_a_name",
            ),
        ),
    ]
