"""The history's log: events, the hash chain, seals, who may see what, and search."""
