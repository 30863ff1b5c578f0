"""Turns, lights, timers and days."""
