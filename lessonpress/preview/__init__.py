"""`lessonpress serve`: the pipeline's outputs, served from the cache and rebuilt at every save."""
