"""Gym-µRTS's own classes, for scripts that were written against it."""
