"""What `make docs` adds to Sphinx."""
