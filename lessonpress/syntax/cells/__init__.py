"""An author's code cells and notebooks, as both the engine and a script's process read them."""

SHELL = "__lessonpress_shell__"  # the builtin that a rewritten magic calls
# The code of these magics runs once and no time is shown: a page must be the same every time.
TIMERS = ("time", "timeit", "prun")
