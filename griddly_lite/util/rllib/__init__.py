"""Of Griddly's helpers for RLlib, only the one that needs no Ray."""
