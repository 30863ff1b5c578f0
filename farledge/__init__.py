"""The site: its settings and server, and all that draws on both `campaign` and `jumps`."""

__version__ = "1.0.0"
