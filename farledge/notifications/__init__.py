"""Telling people by Discord and mail. The history itself is the outbox."""
