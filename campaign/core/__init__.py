"""What every feature builds on: errors, text, amounts, forms, locking and idempotency."""
