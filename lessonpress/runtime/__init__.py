"""What runs inside a script's process: the only code that may import the heavy libraries."""
