from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("staff", "0004_namesakes_and_expiry"),
    ]

    operations = [
        migrations.CreateModel(
            name="SignInSettings",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "requires_second_factor",
                    models.BooleanField(default=False, verbose_name="require a second factor with every password"),
                ),
            ],
        ),
        migrations.AddField(
            model_name="user",
            name="issuer",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name="user",
            name="subject",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name="user",
            name="uses_single_sign_on",
            field=models.BooleanField(default=False),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                condition=models.Q(("issuer", ""), _negated=True),
                fields=("issuer", "subject"),
                name="one_person_an_identity",
            ),
        ),
        migrations.AddConstraint(
            model_name="signinsettings",
            constraint=models.CheckConstraint(condition=models.Q(("id", 1)), name="one_row_of_sign_in_settings"),
        ),
    ]
