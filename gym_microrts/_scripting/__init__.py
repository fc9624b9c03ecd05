"""Scripted bots in Python: jobs for units, and the orders that carry them out."""
