"""Reads the cells of scripts and notebooks, and their options. It parses no Python."""
