"""The readers of each format: JSON, Foundry, spreadsheets and stat blocks."""
