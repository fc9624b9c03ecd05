"""The one helper of Griddly's for RLlib that needs no Ray."""
