"""Where things are: the pages' files, and the one folder that holds all state."""

import os
import secrets
import tempfile
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
IN_CHECKOUT = not (PACKAGE / "templates").is_dir()
ASSETS = PACKAGE.parent if IN_CHECKOUT else PACKAGE
KEY_FILE = "secret_key"


def static_version() -> str:
    """Changes with any file that a page loads."""
    digest = sha256(version("django-htmx").encode())
    for file in sorted((ASSETS / "static").rglob("*.*")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:10]


def data_folder() -> Path:
    usual = ASSETS / "data" if IN_CHECKOUT else user_data_path("farledge", appauthor=False)
    folder = Path(os.environ.get("FARLEDGE_DATA") or usual).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        hint = "Set FARLEDGE_DATA to a folder that you can write to."
        raise ImproperlyConfigured(f"{folder}: {error.strerror}. {hint}") from None
    return folder


def store_secret_key(folder: Path, key: str) -> None:
    """Written beside its place and moved in, so that nobody ever reads half a key."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder, delete=False) as draft:
        draft.write(key)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(folder / KEY_FILE)


def secret_key(folder: Path) -> str:
    with FileLock(folder / "lock"):
        if not (folder / KEY_FILE).exists():
            store_secret_key(folder, secrets.token_urlsafe(48))
    return (folder / KEY_FILE).read_text("utf-8").strip()
