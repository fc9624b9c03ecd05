"""The networks, what they read, and the distribution that they give."""
