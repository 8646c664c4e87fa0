"""Teaches gdb about lowered coroutines: `source` this file.

`print handle` then shows a coroutine_handle's function, line and live variables, and
`info coroutines` lists every coroutine of a program that was built with DECORO_DEBUG.

It only reads memory, so it works on a core file too. <decoro/debug/metadata.h> says what it reads.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import gdb


def pointer_at(address: int) -> int:
    void_pointer = gdb.lookup_type("void").pointer()
    return int(gdb.Value(address).cast(void_pointer.pointer()).dereference())


def pointer_size() -> int:
    return int(gdb.lookup_type("void").pointer().sizeof)


def object_at(address: int, kind: gdb.Type) -> gdb.Value:
    return gdb.Value(address).cast(kind.pointer()).dereference()


def name_of(kind: gdb.Type) -> str:
    return str(kind.strip_typedefs().unqualified().tag or "")


def target_of(pointer: gdb.Type) -> gdb.Type:
    return pointer.strip_typedefs().target().strip_typedefs()


def numbers_in(kind: gdb.Type) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", name_of(kind))]


@dataclass
class Metadata:
    """The arguments of DECORO_METADATA."""

    function: str
    file: str
    lines: list[int]
    variables: list[str]

    @staticmethod
    def parse(text: bytes) -> "Metadata":
        function, file, lines, variables = text.decode(errors="replace").split("\n")
        return Metadata(function, file, [int(line) for line in lines.split()], variables.split())

    def summary(self, label: int, finished: bool) -> str:
        if finished:
            return f"{self.function} finished"
        state = "suspended" if label else "starts"
        return f"{self.function} {state} at {self.file}:{self.lines[label]}"


def description_in(entry: int) -> list[gdb.Type] | None:
    """The types that decoro::detail::description names, if `entry` is a lowered frame's."""
    block = gdb.current_progspace().block_for_pc(entry)
    while block is not None and block.superblock is not None:
        for symbol in block:
            if symbol.name == "decoro_description":
                return [target_of(field.type) for field in target_of(symbol.type).fields()]
        block = block.superblock if block.superblock != block.static_block else None
    return None


def contents(name: str, holder: gdb.Value) -> Iterator[tuple[str, gdb.Value]]:
    """The object in a slot, or those in the slots of a pack."""
    kind = holder.type.strip_typedefs()
    if name_of(kind).startswith("decoro::pack<"):
        elements = kind.fields()[0]
        for index, element in enumerate(elements.type.fields()):
            yield from contents(f"{name}#{index}", holder[elements][element]["element"])
    elif name_of(kind).startswith("decoro::detail::placed<"):
        yield from contents(name, holder[kind.fields()[0]])
    elif kind.fields() and kind.fields()[0].is_base_class:
        yield name, holder["address"].dereference()
    elif kind.fields():
        yield name, object_at(int(holder.address), kind.template_argument(0))


class Frame:
    """The frame of a lowered coroutine."""

    def __init__(self, address: int, description: list[gdb.Type]) -> None:
        fields, text, late_types = description
        late = [target_of(field.type) for field in late_types.fields()]
        self.address = address
        self.fields = object_at(address, fields)
        self.metadata = Metadata.parse(bytes(numbers_in(text)))
        self.scratch = numbers_in(late[0])[0] if late else 0
        self.late = late[1:]
        self.finished = pointer_at(address) == 0
        self.label = int(self.fields["label"])

    def slot(self, place: str) -> gdb.Value | None:
        if not place.isdigit():
            return self.fields[place]
        kind = self.late[int(place)]
        # A slot in a discarded arm of `if constexpr` has no place.
        found = re.search(r"(true|false), (\d+)\w*>$", name_of(kind))
        if not found:
            return None
        start = self.scratch if found[1] == "true" else 0
        return object_at(self.address + start + int(found[2]), kind)

    def variables(self) -> Iterator[tuple[str, gdb.Value]]:
        for word in [] if self.finished else self.metadata.variables:
            names, labels = word.split(":")
            first, last = labels.split("-")
            slot = (
                self.slot(names.split("=")[-1]) if int(first) <= self.label <= int(last) else None
            )
            if slot is not None:
                yield from contents(names.split("=")[0], slot)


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
            frame = self._frame = Frame(address, description)
            return frame.metadata.summary(frame.label, frame.finished)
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


@dataclass(eq=False)
class Listed:
    """A decoro::detail::frame_record."""

    address: int
    summary: str
    finished: bool
    waiting: bool
    promise: range
    awaited_by: "Listed | None" = None

    @staticmethod
    def read(record: gdb.Value) -> "Listed":
        address, promise = int(record["frame"]), int(record["promise"])
        label_type = {1: "char", 2: "short", 4: "int"}[int(record["label_size"])]
        label = int(object_at(int(record["label"]), gdb.lookup_type(f"unsigned {label_type}")))
        metadata = Metadata.parse(record["metadata"].string("latin-1").encode("latin-1"))
        finished = pointer_at(address) == 0
        last_word = promise + int(record["promise_size"]) - pointer_size()
        return Listed(
            address,
            metadata.summary(label, finished),
            finished,
            label != 0 and not finished,
            range(promise, last_word + 1, pointer_size()),
        )

    def chain(self) -> Iterator["Listed"]:
        each: Listed | None = self
        while each:
            yield each
            each = each.awaited_by


def live_coroutines(newest: gdb.Value) -> list[Listed]:
    """The same list as decoro::debug::live_coroutines(), by the same rule."""
    live = []
    while newest:
        live.append(Listed.read(newest.dereference()))
        newest = newest["older"]
    live.reverse()
    waiting = {
        address: index
        for index, each in enumerate(live)
        if each.waiting
        for address in (each.address, each.promise.start)
    }
    for each in reversed(live):
        words = [] if each.finished else [pointer_at(address) for address in each.promise]
        others = [waiting[word] for word in words if word in waiting]
        others = [index for index in others if each not in live[index].chain()]
        if others:
            each.awaited_by = live[max(others)]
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
        newest = gdb.lookup_global_symbol("decoro::detail::newest_record")
        if newest is None:
            raise gdb.GdbError("There is no list of coroutines: build with -g -DDECORO_DEBUG.")
        live = live_coroutines(newest.value())
        awaiting = {each.awaited_by for each in live}
        for innermost in live:
            for each in [] if innermost in awaiting else innermost.chain():
                prefix = "" if each is innermost else "  awaited by "
                print(f"{prefix}{each.address:#x} {each.summary}")
                if argument and (description := description_in(pointer_at(each.address))):
                    for name, value in Frame(each.address, description).variables():
                        print(f"      {name} = {value}")
        if not live:
            print("No live coroutines.")


gdb.pretty_printers.append(find_printer)
InfoCoroutines()
