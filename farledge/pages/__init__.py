"""The pages that draw on both apps: home, the table, a sheet and managing a campaign."""
