"""Changes that reach into both apps."""
