"""The pages that draw on both apps: home, the table, the party, a sheet and importing."""
