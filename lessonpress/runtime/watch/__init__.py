"""Logs what a script reads and writes in a journal, which the engine turns into dependencies.

This also loads in the Python processes that a script starts, so it needs the standard library only.
"""

SETTINGS = "LESSONPRESS_WATCH"  # how a script's Python children learn where the journal is
CELL_STARTS = "lessonpress.cell"  # an audit event, with the number of the code cell
SHELL_READS = "lessonpress.shell"  # another, with the commands that a program gets as its input
