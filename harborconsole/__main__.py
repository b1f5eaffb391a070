"""`manage.py`, and the `harborconsole` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError, ProgrammingError

from guards import ModelMissingError
from harborconsole.core.data_folder import ensure_secret_key


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "harborconsole.settings")
    if sys.argv[1:2] == ["demo"]:
        # Settings are read before any command runs, so the demo announces itself here.
        os.environ["HARBOR_DEMO"] = "true"
        ensure_secret_key()
    try:
        execute_from_command_line(sys.argv)
    except (ImproperlyConfigured, ModelMissingError) as error:
        sys.exit(str(error))
    except (OperationalError, ProgrammingError) as error:
        sys.exit(f"The database failed: {error}\nCheck that it is running, and that `migrate` has been run.")


if __name__ == "__main__":
    main()
