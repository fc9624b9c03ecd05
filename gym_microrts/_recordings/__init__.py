"""Replays recordings of the original µRTS on our engine, and stops at the first difference."""
