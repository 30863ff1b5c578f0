"""Results as posts to paste elsewhere, and public links."""
