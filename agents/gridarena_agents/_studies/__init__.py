"""Studies: grids of training runs, with tables and plots of their results."""
