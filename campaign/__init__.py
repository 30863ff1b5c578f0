"""Who and what: accounts, members, characters, equipment and the history log."""
