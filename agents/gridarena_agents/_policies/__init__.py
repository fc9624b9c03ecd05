"""Trained agents: their checkpoints, playing with them, and evaluating them."""
