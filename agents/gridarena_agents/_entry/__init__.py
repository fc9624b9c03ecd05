"""Entries for the µRTS competition. Exported jars name this package, so it must not move."""
