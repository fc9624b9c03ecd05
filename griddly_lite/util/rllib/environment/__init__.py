"""See `level_generator`."""
