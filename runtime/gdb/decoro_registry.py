"""Reads the list of <decoro/debug/record.h>, for `info coroutines`."""

from collections.abc import Iterator
from dataclasses import dataclass

import gdb
from decoro_frames import Frame, Metadata, description_in, object_at, pointer_at


@dataclass(eq=False)
class Listed:
    """A decoro::detail::frame_record."""

    record: gdb.Value
    address: int
    metadata: Metadata
    label: int
    finished: bool
    awaited_by: "Listed | None" = None

    @staticmethod
    def read(record: gdb.Value) -> "Listed":
        address = int(record["frame"])
        label_type = {1: "char", 2: "short", 4: "int"}[int(record["label_size"])]
        label = int(object_at(int(record["label"]), gdb.lookup_type(f"unsigned {label_type}")))
        metadata = Metadata.parse(record["metadata"].string("latin-1").encode("latin-1"))
        return Listed(record, address, metadata, label, pointer_at(address) == 0)

    def summary(self) -> str:
        running = bool(self.record["run"]) and not self.record["awaits"]
        return self.metadata.summary(self.label, self.finished, running)

    def still_waits(self, turn: int) -> bool:
        """As decoro::detail::links::waiter_of()."""
        now = int(self.record["turn"]), int(self.record["offered_at"])
        return now == (turn, self.label) and not self.finished

    def chain(self) -> Iterator["Listed"]:
        each: Listed | None = self
        while each:
            yield each
            each = each.awaited_by


def live_coroutines() -> dict[int, Listed] | None:
    """By address, oldest first. None if the program was built without DECORO_DEBUG."""
    symbol = gdb.lookup_global_symbol("decoro::detail::newest_record")
    if symbol is None:
        return None
    newest_first = []
    record = symbol.value()
    while record:
        newest_first.append(Listed.read(record.dereference()))
        record = record["older"]
    live = {each.address: each for each in reversed(newest_first)}
    for each in live.values():
        ticket = each.record["awaited_by"]
        other = live.get(int(ticket["frame"]))
        if other and other.still_waits(int(ticket["turn"])) and not each.finished:
            each.awaited_by = other
    return live


class InfoCoroutines(gdb.Command):
    """List every live lowered coroutine, each above those that await it.

    Usage: info coroutines [full]
    With "full", show their variables too. The program must be built with -DDECORO_DEBUG."""

    def __init__(self) -> None:
        super().__init__("info coroutines", gdb.COMMAND_STATUS)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument not in ("", "full"):
            raise gdb.GdbError("usage: info coroutines [full]")
        live = live_coroutines()
        if live is None:
            raise gdb.GdbError("There is no list of coroutines: build with -g -DDECORO_DEBUG.")
        awaiting = {each.awaited_by for each in live.values()}
        for innermost in live.values():
            for each in [] if innermost in awaiting else innermost.chain():
                prefix = "" if each is innermost else "  awaited by "
                print(f"{prefix}{each.address:#x} {each.summary()}")
                if argument and (description := description_in(pointer_at(each.address))):
                    for name, value in Frame(each.address, description).variables():
                        print(f"      {name} = {value}")
        if not live:
            print("No live coroutines.")
