"""The agents' commands. Each is a thin caller of the public API."""
