"""The JSON API. It uses the same services and the same visibility as the pages."""
