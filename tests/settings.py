import os
import tempfile

_scratch = tempfile.TemporaryDirectory(prefix="harbor-tests-")
os.environ |= {"HARBOR_DATA_DIR": _scratch.name, "HARBOR_SECRET_KEY": "only-for-tests", "HARBOR_HTTPS": "false"}

from harborconsole.settings import *  # noqa: E402, F403
from harborconsole.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads get connections of their own, as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch.name}/tests.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
