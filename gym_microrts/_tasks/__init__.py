"""Other ways to act in µRTS, and the papers' tasks. Each gives one order a step."""
