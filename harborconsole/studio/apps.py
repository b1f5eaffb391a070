from django.apps import AppConfig
from django.db.models.signals import post_migrate


class StudioConfig(AppConfig):
    name = "harborconsole.studio"

    def ready(self) -> None:
        from harborconsole.studio.versions import create_first

        post_migrate.connect(create_first, sender=self)
