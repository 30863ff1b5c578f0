"""Long requests. Each is answered by the usual view, but in a process of its own."""
