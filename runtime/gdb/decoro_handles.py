"""Prints a coroutine_handle as its function, its line and its live variables."""

import re
from collections.abc import Iterator

import gdb
from decoro_frames import Frame, description_in, name_of, pointer_at, pointer_size


class HandlePrinter:
    def __init__(self, handle: gdb.Value) -> None:
        while handle.type.strip_typedefs().code == gdb.TYPE_CODE_STRUCT:
            fields = handle.type.strip_typedefs().fields()
            handle = handle[next(field for field in fields if hasattr(field, "bitpos"))]
        self._frame: Frame | None = None
        try:
            self._summary = self._describe(int(handle))
        except (gdb.error, IndexError, ValueError):
            self._frame = None
            self._summary = f"no coroutine at {int(handle):#x}"

    def _describe(self, address: int) -> str:
        if not address:
            return "null coroutine_handle"
        # The resume entry of a finished coroutine is null, and its destroy entry tells instead.
        entry = pointer_at(address) or pointer_at(address + pointer_size())
        if description := description_in(entry):
            self._frame = Frame(address, description)
            return self._frame.summary()
        symbol, found, _ = gdb.execute(f"info symbol {entry}", to_string=True).partition(" in sec")
        if not found:
            return f"no coroutine at {address:#x}"
        if "noop" in symbol.lower() or symbol.startswith("decoro::detail::do_nothing"):
            return "noop_coroutine"
        return f"coroutine at {address:#x} that runs {symbol}"

    def to_string(self) -> str:
        return self._summary

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        return self._frame.variables() if self._frame else iter(())


def find_printer(value: gdb.Value) -> HandlePrinter | None:
    is_handle = re.fullmatch(r"std::(\w+::)?coroutine_handle<.*>", name_of(value.type))
    return HandlePrinter(value) if is_handle and not value.is_optimized_out else None
