"""Has a backtrace show each body as its coroutine, with those that await it and no runtime."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import gdb
from decoro_frames import Frame, description_in, name_of, pointer_at
from decoro_registry import Listed, live_coroutines
from decoro_stack import frame_argument, is_runtime
from gdb.FrameDecorator import FrameDecorator

MOST_AWAITERS = 100


def address_of(argument: gdb.Symbol, frame: gdb.Frame) -> int:
    """Zero if an optimiser has lost it."""
    try:
        return int(argument.value(frame).referenced_value().address)
    except (gdb.error, TypeError):
        return 0


def function_of(argument: gdb.Symbol, address: int) -> str:
    try:
        if address and (description := description_in(pointer_at(address))):
            return Frame(address, description).metadata.function
    except gdb.error:
        pass  # The frame has been destroyed under its body.
    struct = name_of(argument.type.strip_typedefs().target())
    return re.sub(r"_frame\w*$", "", struct.rpartition("::")[2])


class Awaiter(FrameDecorator):
    """A suspended coroutine, which is on no stack."""

    def __init__(self, below: FrameDecorator, listed: Listed, is_cut: bool) -> None:
        super().__init__(below.inferior_frame())
        self._listed, self._is_cut = listed, is_cut

    def function(self) -> str:
        return (
            f"{'and more, from' if self._is_cut else 'awaited by'} {self._listed.metadata.function}"
        )

    def filename(self) -> str:
        return self._listed.metadata.file

    def line(self) -> int:
        return self._listed.metadata.lines[self._listed.label]

    def address(self) -> None:
        return None

    def frame_args(self) -> None:
        return None

    def frame_locals(self) -> None:
        return None


class Body(FrameDecorator):
    def __init__(self, lambda_: FrameDecorator, name: str, listed: Listed | None) -> None:
        super().__init__(lambda_)
        self._name, self._listed = name, listed

    def function(self) -> str:
        return self._name

    def frame_args(self) -> None:
        return None

    def elided(self) -> Iterator[Awaiter]:
        chain = list(islice(self._listed.chain(), 1, MOST_AWAITERS + 2)) if self._listed else []
        return (Awaiter(self, each, index == MOST_AWAITERS) for index, each in enumerate(chain))


class Filter:
    name = "decoro"
    priority = 100
    enabled = True

    def filter(self, frames: Iterable[Any]) -> Iterator[Any]:
        live = None
        for each in frames:
            frame = each.inferior_frame()
            if argument := frame_argument(frame):
                live = live if live is not None else live_coroutines() or {}
                address = address_of(argument, frame)
                yield Body(each, function_of(argument, address), live.get(address))
            elif not is_runtime(frame) or frame.newer() is None:
                yield each
