"""How large an author's input may be. All are far above real use; docs/limits.md states them."""

LESSON_BYTES = 5_000_000
SETTINGS_BYTES = 200_000
YAML_ALIASES = 100
NESTING = 40  # blocks, lists, quotes and emphasis inside each other
EXPRESSION_CHARACTERS = 1_000
FORMULA_CHARACTERS = 20_000
FORMAT_WIDTH = 100
POWER_BITS = 4_096
SLIDER_STATES = 1_000
CARRIED_BYTES = 15_000_000  # of helpers and data inside a notebook download, compressed
