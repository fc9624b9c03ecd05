"""Runs the kernel over the arrays of some games."""
