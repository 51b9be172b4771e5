"""What a placeholder picks out of recorded rows and labels. Each is easy to misread as pandas."""

from typing import Any


class Column(list[Any]):
    """pandas indexes a column by label, and a record has only positions."""


class Row(dict[str, Any]):
    """It holds its label, which pandas would leave out of a sum."""


def find_label(items: dict[str, Any], label: Any) -> str | None:
    """Keys are recorded as text, so 3 must find "3", or "3.0"."""
    is_whole = type(label) in (int, float) and label % 1 == 0
    spellings = (str(label), *((f"{int(label)}", f"{int(label)}.0") if is_whole else ()))
    return next((key for key in spellings if key in items), None)
