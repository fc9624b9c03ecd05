"""GDY, the YAML game language: from a file's text to a checked description of the game."""
