"""Patterns for numbers in text."""

import re

DIGITS = r"\d[\d.,]*"  # with separators and a point anywhere
# Well formed, as in 1,234.5. Its group holds the digits after the point.
DECIMAL = r"(?:\d{1,3}(?:[,_]\d{3}){1,9}|\d{1,30})(?:\.(?P<decimals>\d+))?"

NUMBER_TEXT = re.compile(rf"[-+]?\.?{DIGITS}%?")  # a whole text that looks like a number
# All that `format` can write. Groups: sign, digits, the exponent's sign and digits, percent sign.
FORMATTED = re.compile(r"([-−+]?)(\d[\d.,_]*|\.\d+)(?:[eE]([-+])0*(\d+))?(%?)")
