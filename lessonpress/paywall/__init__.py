"""Selling from static files: paid outputs are published sealed, and licence keys open them."""
