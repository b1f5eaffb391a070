"""Every setting comes from the environment. `docs/operations.md` lists them."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urljoin

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from harborconsole.core.data_folder import SECRET_KEY_FILE, data_folder
from harborconsole.core.extras import require_extra
from harborconsole.core.provider_settings import provider_from

env = environ.Env()
# Lets annotations subscript Django's generic classes, as in ModelForm[User].
django_stubs_ext.monkeypatch()

# The wheel holds templates and static files inside the package; a checkout holds them beside it.
_PACKAGE = Path(__file__).parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_DIR = data_folder()
DEMO = env.bool("HARBOR_DEMO", default=False)

_key_file = DATA_DIR / SECRET_KEY_FILE
SECRET_KEY = env.str("HARBOR_SECRET_KEY", default="") or (_key_file.read_text().strip() if _key_file.exists() else "")
if not SECRET_KEY:
    raise ImproperlyConfigured(
        f"There is no secret key. Set HARBOR_SECRET_KEY, or run the demo, which writes {_key_file}."
    )
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

INSTALLED_APPS = [
    # First, so that its `changepassword` takes the place of Django's.
    "harborconsole.staff",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "csp",
    "django_filters",
    "django_htmx",
    "django_otp",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
    "template_partials",
    "harborconsole.audit",
    "harborconsole.desk",
    "harborconsole.reviews",
    "harborconsole.records",
    "harborconsole.intake",
    "harborconsole.billing",
    "harborconsole.conversations",
    "harborconsole.studio",
    "harborconsole.imports",
    "harborconsole.privacy",
    "harborconsole.operations",
    "harborconsole.gateway",
    "harborconsole.console",
    "harborconsole.demo",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "harborconsole.operations.outages.OutageMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "harborconsole.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["harborconsole.console.tags", "django.contrib.humanize.templatetags.humanize"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "harborconsole.console.rail.context",
            ],
        },
    }
]
FORM_RENDERER = "harborconsole.console.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
# A handful of files, served from where they lie: there is no collectstatic step to forget.
WHITENOISE_USE_FINDERS = True
TIME_ZONE = env.str("HARBOR_TIME_ZONE", default="UTC")
USE_I18N = False

# Storage
DATABASES = {"default": env.db("DATABASE_URL", default=f"sqlite:///{DATA_DIR / 'harbor.sqlite3'}")}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # Without secure_delete, an erased customer's words would stay in the file's free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
else:
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 2,
        "tcp_user_timeout": 5000,
        **DATABASES["default"].get("OPTIONS", {}),
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {"default": env.cache("CACHE_URL", default="locmemcache://")}
if CACHES["default"]["BACKEND"] == "django.core.cache.backends.redis.RedisCache":
    require_extra("redis", module="redis", setting="CACHE_URL")
    CACHES["default"]["OPTIONS"] = {
        "socket_connect_timeout": 1,
        "socket_timeout": 1,
        **CACHES["default"].get("OPTIONS", {}),
    }
MEDIA_ROOT = DATA_DIR / "files"
STORAGES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "harborconsole.core.storage.Folder"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := env.str("HARBOR_S3_BUCKET", default=""):
    require_extra("s3", module="storages", setting="HARBOR_S3_BUCKET")
    from botocore.config import Config

    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": _bucket,
            "endpoint_url": env.str("HARBOR_S3_ENDPOINT_URL", default=None),
            # As in a folder, a name that is taken is never written again.
            "file_overwrite": False,
            # A hung store gives its error in about ten seconds, well before a proxy or gunicorn ends the request.
            "client_config": Config(connect_timeout=2, read_timeout=5, retries={"total_max_attempts": 2}),
        },
    }
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024

# Sign-in and transport
AUTH_USER_MODEL = "staff.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "overview"
SESSION_COOKIE_AGE = 12 * 60 * 60
OIDC_PROVIDER = provider_from(os.environ)
OTP_TOTP_ISSUER = "Harbor Console"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "sign_in/locked.html"
AXES_RESET_ON_SUCCESS = True
AXES_CLIENT_IP_CALLABLE = "harborconsole.staff.addresses.client_address"
# uvicorn and gunicorn read this variable too, so all three trust the same proxies.
TRUSTED_PROXIES = env.list("FORWARDED_ALLOW_IPS", default=["127.0.0.1", "::1"])

_LOOPBACK = ["127.0.0.1", "localhost", "[::1]"]
ALLOWED_HOSTS = _LOOPBACK if DEMO else env.list("HARBOR_ALLOWED_HOSTS", default=_LOOPBACK)
PUBLIC_URL = env.str("HARBOR_PUBLIC_URL", default="").rstrip("/")
# A proxy may put the console's own address in `Host`, as nginx does by default. Forms still come from the public one.
CSRF_TRUSTED_ORIGINS = [urljoin(PUBLIC_URL, "/").rstrip("/")] if "://" in PUBLIC_URL else []
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = not DEMO and env.bool("HARBOR_HTTPS", default=True)
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        **{directive: ["'self'"] for directive in ("script-src", "style-src", "img-src", "connect-src", "form-action")},
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

# Outside services
SCANNER = env.str("HARBOR_SCANNER", default="builtin")
if SCANNER not in ("builtin", "clamd", "external"):
    raise ImproperlyConfigured(f"HARBOR_SCANNER must be builtin, clamd or external, not {SCANNER!r}.")
CLAMD_ADDRESS = env.str("HARBOR_CLAMD_ADDRESS", default="/var/run/clamav/clamd.ctl")
CLAMD_TIMEOUT = env.float("HARBOR_CLAMD_TIMEOUT", default=30)
CLAIMS_URL = env.str("HARBOR_CLAIMS_URL", default="").rstrip("/")
CLAIMS_TOKEN = env.str("HARBOR_CLAIMS_TOKEN", default="")
CLAIMS_TIMEOUT = env.float("HARBOR_CLAIMS_TIMEOUT", default=5)
MODEL_URL = env.str("HARBOR_MODEL_URL", default="")
MODEL_NAME = env.str("HARBOR_MODEL_NAME", default="default")
MODEL_KEY = env.str("HARBOR_MODEL_KEY", default="none")
MODEL_TIMEOUT = env.float("HARBOR_MODEL_TIMEOUT", default=20)
GATEWAY_TIMEOUT = env.float("HARBOR_MODEL_TIMEOUT", default=120)
_MAIL_IN_THE_DEMO = f"filemail:///{DATA_DIR / 'mail'}"
vars().update(env.email("EMAIL_URL", default=_MAIL_IN_THE_DEMO if DEMO else "smtp://localhost:25"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("HARBOR_FROM_EMAIL", default="harbor-console@localhost")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "harborconsole.core.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "harborconsole": {"level": "WARNING" if DEMO else "INFO"},
        # These quote what was typed at sign-in, and the contents of customers' files.
        "axes": {"level": "ERROR"},
        "pypdf": {"level": "CRITICAL"},
    },
}
