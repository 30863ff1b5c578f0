"""Every setting follows from the environment. docs/hosting.md lists the variables."""

from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from farledge import paths
from farledge.environment import Environment

env = Environment()
ENVIRONMENT_FAULTS = env.faults

DATA = paths.data_folder()
SECRET_KEY = env.exactly("FARLEDGE_SECRET_KEY") or paths.secret_key(DATA)
DEBUG = env.flag("FARLEDGE_DEBUG")
BACKS_UP, BACKUPS = env.switched_folder("FARLEDGE_BACKUPS", DATA / "backups")

SITE_URL = env.site("FARLEDGE_URL")
_site = urlsplit(SITE_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.hosts("FARLEDGE_HOSTS")]
if _site.hostname:
    ALLOWED_HOSTS.append(f"[{_site.hostname}]" if ":" in _site.hostname else _site.hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if _site.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _site.netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS is for this host alone: its subdomains may be other people's, and preloading is for good.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

OPEN_SIGN_UP = env.flag("FARLEDGE_OPEN_SIGN_UP")
WEBHOOK_ORIGINS = env.origins("FARLEDGE_WEBHOOK_ORIGINS")
REQUESTS_A_MINUTE = env.number("FARLEDGE_REQUESTS_A_MINUTE", 3000)

SENDS_MAIL = bool(env.text("FARLEDGE_MAIL_URL"))
if SENDS_MAIL:
    if not env.text("FARLEDGE_URL"):
        env.fault("FARLEDGE_URL", "is not set", "Mail needs FARLEDGE_URL too, for the links in it.")
    vars().update(env.mail("FARLEDGE_MAIL_URL"))
    DEFAULT_FROM_EMAIL = env.sender("FARLEDGE_MAIL_FROM", f"farledge@{_site.hostname}")

_database: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA / "farledge.sqlite3",
}
if env.text("DATABASE_URL"):
    _database = env.database("DATABASE_URL")
if _database["ENGINE"].endswith("sqlite3"):
    # Writers queue for the lock at BEGIN, and a commit is on the disk before it is acknowledged.
    # On macOS that takes fullfsync, which other systems ignore.
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
    }
else:
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
# The server has a fixed number of threads, and each keeps its connection.
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 1000},
    },
    # A fragment's key holds everything in it that can change, so none can go stale.
    "template_fragments": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "fragments",
        "OPTIONS": {"MAX_ENTRIES": 5000},
    },
    # These fragments are large, so few are kept.
    "inventories": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "inventories",
        "OPTIONS": {"MAX_ENTRIES": 60},
    },
}

INSTALLED_APPS = [
    "farledge",
    "campaign",
    "jumps",
    "axes",
    "django_htmx",
    "template_partials",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "farledge.server.middleware.CompressedPages",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "farledge.server.guards.EarlyChecksMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "farledge.server.htmx.redirects",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "farledge.server.guards.rate_limit",
    "django.contrib.messages.middleware.MessageMiddleware",
    "farledge.server.htmx.in_one_trip",
    "farledge.server.jobs.views.long_work",
    "farledge.server.idempotency.IdempotencyMiddleware",
    "farledge.server.middleware.SignInRequired",
    "farledge.server.middleware.time_zone",
    "farledge.server.middleware.Refusals",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "farledge.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "campaign.core.forms.FormRenderer"
STATIC_URL = "/static/" if DEBUG else f"/static/{paths.static_version()}/"
STATICFILES_DIRS = [paths.ASSETS / "static"]
TIME_ZONE = "UTC"
USE_I18N = False

AUTH_USER_MODEL = "campaign.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
# A play-by-post player may be away for weeks.
SESSION_COOKIE_AGE = 180 * 24 * 3600
PASSWORD_RESET_TIMEOUT = 24 * 3600
CSRF_FAILURE_VIEW = "farledge.server.errors.csrf_failure"

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "campaign.accounts.forms.throttled_name"
AXES_LOCKOUT_CALLABLE = "farledge.server.errors.locked_out"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 7000  # an import's preview: 200 characters and 500 items

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "timed"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}, "django.security": {"level": "CRITICAL"}},
}
