"""The database's own refusal to change the history.

SQLite drops a table's triggers when a migration rebuilds it, and cannot rebuild a table that a
trigger names. So they are taken off before migrations run and put back afterward.
"""

from django.db import connections

_REFUSAL = "The history is append-only"
_CAMPAIGN_EXISTS = """EXISTS (
    SELECT 1 FROM campaign_campaign WHERE id = OLD.campaign_id AND clear_after IS NULL)"""
_SQLITE = {
    "entry_no_update": "BEFORE UPDATE ON campaign_entry",
    "entry_no_delete": f"BEFORE DELETE ON campaign_entry WHEN {_CAMPAIGN_EXISTS}",
    # INSERT OR REPLACE deletes without firing delete triggers.
    "entry_no_replace": """BEFORE INSERT ON campaign_entry WHEN EXISTS (
        SELECT 1 FROM campaign_entry
        WHERE id = NEW.id OR (campaign_id = NEW.campaign_id AND seq = NEW.seq))""",
}
_INSTALL = {
    "sqlite": [
        f"CREATE TRIGGER IF NOT EXISTS {name} {event} BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
        for name, event in _SQLITE.items()
    ],
    "postgresql": [
        f"""CREATE OR REPLACE FUNCTION entry_guard() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF TG_OP = 'DELETE' THEN
                IF NOT {_CAMPAIGN_EXISTS} THEN RETURN OLD; END IF;
            END IF;
            RAISE integrity_constraint_violation USING MESSAGE = '{_REFUSAL}';
        END $$""",
        """CREATE OR REPLACE TRIGGER entry_no_change BEFORE UPDATE OR DELETE ON campaign_entry
        FOR EACH ROW EXECUTE FUNCTION entry_guard()""",
        """CREATE OR REPLACE TRIGGER entry_no_truncate BEFORE TRUNCATE ON campaign_entry
        EXECUTE FUNCTION entry_guard()""",
    ],
}
_LISTING = {
    "sqlite": ("SELECT name FROM sqlite_master WHERE type = 'trigger'", set(_SQLITE)),
    "postgresql": ("SELECT tgname FROM pg_trigger", {"entry_no_change", "entry_no_truncate"}),
}
_REMOVE = {
    "sqlite": [f"DROP TRIGGER IF EXISTS {name}" for name in _SQLITE],
    "postgresql": ["DROP FUNCTION IF EXISTS entry_guard CASCADE"],
}


def _run(statements: dict[str, list[str]], using: str) -> None:
    connection = connections[using]
    if "campaign_entry" in connection.introspection.table_names():
        with connection.cursor() as cursor:
            for statement in statements[connection.vendor]:
                cursor.execute(statement)


def are_installed() -> bool:
    connection = connections["default"]
    listing, expected = _LISTING[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(listing)
        return {name for (name,) in cursor.fetchall()} >= expected


def install(using: str = "default", **_: object) -> None:
    _run(_INSTALL, using)


def remove(using: str = "default") -> None:
    _run(_REMOVE, using)


def make_way_for_migrations(using: str, plan: list[object], **_: object) -> None:
    if plan and connections[using].vendor == "sqlite":
        remove(using)
