from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from guards import BadInputError, Profile
from guards.authoring import profile_text
from harborconsole.core.errors import RefusedError
from harborconsole.studio import replays, versions
from harborconsole.studio.models import Version


class Command(BaseCommand):
    help = "Propose a TOML profile as a new version, or with --release, make it live if the cases pass."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--release", action="store_true")

    def handle(self, *_: Any, **options: Any) -> None:
        path, now = options["file"], timezone.now()
        by = f"the import of {path.name}"[:200]
        try:
            Profile.load(path)
            text = profile_text(path.read_bytes())
            versions.import_profile(text=text, note="Imported the profile", release=options["release"], by=by, now=now)
        except BadInputError as error:
            raise CommandError(str(error), returncode=2) from error
        except RefusedError as error:
            raise CommandError(error.message) from error
        finally:
            # A proposal that a case held back gets its release check too, which shows why.
            version = versions.working_version()
            if version.state == Version.State.PROPOSED and not version.replays.exists():
                replays.queue_replay(version=version, by=by, now=now)
        waits = version.state == Version.State.PROPOSED
        self.stdout.write(
            f"{version} holds this profile, and is {'proposed. Release it in the studio' if waits else 'live'}."
        )
