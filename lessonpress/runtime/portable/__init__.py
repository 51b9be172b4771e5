"""Code that runs both in a build and in a downloaded notebook, which carries these files unchanged.

So it keeps to Python 3.11, imports its own modules relatively, and uses nothing else of Lessonpress
or of msgspec. `set_up` and `stand_ins` run only in a download.
"""
