from django.apps import AppConfig


class JumpsConfig(AppConfig):
    name = "jumps"

    def ready(self) -> None:
        # Each kind of event and of roll registers itself.
        import jumps.all_events
        import jumps.clock.services
        import jumps.dice.services
        import jumps.jump.kind  # noqa: F401
