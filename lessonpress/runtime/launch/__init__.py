"""Starts scripts: a fork server imports libraries once, then forks and supervises each script."""
