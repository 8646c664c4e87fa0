"""A program as a tree of text, which knows just enough to be cut down and stay well defined."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto


class Sort(Enum):
    """What a node is. Any node may stand in for another of its sort."""

    TEXT = auto()  # Belongs to its parent, and cannot be replaced.
    COROUTINE = auto()  # The body of a coroutine. Like TEXT, but counted.
    DEFINITION = auto()  # At namespace scope.
    STATEMENT = auto()  # In a block. It may declare a name there.
    SIMPLE = auto()  # A statement that needs no braces under an `if` or a loop.
    BODY = auto()  # What an `if` or a loop controls.
    NUMBER = auto()  # An expression of type unsigned.
    INERT = auto()  # A NUMBER that shows nothing and depends on nothing that changes.
    TEST = auto()  # An expression that converts to bool.
    PLACE = auto()  # A modifiable lvalue of type unsigned.
    OBJECT = auto()  # An expression of type Obj.
    PRVALUE = auto()  # An OBJECT that a reference may safely be bound to.
    AWAITABLE = auto()  # Awaiting it gives a NUMBER.


class Binding(IntEnum):
    """How loosely an expression holds together, which decides where it needs parentheses."""

    POSTFIX = auto()
    UNARY = auto()
    LOOSE = auto()


@dataclass(frozen=True, eq=False)
class Symbol:
    """One declared thing. As a part of a node it is a use. A loop is a symbol with no name."""

    name: str = ""


@dataclass(frozen=True)
class Declare:
    symbol: Symbol


@dataclass(frozen=True, eq=False)
class Node:
    sort: Sort
    parts: tuple[Part, ...]
    binding: Binding = Binding.POSTFIX
    accepts: Binding = Binding.LOOSE  # Looser children are put in parentheses.
    one_line: bool = False

    def __str__(self) -> str:
        text = "".join(self._spell(part) for part in self.parts)
        return " ".join(text.split()) if self.one_line else text

    def _spell(self, part: Part) -> str:
        match part:
            case Node():
                return f"({part})" if part.binding > self.accepts else str(part)
            case Symbol(name) | Declare(Symbol(name)):
                return name
        return str(part)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first."""
        yield self
        for part in self.parts:
            if isinstance(part, Node):
                yield from part.walk()

    def replacing(self, old: Node, new: Node) -> Node:
        if self is old:
            return new
        parts = tuple(p.replacing(old, new) if isinstance(p, Node) else p for p in self.parts)
        return self if parts == self.parts else replace(self, parts=parts)

    def is_closed(self) -> bool:
        """Whether everything used in the tree is declared in it."""
        parts = [part for node in self.walk() for part in node.parts]
        declared = {part.symbol for part in parts if isinstance(part, Declare)}
        return all(part in declared for part in parts if isinstance(part, Symbol))


Part = str | Symbol | Declare | Node


def code(pattern: str, *holes: Part, binding: Binding = Binding.POSTFIX) -> Node:
    """The pattern, with each `$` filled by the next of `holes`."""
    first, *rest = pattern.split("$")
    parts: list[Part] = [first]
    for hole, text in zip(holes, rest, strict=True):
        parts += [hole, text]
    return Node(Sort.TEXT, tuple(parts), binding)


def prefixed(pattern: str, *holes: Part) -> Node:
    return code(pattern, *holes, binding=Binding.UNARY)


def infix(pattern: str, *holes: Part) -> Node:
    return code(pattern, *holes, binding=Binding.LOOSE)


def operand(node: Node) -> Node:
    """The node where a unary or binary operator needs it."""
    return Node(Sort.TEXT, (node,), accepts=Binding.UNARY)


def receiver(node: Node) -> Node:
    """The node where a `.`, a subscript or a call follows it."""
    return Node(Sort.TEXT, (node,), accepts=Binding.POSTFIX)


def one_line(node: Node) -> Node:
    return replace(node, one_line=True)


def joined(separator: str, parts: list[Node]) -> Node:
    return code(separator.join("$" * len(parts)), *parts)


def as_sort(sort: Sort, node: Node) -> Node:
    return replace(node, sort=sort)


def indented(text: str) -> str:
    """Indents by braces, and drops the empty lines that removed statements leave."""
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.splitlines())):
        lines.append("  " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"
