"""Bots, and single games without observations."""
