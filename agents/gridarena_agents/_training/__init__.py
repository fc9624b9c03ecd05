"""A training run: its games, its loop and its folder."""
