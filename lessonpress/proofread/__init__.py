"""Proofreading: what an author should look at again, though the site is sound."""

from lessonpress.cache.blobs import CACHE

MOVED_LIST = f"{CACHE}/moved.txt"
