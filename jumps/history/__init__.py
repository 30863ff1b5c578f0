"""Reading the history: in words, filtered, audited and exported."""
