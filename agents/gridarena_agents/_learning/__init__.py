"""Rollouts, masking regimes and PPO."""
