"""Tools for the authors of games."""
