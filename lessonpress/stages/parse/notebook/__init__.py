"""A Jupyter notebook, read as a whole lesson."""
