"""Items: the catalog, reading typed gear, and the piles on a sheet."""
