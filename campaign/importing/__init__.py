"""Importing characters from the files and posts that people have."""
