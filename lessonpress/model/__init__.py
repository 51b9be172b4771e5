"""The frozen data that passes between stages, and the problems that they report."""
