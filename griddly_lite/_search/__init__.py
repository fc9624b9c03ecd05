"""The search for a winning line: a portfolio of best-first searches over the interpreter."""
