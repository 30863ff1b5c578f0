"""Every write. Each appends its history entry in the same transaction."""
