"""Holds `level_generator`, at the path that Griddly gives it."""
