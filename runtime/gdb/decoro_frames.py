"""Reads the frame of a lowered coroutine. <decoro/debug/metadata.h> says what it reads."""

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
    """The arguments of DECORO_ABOUT."""

    function: str
    file: str
    lines: list[int]
    variables: list[str]

    @staticmethod
    def parse(text: bytes) -> "Metadata":
        function, file, lines, variables = text.decode(errors="replace").split("\n")
        return Metadata(function, file, [int(line) for line in lines.split()], variables.split())

    def summary(self, label: int, finished: bool, running: bool = False) -> str:
        if finished:
            return f"{self.function} finished"
        state = "running after" if running else "suspended at" if label else "starts at"
        return f"{self.function} {state} {self.file}:{self.lines[label]}"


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
    elif name_of(kind).startswith(("decoro::detail::placed<", "decoro::owner<")):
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
        # gdb does not read the local structs of a function that has no code.
        self.label = int(self.fields["label"]) if fields.fields() else None

    def summary(self) -> str:
        if self.label is None and not self.finished:
            return f"{self.metadata.function}, whose fields are optimised out"
        return self.metadata.summary(self.label or 0, self.finished)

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
        if self.finished or self.label is None:
            return
        for word in self.metadata.variables:
            names, labels = word.split(":")
            first, last = labels.split("-")
            slot = (
                self.slot(names.split("=")[-1]) if int(first) <= self.label <= int(last) else None
            )
            if slot is not None:
                yield from contents(names.split("=")[0], slot)
