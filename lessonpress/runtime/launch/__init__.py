"""Starts scripts: a parent imports the libraries once, then forks and supervises each script."""
