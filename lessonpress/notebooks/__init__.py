"""Jupyter notebooks, read as scripts and as whole lessons."""
