"""Compares the traces of one case."""

import difflib
from itertools import islice, zip_longest


def difference(expected: str, actual: str) -> str | None:
    """Describes the first run whose traces differ."""
    for wanted, got in zip_longest(expected.split("\n-- "), actual.split("\n-- "), fillvalue=""):
        if wanted != got:
            diff = difflib.unified_diff(wanted.split("\n"), got.split("\n"), n=6, lineterm="")
            return "\n".join([wanted.partition("\n")[0], *islice(diff, 2, 60)])
    return None
