"""A round robin of bots and agents, with ratings."""
