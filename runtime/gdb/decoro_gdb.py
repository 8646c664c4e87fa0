"""Teaches gdb about lowered coroutines: `source` this file. docs/debugging.md says what it adds.

Handles, lists and backtraces only read memory, so they work on a core file too.
"""

import sys
from pathlib import Path

import gdb


def install() -> None:
    before = sys.path[:], sys.dont_write_bytecode
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    sys.dont_write_bytecode = True
    try:
        import decoro_backtrace
        import decoro_handles
        import decoro_registry
        import decoro_stepping
    finally:
        sys.path[:], sys.dont_write_bytecode = before

    gdb.pretty_printers.append(decoro_handles.find_printer)
    gdb.frame_filters["decoro"] = decoro_backtrace.Filter()
    decoro_registry.InfoCoroutines()
    decoro_stepping.install()


install()
