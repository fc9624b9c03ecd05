"""µRTS in the viewer: the scene, live games, and a person's orders."""
