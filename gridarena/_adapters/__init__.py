"""Gymnasium, PettingZoo and Stable-Baselines3 environments, each written once over the batch."""
