from django.apps import AppConfig


class JumpsConfig(AppConfig):
    name = "jumps"

    def ready(self) -> None:
        from jumps.services import kinds  # noqa: F401  (each kind of roll registers itself)
