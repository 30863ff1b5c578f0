"""What every request passes through: ASGI, live streams, guards and error pages."""
