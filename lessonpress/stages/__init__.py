"""The steps from an author's files to a site. `pipeline.py` calls them in order."""
