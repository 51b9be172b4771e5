"""Notebooks as Jupyter saves them."""

import json
from textwrap import dedent


def _cell(kind, text, metadata, **rest):
    source = dedent(text).strip("\n").splitlines(keepends=True)
    return {"cell_type": kind, "metadata": metadata, "source": source, **rest}


def prose(text, attachments=None, **metadata):
    return _cell(
        "markdown", text, metadata, **({"attachments": attachments} if attachments else {})
    )


def raw(text):
    return _cell("raw", text, {})


def code(text, outputs=(), **metadata):
    return _cell("code", text, metadata, outputs=list(outputs), execution_count=None)


def notebook(*cells, **metadata):
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, indent=1)
