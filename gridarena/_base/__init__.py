"""Errors, files, the machine and downloads. Nothing here knows about games."""
