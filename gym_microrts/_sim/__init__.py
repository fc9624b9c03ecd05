"""The batch of games behind every µRTS environment."""
