from django.apps import AppConfig
from django.db.models.signals import post_migrate


class IntakeConfig(AppConfig):
    name = "harborconsole.intake"

    def ready(self) -> None:
        from harborconsole.intake.requirements import create_defaults

        post_migrate.connect(create_defaults, sender=self)
