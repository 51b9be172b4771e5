"""Parses an author's Python, IPython's magics included."""

SHELL = "__lessonpress_shell__"  # the builtin that a rewritten magic calls
# The code of these magics runs once and no time is shown: a page must be the same every time.
TIMERS = ("time", "timeit", "prun")
