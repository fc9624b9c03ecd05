"""Parts that are written with public names alone, as a user's would be. Copy one to start yours."""
