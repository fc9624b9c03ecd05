"""The batch of games behind `GridGame-v0`."""
