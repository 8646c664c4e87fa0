"""Compares the traces of one case. As a command, it takes the native and the lowered output."""

import difflib
import re
import sys
from itertools import combinations, groupby, islice, zip_longest
from pathlib import Path

ENDINGS = ("destroy ", "delete ", "free frame ")
UNINTERRUPTED = "abandon at 0, throw at 0"


def stretches(run: str) -> list[list[str]]:
    """The lines of a run, cut wherever objects start or stop dying."""
    return [list(lines) for _, lines in groupby(run.split("\n"), lambda e: e.startswith(ENDINGS))]


def only_better_ordered(wanted: list[str], got: list[str]) -> bool:
    """Whether the same objects die, and where the order differs `got` has the youngest first.

    [except.ctor] asks for that, but Clang 22 unwinds a half-built array after all the temporaries
    of its elements, older ones too.
    """
    if wanted == got or not wanted[0].startswith(ENDINGS) or sorted(wanted) != sorted(got):
        return wanted == got
    before, after = ([*map(int, re.findall(r"#(\d+)", " ".join(each)))] for each in (wanted, got))
    swapped = [(a, b) for a, b in combinations(after, 2) if before.index(a) > before.index(b)]
    return bool(swapped) and all(a > b for a, b in swapped)


def agree(wanted: str, got: str) -> bool:
    if wanted == got or wanted.startswith(UNINTERRUPTED + "\n"):
        return wanted == got
    pairs = zip_longest(stretches(wanted), stretches(got), fillvalue=[""])
    return all(only_better_ordered(*pair) for pair in pairs)


def difference(expected: str, actual: str) -> str | None:
    """Describes the first run whose traces differ."""
    for wanted, got in zip_longest(expected.split("\n-- "), actual.split("\n-- "), fillvalue=""):
        if not agree(wanted, got):
            diff = difflib.unified_diff(wanted.split("\n"), got.split("\n"), n=6, lineterm="")
            return "\n".join([wanted.partition("\n")[0], *islice(diff, 2, 60)])
    return None


if __name__ == "__main__":
    sys.exit(difference(*(Path(name).read_text(errors="replace") for name in sys.argv[1:])))
