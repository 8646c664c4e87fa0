"""Tells the runtime's functions and the bodies of coroutines from the rest of the stack."""

import re

import gdb
from decoro_frames import name_of

RUNTIME_FILE = re.compile(r"/include/decoro/|/c\+\+/.*/coroutine$")
# A standalone file has the runtime in it.
RUNTIME_NAME = re.compile(r"decoro::|std::(\w+::)?coroutine_handle<")


def file_of(frame: gdb.Frame) -> str:
    symtab = frame.find_sal().symtab
    return str(symtab.fullname()) if symtab else ""


def is_runtime(frame: gdb.Frame) -> bool:
    return bool(RUNTIME_FILE.search(file_of(frame)) or RUNTIME_NAME.match(frame.name() or ""))


def function_block(frame: gdb.Frame) -> gdb.Block | None:
    try:
        block = frame.block()
    except RuntimeError:  # It has no debug information.
        return None
    while block is not None and block.function is None:
        block = block.superblock
    return block


def is_frame_struct(kind: gdb.Type) -> bool:
    return name_of(kind).startswith("decoro::detail::frame<") or (
        kind.code == gdb.TYPE_CODE_STRUCT
        and any(is_frame_struct(f.type.strip_typedefs()) for f in kind.fields() if f.is_base_class)
    )


def frame_argument(frame: gdb.Frame) -> gdb.Symbol | None:
    """The `f` of a lambda that is the body of a coroutine."""
    if "operator()" not in (frame.name() or "") or is_runtime(frame):
        return None
    for symbol in function_block(frame) or ():
        kind = symbol.type.strip_typedefs() if symbol.is_argument else None
        if (
            kind
            and kind.code == gdb.TYPE_CODE_REF
            and is_frame_struct(kind.target().strip_typedefs())
        ):
            return symbol
    return None
