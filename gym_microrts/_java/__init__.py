"""Starts Java and calls it."""
