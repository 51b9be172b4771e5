"""Draws a matplotlib figure as two SVG documents, one for each theme. Start at `renderer`."""
