from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ReviewsConfig(AppConfig):
    name = "harborconsole.reviews"

    def ready(self) -> None:
        from harborconsole.reviews.teams import create_defaults

        post_migrate.connect(create_defaults, sender=self)
