"""How large an author's input may be. All are far above real use; docs/limits.md states them."""

LESSON_BYTES = 5_000_000
LESSON_LINES = 200_000
NOTEBOOK_BYTES = 200_000_000  # stored outputs and all
SETTINGS_BYTES = 200_000
YAML_ALIASES = 100
NESTING = 40  # blocks, lists, quotes and emphasis inside each other
EXPRESSION_CHARACTERS = 1_000
FORMULA_CHARACTERS = 20_000
FORMAT_WIDTH = 100
POWER_BITS = 4_096  # of a whole number that a placeholder works out
JOINED_LENGTH = 1_000_000  # of texts that a placeholder adds
SLIDER_STATES = 1_000
PROBLEMS = 500  # in one file

# Values, footnotes, tables and sliders repeat things, so a short lesson can make a vast page.
FILLED_BYTES = 50_000_000
PIECE_BYTES = 100  # what a paragraph, value, link or run of text counts for, besides its words
CELL_BYTES = 40  # a cell of a recorded table
STATE_BYTES = 2_000  # a slider's state, which is a file of its own
CARRIED_BYTES = 15_000_000  # of helpers and data inside a notebook download, compressed
