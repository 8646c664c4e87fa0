#!/usr/bin/env python3
"""Gives every name that decoro writes to a user's variable, label, type or macro.

The names are read from decoro's output, so the check follows the emitter. A second round adds the
names that decoro fell back on in the first.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from builds import Bench, Tools, program
from grammar import Case
from grammar.tree import code

# Statements that between them need each of the mechanisms of the output.
WORKOUT = """
Obj my_object = among(1u, co_await Wait(1u), 2u);
const Obj &my_reference = Obj(co_yield my_object);
auto [my_left, my_right] = Halves(co_await ViaFree(2u));
auto my_closure = [&](auto... my_pack) -> Job {
if constexpr (sizeof...(my_pack) > 1) (note(co_await Hop(my_pack)), ...);
};
try {
for (const Obj &my_item : Range(3u)) note(!my_item || peek(co_await Fetch(4u)) > 1);
co_await my_closure(5u, 6u);
} catch (const Error &) {
}
while (unbox(new Boxed(({ co_await Pause(7u); 0u; })))) co_return 8u;
note(my_reference.read() + my_left.number + my_right.number);
"""

# For each role: the text before the coroutine, at the start of its body, at its end, and after it.
# `@` stands for a name and `#` for its number.
ROLES = {
    "local": ("", "unsigned @ = note(#);", "note(@);", ""),
    "label": ("", "", "goto @; note(0u); @: note(#);", ""),
    "local type": ("", "struct @ { unsigned my_field = #; };", "note(@{}.my_field);", ""),
    "global": ("unsigned @ = #;", "", "note(@);", ""),
    "function": ("unsigned @() { return #; }", "", "note(@());", ""),
    "type": ("struct @ { unsigned my_field = #; };", "@ my_#;", "note(my_#.my_field);", ""),
    "macro": ("%define @ #", "", "note(@);", "%undef @"),
    "function-like macro": ("%define @(...) #", "", "note(@());", "%undef @"),
    "unused macro": ("%define @ )", "", "", "%undef @"),
    "macro in the body": ("", "%define @ #", "note(@);", "%undef @"),
}


def each(pattern: str, names: list[str], separator: str = "\n") -> str:
    lines = (pattern.replace("@", name).replace("#", f"{i}u") for i, name in enumerate(names))
    return separator.join(lines).replace("%", "#")


def programs(names: list[str]) -> list[tuple[str, str]]:
    """For each role, the definitions and the call that starts them."""

    def body(start: str = "", end: str = "note(@);") -> str:
        return f"{{\n{each(start, names)}{WORKOUT}{each(end, names)}\nco_return 0u;\n}}"

    declared, values = each("unsigned @", names, ", "), each("#", names, ", ")
    fields, captures = each("unsigned @ = #;", names), each("@ = #", names, ", ")
    return [
        (f"Task my_task({declared}) {body()}", f"my_task({values})"),
        (f"template <{declared}> Task my_task() {body()}", f"my_task<{values}>()"),
        (f"struct my_host {{\n{fields}\nTask my_task() {body()}\n}};", "my_host().my_task()"),
        ("", f"[{captures}]() -> Task {body()}()"),
        *(
            (f"{each(a, names)}\nTask my_task() {body(b, c)}\n{each(d, names)}", "my_task()")
            for a, b, c, d in ROLES.values()
        ),
    ]


def cases(names: list[str]) -> list[Case]:
    pattern = '$\nvoid run() {\nexplore("case_$", [] { drive($); });\n}'
    return [
        Case(index, code(pattern, definitions, str(index), call))
        for index, (definitions, call) in enumerate(programs(names))
    ]


def identifiers(text: str, clang: str) -> set[str]:
    """Those from the first case on that a user may declare: the runtime's macros are reserved."""
    text = re.sub(r'//.*|".*?"|^\s*#.*', "", text[text.index("namespace case_") :], flags=re.M)
    words = " ".join(re.findall(r"\b(?!DECORO_)[A-Za-z]\w*", text))
    command = clang, "-std=c++20", "-fsyntax-only", "-Xclang", "-dump-tokens", "-xc++", "-"
    tokens = subprocess.run(command, input=words, capture_output=True, text=True, check=True).stderr
    return set(re.findall(r"^identifier '(\w+)'", tokens, flags=re.M))


def main() -> None:
    tools = Tools(decoro=sys.argv[1])
    names = {"frame", "label", "f", "promise", "resume"}
    with tempfile.TemporaryDirectory() as directory:
        bench = Bench(Path(directory), tools)
        for _ in range(2):
            chosen = cases(sorted(names))
            written = identifiers(program(chosen), tools.clang)
            names |= identifiers(bench.lowered(chosen), tools.clang) - written
        chosen = cases(sorted(names))
        if failures := bench.check(chosen, [bench.builds["sanitized"]]):
            sys.exit("\n".join(f"{each.suspect}, {str(each)[:2000]}" for each in failures))
        print(f"{len(names)} names in {len(chosen)} roles agree:", *sorted(names))


if __name__ == "__main__":
    main()
