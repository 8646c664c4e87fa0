#!/usr/bin/env python3
"""Prints a program that is large in one way: shapes.py SHAPE SIZE."""

import sys
from collections.abc import Callable


def whole(body: str, before: str = "") -> str:
    return (
        f'#include "task.h"\n{before}Task top() {{\n{body}  co_return;\n}}\n'
        'int main() {\n  run(top());\n  printf("%u\\n", history);\n}\n'
    )


def suspensions(size: int) -> str:
    """As many suspensions as locals, each with a destructor and alive to the end."""
    made = (f"  Local local{i}{{{i}}};\n  co_await Wait{{}};\n" for i in range(size))
    used = (f"  record(local{i}.number);\n" for i in range(size))
    return whole("".join([*made, *used]))


def late_locals(size: int) -> str:
    """The same, with locals whose types cannot be spelled."""
    made = (
        f"  auto get{i} = [n = history] {{ return n; }};\n  co_await Wait{{}};\n"
        for i in range(size)
    )
    used = (f"  record(get{i}());\n" for i in range(size))
    return whole("".join([*made, *used]))


def coroutines(size: int) -> str:
    body = "  Local local{n};\n  record(co_await Wait{} + local.number);\n"
    tasks = "".join(f"Task task{i}(unsigned n) {{\n{body}}}\n" for i in range(size))
    calls = "".join(f"  run(task{i}({i}));\n" for i in range(size))
    return whole("  all();\n", f"{tasks}void all() {{\n{calls}}}\n")


def nested(opening: str, closing: str, size: int) -> str:
    """`@` stands for the level. The indentation stops growing where no one would read on."""

    def level(text: str, i: int) -> str:
        lines = text.replace("@", str(i)).splitlines()
        return "".join(f"{'  ' * min(i, 64)}{line}\n" for line in lines)

    parts = [level(opening, i) for i in range(1, size)]
    parts.append(level("co_await Wait{};", size))
    return whole("".join(parts + [level(closing, i) for i in reversed(range(1, size))]))


def named_lambdas(size: int) -> str:
    opening = "Local local@{@};\nauto inner@ = [&]() -> Task {"
    return nested(opening, "};\nco_await inner@();\nrecord(local@.number);", size)


def awaited_lambdas(size: int) -> str:
    return nested(
        "Local local@{@};\nco_await [&]() -> Task {", "}();\nrecord(local@.number);", size
    )


def generic_lambdas(size: int) -> str:
    opening = "auto inner@ = [&](auto number@) -> Task {"
    return nested(opening, "record(number@);\n};\nco_await inner@(@);", size)


def blocks(size: int) -> str:
    return nested("{\nLocal local{@};", "}", size)


def calls(size: int) -> str:
    return whole(f"  {'record(' * size}co_await Wait{{}}{')' * size};\n")


def operands(size: int) -> str:
    """A sum, which nests without brackets."""
    return whole(f"  record(co_await Wait{{}}{' + 1u' * size});\n")


ALL = suspensions, late_locals, coroutines, named_lambdas, awaited_lambdas, generic_lambdas
SHAPES: dict[str, Callable[[int], str]] = {
    shape.__name__.replace("_", "-"): shape for shape in (*ALL, blocks, calls, operands)
}

if __name__ == "__main__":
    print(SHAPES[sys.argv[1]](int(sys.argv[2])), end="")
