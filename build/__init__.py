"""Makes `python -m build` publish this project, even where PyPA's `build` is installed."""
