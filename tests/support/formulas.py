"""MathML as a line of text, so that a test can say what a formula means."""

import re
from xml.etree.ElementTree import fromstring

_PATTERNS = {
    "mfrac": "frac({0}, {1})",
    "mroot": "root({0}, {1})",
    "msub": "{0}_({1})",
    "msup": "{0}^({1})",
    "msubsup": "{0}_({1})^({2})",
    "munder": "under({0}, {1})",
    "mover": "over({0}, {1})",
    "munderover": "limits({0}, {1}, {2})",
}


def readings(html):
    """Each formula that shows something."""
    found = (_read(fromstring(math)) for math in re.findall(r"<math.*?</math>", html, re.DOTALL))
    return [reading for reading in found if reading]


def _read(element):
    parts = [_read(child) for child in element]
    if element.tag in _PATTERNS:
        return _PATTERNS[element.tag].format(*parts)
    if element.tag == "mtable":
        return f"«{'; '.join(parts)}»"
    text = re.sub(r"\s", " ", element.text or "") + ("&" * (element.tag == "mtr")).join(parts)
    return f"sqrt({text})" if element.tag == "msqrt" else text
