"""The hashes behind the history. docs/history-format.md specifies them."""
