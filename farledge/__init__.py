"""The site: its settings and server, and all that draws on both `campaign` and `jumps`."""

__version__ = "2.0.0"
